"""The replies that are owed."""

from heartbeat.core.clock import DAY
from heartbeat.core.tuples import NamedTuple
from heartbeat.store.ledger import Ledger
from heartbeat.store.retention import tidy_by


class Owed(NamedTuple):
    id: int | None
    at: float  # when the user wrote
    text: str  # empty if a model is to word it
    is_stopgap: bool = False  # it is withdrawn if a model can read the request
    refused_at: float = 0


def owe(ledger: Ledger, reply: Owed) -> None:
    ledger.put("replies", reply._asdict())
    tidy_by(ledger, reply.at + DAY)


def owed(ledger: Ledger) -> list[Owed]:
    return ledger.select(Owed, "replies ORDER BY id")


def remove(ledger: Ledger, reply_id: int | None) -> None:
    ledger.run("DELETE FROM replies WHERE id = ?", (reply_id,))
