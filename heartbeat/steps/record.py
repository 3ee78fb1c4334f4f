"""record: write the sent line, for this chain's message or for one that was sent some other way."""

from heartbeat.core import clock
from heartbeat.core.outcome import Go, Hold, UsageError
from heartbeat.core.values import DELIVERED, Draft, Message, Subject
from heartbeat.steps import outbox
from heartbeat.steps.handover import beat_for, subject_named
from heartbeat.steps.odds import current_mode
from heartbeat.store import agenda, beats, messages
from heartbeat.store.home import Home
from heartbeat.store.situation import pair_key

LOCK_PATIENCE = 10


def record(
    home: Home, major: str | None = None, sub: str | None = None, text: str | None = None, mode: str | None = None
) -> Go:
    if major is not None:
        _record_other(home, major, sub or "", text or "", mode and home.settings.mode_named(mode))
    outbox.finish_if_orphaned(home, LOCK_PATIENCE)
    timeout = home.settings.limits.timeout
    last = next(iter(messages.latest(home.ledger, home.now + timeout)), None)
    if major is not None:
        return Go(f"RECORDED: {major} {sub}", major=major, sub=sub)
    if not last or home.now - last.at > timeout:
        raise Hold("no_beat", "nothing was sent; for a message sent another way, give MAJOR SUB TEXT")
    return Go(f"RECORDED: {last.major} {last.sub}", major=last.major, sub=last.sub)


def _record_other(home: Home, major: str, sub: str, text: str, mode: str | None) -> None:
    from heartbeat.language.credentials import mask_credentials
    from heartbeat.language.screen import MAX_BYTES
    from heartbeat.language.text import without_surrogates

    if not text.strip() or len(text.encode(errors="replace")) > MAX_BYTES:
        raise UsageError("record takes MAJOR SUB TEXT, with a text of at most 64 KB")
    text = mask_credentials(home.masked(without_surrogates(text.strip())))
    with home.ledger.transaction():
        beat = beat_for(home, major, sub)
        if not (beat and beat.subject) and any(_is_same(home, one, major, sub, text) for one in _lately(home)):
            return
        if beat:
            beats.close(home.ledger, beat)
        subject = (beat and beat.subject) or _subject(home, major, sub)
        owed = outbox.claim(home, subject, Draft(text), mode or (beat.mode if beat else current_mode(home)), beat)
        outbox.settle(home, owed, DELIVERED)
    home.event("receipt", "recorded", "it was sent some other way", id=owed.id)


def _lately(home: Home) -> list[Message]:
    since = min(clock.day_start(home.now, home.zone), home.now - home.settings.limits.timeout)
    return messages.between(home.ledger, since, clock.day_start(home.now, home.zone, 1))


def _is_same(home: Home, message: Message, major: str, sub: str, text: str) -> bool:
    just_sent = message.kind == "text" and abs(home.now - message.at) <= home.settings.limits.timeout
    return message.text == text and (just_sent or pair_key(message.major, message.sub) == pair_key(major, sub))


def _subject(home: Home, major: str, sub: str) -> Subject:
    """An agent slower than the beat's timeout has still said its concern, question or safety message."""
    from heartbeat.agenda import concerns, questions
    from heartbeat.agenda.pending import pending

    named = [subject for subject in pending(home) if subject[1:3] == (major, sub)]
    if named:
        return named[0]
    if major == concerns.MAJOR and (concern := agenda.concern(home.ledger, sub)):
        return concerns.subject_of(home, concern, [])
    if major == questions.MAJOR and sub in questions.bank(home):
        return questions.subject_of(home, sub, 0)
    return subject_named(home, major, sub)
