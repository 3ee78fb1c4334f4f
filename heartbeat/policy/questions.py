"""The life of a tracked question."""

from typing import NamedTuple

from heartbeat.core.clock import DAY

BETWEEN_QUESTIONS = 3 * DAY


class Question(NamedTuple):
    direction: str
    wording: str
    asked_at: float
    times: int
    answered_at: float | None = None
    replies_seen: int = 0


def question_state(question: Question, now: float) -> str:
    age = now - question.asked_at
    if question.answered_at is not None:
        return "answered"
    if age < DAY:
        return "open"
    return "stale" if question.times == 1 and age <= 2 * DAY else "unanswered"
