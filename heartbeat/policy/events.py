"""An event in the user's life, and when it is asked about."""

from datetime import tzinfo

from heartbeat.core import clock
from heartbeat.core.clock import HOUR
from heartbeat.core.tuples import NamedTuple
from heartbeat.core.values import EventSort

USUAL_LENGTH = HOUR
LEAD_UP, AFTERWARDS = 6 * HOUR, HOUR
WINDOW = 36 * HOUR
EVENING, NEXT_MORNING = 19 * 60, (24 + 9) * 60
NOTICE = 4 * HOUR  # what is told of later than this before the evening is for the evening


class Event(NamedTuple):
    key: str
    title: str
    sort: EventSort
    noun: str
    whose: str  # a close person's, or empty for the user's own
    at: float  # the usual hour of its part of the day, if no time was told
    has_time: bool
    ends_at: float
    told_at: float
    is_private: bool  # it is asked about without being named
    opens_at: float = 0

    @property
    def closes_at(self) -> float:
        return self.opens_at + WINDOW

    def scheduled(self, zone: tzinfo, is_at_night: bool) -> Event:
        """Never before it is over: one with no hour may well be in the evening itself."""
        if self.has_time:
            return self._replace(opens_at=self.ends_at + AFTERWARDS)
        day = clock.local(self.at, zone).date()
        evening = clock.on_day(day, EVENING, zone)
        may_be_late = is_at_night or self.told_at > evening - NOTICE
        return self._replace(
            opens_at=clock.on_day(day, NEXT_MORNING, zone) if may_be_late else evening
        )
