"""The events that the user has told of. Each goes once it is asked about, or its time is past."""

from heartbeat.policy.events import Event
from heartbeat.store.ledger import Ledger
from heartbeat.store.retention import tidy_by


def every_one(ledger: Ledger) -> list[Event]:
    return ledger.select(Event, "events ORDER BY at")


def save(ledger: Ledger, event: Event) -> None:
    window = {"opens_at": event.opens_at, "closes_at": event.closes_at}
    ledger.put("events", event._asdict() | window)
    tidy_by(ledger, event.closes_at)


def delete(ledger: Ledger, key: str) -> None:
    ledger.run("DELETE FROM events WHERE key = ?", (key,))
