"""Claiming a message, settling it and writing its sent line, for `send`, `record` and upkeep."""

from heartbeat.core.values import Delivery, Draft, Message, Receipt
from heartbeat.steps.run import Run
from heartbeat.store import messages, outbox, sent_lines, topics
from heartbeat.store.beats import Beat
from heartbeat.store.logs import month_of
from heartbeat.store.outbox import OutboxEntry
from heartbeat.subjects.kinds import restored
from heartbeat.subjects.subject import Subject


def claim(run: Run, subject: Subject, draft: Draft, mode: str, beat: Beat | None) -> OutboxEntry:
    """Call it inside a transaction."""
    home, now, month = run.home, run.tick.now, month_of(run.tick.moment)
    message = Message(
        id=messages.new_id(home.ledger, now),
        at=now,
        began=beat.began if beat else now,
        kind=subject.kind,
        rank=subject.rank,
        major=subject.major,
        sub=subject.sub,
        style=subject.style,
        has_topic=subject.has_topic,
        text=draft.text,
        is_grounded=subject.is_grounded or draft.is_grounded,
        feed=draft.feed,
    )
    head = sent_lines.head(run.tick.moment, mode, subject.major, subject.sub)
    entry = OutboxEntry(
        id=message.id,
        month=month,
        line=f"{head} {sent_lines.one_line(draft.text)}",
        log_offset=home.logs.sent_size(month),
        roll_line=beat.roll_line if beat else "",
        subject=subject.stored(),
        draft=draft,
    )
    outbox.claim(home.ledger, message, head, entry)
    return entry


def settle(run: Run, entry: OutboxEntry, receipt: Receipt) -> None:
    """What changes once a message has gone out, whoever sent it. Call it inside a transaction."""
    ledger = run.home.ledger
    outbox.settle(ledger, entry, receipt)
    if message := messages.find(ledger, entry.id):
        restored(entry.subject).on_sent(run.home, message, receipt)
    topics.mark_used(ledger, entry.draft.uses_up, run.tick.now)


def finish_if_orphaned(run: Run, patience: float = 0) -> None:
    with run.home.sending_lock(patience) as held:
        if held:
            finish(run)


def finish(run: Run) -> None:
    """Write each owed sent line, once. The caller holds the lock, so no claim's owner is alive."""
    ledger = run.home.ledger
    for entry in outbox.entries(ledger):
        message = messages.find(ledger, entry.id)
        if message and message.status is Delivery.CLAIMED:
            with ledger.transaction():
                settle(run, entry, Receipt(Delivery.UNKNOWN))
            why = "the command died after its claim, so it counts as sent"
            run.journal.event("receipt", Delivery.UNKNOWN, why, id=entry.id)
        outbox.finish(ledger, run.home.logs, entry)
        tell_host(run)


def tell_host(run: Run) -> None:
    if run.home.settings.host.context_file:
        from heartbeat.store.host_context import update_host  # It needs the language folder.

        update_host(run.home, run.tick, run.journal)
