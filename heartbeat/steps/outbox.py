"""A message's way from its claim, through its receipt, to its sent line."""

import json

from heartbeat.agenda.said import mark_said
from heartbeat.core.values import UNKNOWN, Beat, Draft, Message, Subject
from heartbeat.store import messages, sent_lines
from heartbeat.store.home import Home
from heartbeat.store.logs import month_of
from heartbeat.store.messages import Owed


def claim(home: Home, subject: Subject, draft: Draft, mode: str, beat: Beat | None) -> Owed:
    """From here on the message counts as sent: after a crash, a missed message costs less than a repeated one."""
    head = sent_lines.head(home.moment, mode, subject.major, subject.sub)
    line, offset = f"{head} {sent_lines.one_line(draft.text)}", home.logs.sent_size(month_of(home.moment))
    owed = Owed(messages.new_id(home.ledger, home.now), line, offset, beat.roll_line if beat else "", subject, draft)
    began = beat.began if beat else home.now
    message = Message(
        owed.id,
        home.now,
        began,
        subject.kind,
        subject.rank,
        subject.major,
        subject.sub,
        subject.style,
        draft.text,
        "claimed",
    )
    messages.claim(home.ledger, message, head, owed)
    return owed


def settle(home: Home, owed: Owed, status: str, platform_id: str = "") -> None:
    """Call it inside a transaction."""
    home.ledger.run("UPDATE messages SET status = ?, platform_id = ? WHERE id = ?", (status, platform_id, owed.id))
    mark_said(home, owed.subject, owed.draft, home.ledger.value("SELECT at FROM messages WHERE id = ?", owed.id))


def finish_if_orphaned(home: Home, patience: float = 0) -> None:
    with home.sending_lock(patience) as held:
        if held:
            finish(home)


def finish(home: Home) -> None:
    """Write each owed sent line, once. The caller holds the sending lock, so no claim's owner is alive."""
    for owed in messages.outbox(home.ledger):
        if home.ledger.value("SELECT status FROM messages WHERE id = ?", owed.id) == "claimed":
            with home.ledger.transaction():
                settle(home, owed, UNKNOWN)
            home.event("receipt", UNKNOWN, "the command died after its claim, so it counts as sent", id=owed.id)
        home.logs.append_sent_once(owed.line[1:8], owed.line, owed.log_offset)
        if owed.roll_line:
            home.logs.mark_roll_sent(json.loads(owed.roll_line)["timestamp"][:7], owed.roll_line)
        home.ledger.run("DELETE FROM outbox WHERE id = ?", (owed.id,))
        tell_host(home)


def tell_host(home: Home) -> None:
    if home.settings.host["context_file"]:
        from heartbeat.agenda.context import update_host

        update_host(home)
