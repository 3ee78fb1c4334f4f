"""How much restraint to show, and the mode that the user's mood calls for."""

from typing import NamedTuple

from heartbeat.core.clock import DAY, HOUR, WEEK, within
from heartbeat.core.values import State

ANSWER_WINDOW, PROMPT_ANSWER = 2 * HOUR, HOUR / 2
USUAL_ANSWER_RATE, PRIOR_MESSAGES = 0.3, 4
RISK_SPAN = 2 * DAY
DISTRESS = 0.6
IGNORED_TO_HUSH = 2


class Answers(NamedTuple):
    sent: int
    answered: float
    promptly: float

    @property
    def rate(self) -> float:
        return self._shrunk(self.answered)

    @property
    def eagerness(self) -> float:
        """Late words count half: the user might have written then anyway."""
        return self._shrunk((self.answered + self.promptly) / 2)

    def _shrunk(self, count: float) -> float:
        return (count + PRIOR_MESSAGES * USUAL_ANSWER_RATE) / (self.sent + PRIOR_MESSAGES)


class Posture(NamedTuple):
    name: str
    cooldown: float
    threshold: float
    temperature: float
    questions: int
    intensity: float


DAILY = Posture("daily", 1, 0.72, 0.65, 1, 0.6)
ATTENTIVE = Posture("attentive", 0.75, 0.55, 0.6, 2, 0.7)
HUSHED = Posture("hushed", 2, 0.85, 0.75, 0, 0.4)
_BY_NAME = {posture.name: posture for posture in (DAILY, ATTENTIVE, HUSHED)}


def infer_posture(pinned: str, state: State, ignored: int, now: float) -> Posture:
    if pinned in _BY_NAME:
        return _BY_NAME[pinned]
    if ignored >= IGNORED_TO_HUSH or within(state.left_alone_at, WEEK, now):
        return HUSHED
    return ATTENTIVE if within(state.attentive_at, DAY, now) else DAILY


def infer_mode(state: State, now: float) -> str:
    return state.mood if state.mood and within(state.mood_at, DAY, now) else "default"


def lowness(state: State, now: float) -> float:
    """The user's negative intensity, which lapses after a day."""
    return state.low_intensity if within(state.low_at, DAY, now) else 0


def at_risk(state: State, now: float) -> bool:
    return within(state.risk_at, RISK_SPAN, now) and not state.risk_over


def intensity_cap(posture: Posture, state: State, now: float) -> float:
    cap = posture.intensity * (0.6 if within(state.objected_at, WEEK, now) else 1)
    low = lowness(state, now)
    return min(cap, 0.7 * low) if low > DISTRESS else cap


def sampling(posture: Posture, state: State, now: float) -> dict[str, float]:
    if lowness(state, now) > DISTRESS:
        return {"temperature": 0.55, "top_p": 0.88}
    return {"temperature": posture.temperature, "top_p": 0.95}
