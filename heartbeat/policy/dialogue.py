"""The little that is kept of an exchange about a request, for the words that follow it."""

from heartbeat.core.clock import DAY, HOUR, within
from heartbeat.core.tuples import NamedTuple

# Long enough for a half-hourly tick to put the question, and for the user to see it.
AWAITS_ANSWER = 3 * HOUR
STILL_IN_MIND = 2 * HOUR
REPLIES_A_DAY = 30


class Dialogue(NamedTuple):
    request: str = ""  # the words of one that was unclear
    asked_at: float | None = None  # when they were written
    last_key: str = ""  # of the reminder that was last set or changed
    last_key_at: float | None = None
    explained_at: float | None = None  # when it last said what it can do

    def awaits_answer(self, now: float) -> bool:
        return bool(self.request) and within(self.asked_at, AWAITS_ANSWER, now)

    def asking_about(self, request: str, at: float) -> Dialogue:
        return self._replace(request=request, asked_at=at)

    def settled(self) -> Dialogue:
        return self._replace(request="", asked_at=None)

    def speaking_of(self, key: str, at: float) -> Dialogue:
        return self._replace(last_key=key, last_key_at=at)

    def may_explain(self, now: float) -> bool:
        return not within(self.explained_at, DAY, now)
