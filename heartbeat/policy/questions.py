"""The life of a tracked question."""

from enum import StrEnum, auto

from heartbeat.core.clock import DAY
from heartbeat.core.tuples import NamedTuple

BETWEEN_QUESTIONS = 3 * DAY
WITH_NEWS_TO_TELL = (
    7 * DAY
)  # between questions, where a search engine gives it better things to say
REPLIES_THAT_COUNT = 3


class QuestionState(StrEnum):
    OPEN = auto()
    STALE = auto()  # it may be asked once more, from another angle
    ANSWERED = auto()
    UNANSWERED = auto()

    @property
    def awaits_answer(self) -> bool:
        return self in (QuestionState.OPEN, QuestionState.STALE)


class Question(NamedTuple):
    direction: str
    wording: str
    asked_at: float
    times: int
    answered_at: float | None = None
    replies_seen: int = 0
    is_declined: bool = False


def question_state(question: Question, now: float) -> QuestionState:
    age = now - question.asked_at
    if question.answered_at is not None:
        return QuestionState.ANSWERED
    if age < DAY:
        return QuestionState.OPEN
    may_ask_again = question.times == 1 and not question.is_declined and age <= 2 * DAY
    return QuestionState.STALE if may_ask_again else QuestionState.UNANSWERED
