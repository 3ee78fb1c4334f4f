"""record: write the sent line, for this chain's message or for one that was sent another way."""

from heartbeat.core.causes import Cause
from heartbeat.core.outcome import Go, Hold, UsageError
from heartbeat.core.values import Delivery, Draft, Receipt
from heartbeat.language.credentials import mask_credentials
from heartbeat.language.screen import MAX_BYTES
from heartbeat.language.text import without_surrogates
from heartbeat.steps import delivery
from heartbeat.steps.beat import beat_for, mode_of, subject_of
from heartbeat.steps.run import Run
from heartbeat.store import beats, messages
from heartbeat.store.masking import as_written
from heartbeat.store.situation import pair_key
from heartbeat.subjects.kinds import kinds
from heartbeat.subjects.own_text import OwnText
from heartbeat.subjects.subject import Subject

LOCK_PATIENCE = 10


def record(
    run: Run,
    major: str | None = None,
    sub: str | None = None,
    text: str | None = None,
    mode: str | None = None,
) -> Go:
    if major is not None:
        _record_other(
            run, major, sub or "", text or "", mode and run.home.settings.mode_named(mode)
        )
    delivery.finish_if_orphaned(run, LOCK_PATIENCE)
    if major is None:
        timeout = run.home.settings.limits.timeout
        last = next(iter(messages.latest(run.home.ledger, run.tick.now + timeout, 1)), None)
        if not last or run.tick.now - last.at > timeout:
            raise Hold(Cause.NOTHING_SENT())
        major, sub = last.major, last.sub
    return Go(f"RECORDED: {major} {sub}", major=major, sub=sub)


def _record_other(run: Run, major: str, sub: str, text: str, mode: str | None) -> None:
    home = run.home
    if not text.strip() or len(text.encode(errors="replace")) > MAX_BYTES:
        raise UsageError("record takes MAJOR SUB TEXT, with a text of at most 64 KB")
    text = as_written(home, without_surrogates(text.strip()))
    with home.ledger.transaction():
        beat = beat_for(run, major, sub)
        subject = subject_of(beat)
        if not subject and _is_recorded(run, major, sub, text):
            return
        if beat:
            beats.close(home.ledger, beat)
        subject = (subject or _named(run, major, sub)).as_worded(home, text)
        mode = mode or mode_of(run, beat)
        entry = delivery.claim(run, subject, Draft(mask_credentials(text)), mode, beat)
        delivery.settle(run, entry, Receipt(Delivery.DELIVERED))
    run.journal.event("receipt", "recorded", "it was sent some other way", id=entry.id)


def _is_recorded(run: Run, major: str, sub: str, text: str) -> bool:
    """Under this pair today, or a moment ago by `send TEXT`."""
    now, timeout = run.tick.now, run.home.settings.limits.timeout
    since, forms = min(run.tick.day_start(), now - timeout), (text, mask_credentials(text))
    for message in messages.between(run.home.ledger, since, run.tick.day_start(1)):
        just_sent = message.kind == OwnText.kind and abs(now - message.at) <= timeout
        is_same_pair = pair_key(message.major, message.sub) == pair_key(major, sub)
        if message.text in forms and (just_sent or is_same_pair):
            return True
    return False


def _named(run: Run, major: str, sub: str) -> Subject:
    scene = run.scene()
    return next(filter(None, (kind.named(scene, major, sub) for kind in kinds())))
