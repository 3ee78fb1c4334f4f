"""dedup: the same topic goes out once a day."""

from heartbeat.core.clock import day_start
from heartbeat.core.outcome import Go, Hold
from heartbeat.core.values import Subject
from heartbeat.policy.gates import Situation
from heartbeat.steps.handover import advance, beat_at, beat_for, closing_on_trouble, subject_named
from heartbeat.store.home import Home
from heartbeat.store.situation import pair_key, situation


def dedup(home: Home, major: str | None = None, sub: str | None = None) -> Go:
    beat = beat_at(home, "chosen", "composing", "composed") if major is None else beat_for(home, major, sub or "")
    subject = (beat and beat.subject) or subject_named(home, major or "", sub or "")
    with closing_on_trouble(home, beat):
        check_repeat(situation(home), subject)
        if beat and not beat.subject:
            advance(home, beat, beat._replace(stage="chosen", subject=subject))
    home.show("dedup", "pass")
    return Go(f"OK: {major or subject.major} {sub or subject.sub}", major=subject.major, sub=subject.sub)


def check_repeat(now: Situation, subject: Subject) -> None:
    if subject.kind in ("topic", "news", "question") and pair_key(subject.major, subject.sub) in now.pairs_today:
        tomorrow = day_start(now.now, now.settings.timezone, 1)
        sentence = f"{subject.major} {subject.sub} went out today"
        raise Hold("duplicate", sentence, tomorrow, major=subject.major, sub=subject.sub)
