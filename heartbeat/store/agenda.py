"""The ledger's concerns, questions and interests."""

from typing import Any

from heartbeat.policy.concerns import Concern
from heartbeat.policy.questions import Question
from heartbeat.store.ledger import Ledger


def concerns(ledger: Ledger, where: str = "1", *values: Any) -> list[Concern]:
    return [Concern._make(row) for row in ledger.run(f"SELECT * FROM concerns WHERE {where}", values)]


def waiting_concerns(ledger: Ledger, now: float) -> list[Concern]:
    return concerns(ledger, "state = 'open' AND next_at <= ? AND (ends_at IS NULL OR ends_at > ?)", now, now)


def concern(ledger: Ledger, key: str) -> Concern | None:
    return next(iter(concerns(ledger, "key = ?", key)), None)


def save_concern(ledger: Ledger, new: Concern) -> None:
    ledger.put("concerns", new)
    if new.state == "open" and new.ends_at:
        ledger.tidy_by(new.ends_at)


def questions(ledger: Ledger) -> list[Question]:
    """Oldest first."""
    return [Question._make(row) for row in ledger.run("SELECT * FROM questions ORDER BY asked_at")]


def last_question(ledger: Ledger, until: float) -> Question | None:
    row = ledger.run("SELECT * FROM questions WHERE asked_at <= ? ORDER BY asked_at DESC LIMIT 1", (until,)).fetchone()
    return Question._make(row) if row else None


def interests(ledger: Ledger) -> dict[tuple[str, str], int]:
    return {(major, sub): score for major, sub, score in ledger.run("SELECT * FROM interests")}


def mark_used(ledger: Ledger, keys: list[str]) -> None:
    for key in keys:
        ledger.put("used_items", (key,))
