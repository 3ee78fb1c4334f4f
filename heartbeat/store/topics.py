"""What is known about small talk: the questions asked, the topics' interest, the items used."""

from collections.abc import Iterable

from heartbeat.core.clock import DAY
from heartbeat.core.values import Pair
from heartbeat.policy.questions import Question, question_state
from heartbeat.store.ledger import Ledger


def questions(ledger: Ledger) -> list[Question]:
    """Oldest first."""
    return ledger.select(Question, "questions ORDER BY asked_at")


def last_question(ledger: Ledger, now: float) -> Question | None:
    query = "questions WHERE asked_at <= ? ORDER BY asked_at DESC LIMIT 1"
    return next(iter(ledger.select(Question, query, now + DAY)), None)


def awaited_question(ledger: Ledger, now: float) -> Question | None:
    last = last_question(ledger, now)
    return last if last and question_state(last, now).awaits_answer else None


def save_question(ledger: Ledger, question: Question) -> None:
    ledger.put("questions", question._asdict())


def interests(ledger: Ledger) -> dict[Pair, int]:
    rows = ledger.run("SELECT major, sub, score FROM interests")
    return {(major, sub): score for major, sub, score in rows}


def set_interest(ledger: Ledger, pair: Pair, score: int) -> None:
    major, sub = pair
    ledger.put("interests", {"major": major, "sub": sub, "score": score})


def forget_interest(ledger: Ledger, pair: Pair) -> None:
    ledger.run("DELETE FROM interests WHERE major = ? AND sub = ?", pair)


def muted(ledger: Ledger) -> list[str]:
    return [name for (name,) in ledger.run("SELECT name FROM muted")]


def mute(ledger: Ledger, name: str) -> None:
    ledger.put("muted", {"name": name})


def unmute(ledger: Ledger, name: str) -> None:
    ledger.run("DELETE FROM muted WHERE name = ?", (name,))


def last_used(ledger: Ledger, key: str) -> float | None:
    at: float | None = ledger.value("SELECT at FROM used_items WHERE key = ?", key)
    return at


def mark_used(ledger: Ledger, keys: Iterable[str], at: float) -> None:
    for key in keys:
        ledger.put("used_items", {"key": key, "at": at})
