"""A message's way from its claim, through its receipt, to its sent line.

claim → settle or withdraw → finish. An entry stays until its sent line is written.
"""

import json

from heartbeat.core.tuples import NamedTuple
from heartbeat.core.values import Draft, Message, Receipt
from heartbeat.store.beats import StoredSubject, pack_draft, pack_subject, unpack_draft
from heartbeat.store.ledger import Ledger
from heartbeat.store.logs import Logs


class OutboxEntry(NamedTuple):
    id: str
    month: str
    line: str
    log_offset: int  # the sent log's size at the claim: the line, if written, is after it
    roll_line: str
    subject: StoredSubject
    draft: Draft


def is_busy(ledger: Ledger) -> bool:
    return bool(ledger.value("SELECT 1 FROM outbox"))


def entries(ledger: Ledger) -> list[OutboxEntry]:
    rows = ledger.run(f"SELECT {', '.join(OutboxEntry._fields)} FROM outbox").fetchall()
    return [
        OutboxEntry(name, month, line, offset, roll_line, json.loads(subject), unpack_draft(draft))
        for name, month, line, offset, roll_line, subject, draft in rows
    ]


def claim(ledger: Ledger, message: Message, head: str, entry: OutboxEntry) -> None:
    """From here on it counts as sent: after a crash, a miss costs less than a repeat."""
    made_with = json.dumps(dict(entry.draft.made_with), ensure_ascii=False)
    ledger.put("messages", message._asdict() | {"head": head, "made_with": made_with})
    packed = {"subject": pack_subject(entry.subject), "draft": pack_draft(entry.draft)}
    ledger.put("outbox", entry._asdict() | packed)


def settle(ledger: Ledger, entry: OutboxEntry, receipt: Receipt) -> None:
    query = "UPDATE messages SET status = ?, platform_id = ? WHERE id = ?"
    ledger.run(query, (receipt.status, receipt.platform_id, entry.id))


def withdraw(ledger: Ledger, entry: OutboxEntry) -> None:
    ledger.run("DELETE FROM messages WHERE id = ?", (entry.id,))
    ledger.run("DELETE FROM outbox WHERE id = ?", (entry.id,))


def finish(ledger: Ledger, logs: Logs, entry: OutboxEntry) -> None:
    """Each of the three can be done again after a crash, to no harm."""
    logs.append_sent_once(entry.month, entry.line, entry.log_offset)
    if entry.roll_line:
        logs.mark_roll_sent(entry.roll_line)
    ledger.run("DELETE FROM outbox WHERE id = ?", (entry.id,))
