"""An event in the user's life, and when it is asked about."""

from typing import NamedTuple

from heartbeat.core.clock import HOUR
from heartbeat.core.values import EventSort

USUAL_LENGTH = HOUR
AFTERWARDS = HOUR
WINDOW = 36 * HOUR


class Event(NamedTuple):
    key: str
    title: str
    sort: EventSort
    noun: str
    whose: str  # a close person's, or empty for the user's own
    at: float  # 19:00 if only the day is known
    has_time: bool
    ends_at: float
    told_at: float
    is_private: bool = False  # it is asked about without being named

    @property
    def opens_at(self) -> float:
        return self.ends_at + AFTERWARDS if self.has_time else self.at

    @property
    def closes_at(self) -> float:
        return self.opens_at + WINDOW
