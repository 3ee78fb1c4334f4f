"""Where the conversation stands, for `probe` and `status`."""

from datetime import timedelta
from enum import StrEnum, auto
from typing import NamedTuple

from heartbeat.core.clock import MINUTE, within
from heartbeat.core.tick import Tick
from heartbeat.language.remarks import Display
from heartbeat.policy.gates import Situation
from heartbeat.policy.posture import ANSWER_WINDOW
from heartbeat.policy.questions import QuestionState, question_state
from heartbeat.steps.beat import is_overdue
from heartbeat.steps.run import Run
from heartbeat.store import beats, topics


class Phase(StrEnum):
    RISK = auto()
    PROACTIVE = auto()
    RESPONDING = auto()
    WAITING = auto()
    IDLE = auto()


class Conversation(NamedTuple):
    state: Phase
    last_heard: float | None
    heard_ago: str
    sent_today: int
    pending_question: str | None
    unanswered: list[str]

    def as_json(self, tick: Tick) -> dict[str, object]:
        age = self.last_heard and max(0, int((tick.now - self.last_heard) // MINUTE))
        return {
            "state": self.state,
            "lastUserMessageAt": tick.iso(self.last_heard),
            "lastUserMessageAgeMinutes": age,
            "proactiveCountToday": self.sent_today,
            "pendingQuestion": self.pending_question,
            "unansweredQuestions": self.unanswered,
        }


def conversation(run: Run, situation: Situation) -> Conversation:
    asked = {one: question_state(one, run.tick.now) for one in topics.questions(run.home.ledger)}
    pending = next((one.wording for one, state in asked.items() if state.awaits_answer), None)
    dropped = [one.direction for one, state in asked.items() if state is QuestionState.UNANSWERED]
    return Conversation(
        state=_phase(run, situation, bool(pending)),
        last_heard=situation.last_heard,
        heard_ago=ago(Display("en"), run.tick, situation.last_heard),
        sent_today=len(situation.ranks_today),
        pending_question=pending,
        unanswered=dropped,
    )


def ago(say: Display, tick: Tick, at: float | None) -> str:
    return (
        say("status.ago", time=tick.short(at), span=timedelta(seconds=tick.now - at)) if at else ""
    )


def _phase(run: Run, situation: Situation, has_question: bool) -> Phase:
    now, beat = situation.at, beats.current(run.home.ledger)
    if situation.risk.stands(now):
        return Phase.RISK
    if beat and not is_overdue(run, beat):
        return Phase.PROACTIVE
    spoke_at = max(situation.last_sent or 0, situation.last_timely or 0)
    spoke_last = spoke_at > (situation.last_heard or 0)
    if not spoke_last and within(situation.last_heard, run.home.settings.limits.idle, now):
        return Phase.RESPONDING
    is_waiting = has_question or (spoke_last and within(spoke_at, ANSWER_WINDOW, now))
    return Phase.WAITING if is_waiting else Phase.IDLE
