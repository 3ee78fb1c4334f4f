"""The events that the user has told of. Each goes once it is asked about, or its time is past."""

from heartbeat.policy.events import Event
from heartbeat.store.ledger import Ledger
from heartbeat.store.retention import tidy_by


def every_one(ledger: Ledger) -> list[Event]:
    return ledger.select(Event, "events ORDER BY at")


def to_ask_about(ledger: Ledger, now: float) -> list[Event]:
    """The one whose window closes soonest comes first."""
    query = "events WHERE opens_at <= ? AND closes_at > ? ORDER BY closes_at"
    return ledger.select(Event, query, now, now)


def occupied_until(ledger: Ledger, now: float) -> float | None:
    query = """SELECT max(ends_at) FROM events
               WHERE has_time AND whose = '' AND at <= ? AND ends_at > ?"""
    until: float | None = ledger.value(query, now, now)
    return until


def next_own(ledger: Ledger, now: float, until: float) -> float | None:
    """When the user's next event with a known hour begins."""
    query = "SELECT min(at) FROM events WHERE has_time AND whose = '' AND at > ? AND at <= ?"
    at: float | None = ledger.value(query, now, until)
    return at


def save(ledger: Ledger, event: Event) -> None:
    ledger.put("events", event._asdict() | {"closes_at": event.closes_at})
    tidy_by(ledger, event.closes_at)


def delete(ledger: Ledger, key: str) -> None:
    ledger.run("DELETE FROM events WHERE key = ?", (key,))
