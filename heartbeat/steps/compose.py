"""compose: gather material, word the message and screen it."""

import time

from heartbeat.compose.composer import write
from heartbeat.core.outcome import Go, Hold
from heartbeat.core.values import Draft, Subject
from heartbeat.steps.gate import hold_if_off
from heartbeat.steps.handover import advance, beat_at, beat_for, closing_on_trouble, lost_race, subject_named
from heartbeat.steps.odds import current_mode
from heartbeat.store import agenda
from heartbeat.store.home import Home
from heartbeat.store.situation import situation

# The share of the beat's time that composing may use, so that an offline wording can still be sent.
SHARE = 0.8


def compose(home: Home, major: str | None = None, sub: str | None = None) -> Go:
    hold_if_off(home)
    beat = beat_at(home, "chosen", "composing", "composed") if major is None else beat_for(home, major, sub or "")
    subject = (beat and beat.subject) or subject_named(home, major or "", sub or "")
    if not beat:
        draft = _write(home, subject, current_mode(home), home.now)
    elif beat.draft:
        draft = beat.draft
    elif beat.stage == "composing":
        raise lost_race()
    else:
        beat = advance(home, beat, beat._replace(stage="composing", subject=subject))
        with closing_on_trouble(home, beat):
            draft = _write(home, subject, beat.mode, beat.began)
            advance(home, beat, beat._replace(stage="composed", draft=draft))
    return Go(draft.text, text=draft.text, major=subject.major, sub=subject.sub, card=draft.card)


def _write(home: Home, subject: Subject, mode: str, began: float) -> Draft:
    deadline = home.deadline
    home.deadline = time.monotonic() + home.time_left(began + home.settings.limits.timeout - home.now) * SHARE
    try:
        return write(home, situation(home), subject, mode)
    except Hold as hold:
        if hold.reason == "blocked" and (concern := agenda.concern(home.ledger, subject.sub)):
            from heartbeat.agenda.concerns import close

            close(home, concern, "blocked", "the screen held its wording")
        raise
    finally:
        home.deadline = deadline
