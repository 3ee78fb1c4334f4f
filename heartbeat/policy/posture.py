"""How much restraint to show."""

from heartbeat.core.clock import DAY, HOUR, WEEK, within
from heartbeat.core.tuples import NamedTuple
from heartbeat.policy.state import Mood, Quiet
from heartbeat.settings.schema import PostureName

ANSWER_WINDOW, PROMPT_ANSWER = 2 * HOUR, HOUR / 2
USUAL_ANSWER_RATE, PRIOR_MESSAGES = 0.3, 4
DISTRESS = 0.6
IGNORED_TO_HUSH = 2
ANNOYANCE = 2 * DAY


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
    name: PostureName
    cooldown: float
    threshold: float
    temperature: float
    questions: int
    intensity: float
    table_factor: float = 1.0


DAILY = Posture(PostureName.DAILY, 1, 0.72, 0.65, 1, 0.6)
ATTENTIVE = Posture(PostureName.ATTENTIVE, 0.75, 0.55, 0.6, 2, 0.7)
HUSHED = Posture(PostureName.HUSHED, 2, 0.85, 0.75, 0, 0.4, table_factor=0.5)
_BY_NAME = {posture.name: posture for posture in (DAILY, ATTENTIVE, HUSHED)}


def infer_posture(
    pinned: PostureName, quiet: Quiet, mood: Mood, ignored: int, now: float
) -> Posture:
    if pinned in _BY_NAME:
        return _BY_NAME[pinned]
    is_unwelcome = within(quiet.asked_at, WEEK, now) or within(mood.annoyed_at, ANNOYANCE, now)
    if ignored >= IGNORED_TO_HUSH or is_unwelcome:
        return HUSHED
    return ATTENTIVE if within(mood.attentive_at, DAY, now) else DAILY


def intensity_cap(posture: Posture, mood: Mood, now: float) -> float:
    cap = posture.intensity * (0.6 if within(mood.objected_at, WEEK, now) else 1)
    low = mood.lowness(now)
    return min(cap, 0.7 * low) if low > DISTRESS else cap


def sampling(posture: Posture, mood: Mood, now: float) -> dict[str, float]:
    if mood.lowness(now) > DISTRESS:
        return {"temperature": 0.55, "top_p": 0.88}
    return {"temperature": posture.temperature, "top_p": 0.95}
