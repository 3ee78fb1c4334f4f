"""One moment of work: its clock, its dice and its deadline."""

import time
from datetime import datetime, tzinfo
from typing import TYPE_CHECKING

from heartbeat.core import clock
from heartbeat.core.tuples import NamedTuple

if TYPE_CHECKING:
    from random import Random

TICK_VARIABLE = "HEARTBEAT_TICK"


class Tick(NamedTuple):
    now: float
    zone: tzinfo
    deadline: float  # by time.monotonic()
    seed: str | None = None  # None for dice that cannot be repeated
    is_fixed: bool = False  # the time was given, so it does not move
    every_minute: bool = False  # cron ticks that often, and says so by HEARTBEAT_TICK

    @property
    def moment(self) -> datetime:
        return clock.local(self.now, self.zone)

    def again(self) -> Tick:
        """The same tick, with the clock read again."""
        return self if self.is_fixed else self._replace(now=time.time())

    def ending_in(self, seconds: float) -> Tick:
        return self._replace(deadline=min(self.deadline, time.monotonic() + seconds))

    def time_left(self, at_most: float) -> float:
        return max(0.05, min(at_most, self.deadline - time.monotonic()))

    def dice(self, purpose: str) -> Random:
        from random import Random  # A tick that a gate holds rolls nothing.

        slot = clock.slot_start(self.now, self.zone)
        return Random(None if self.seed is None else f"{self.seed}/{slot}/{purpose}")

    def day_start(self, days_later: int = 0) -> float:
        return clock.day_start(self.now, self.zone, days_later)

    def short(self, at: float) -> str:
        """The time alone when it is today, else with its date."""
        return clock.short_time(at, self.now, self.zone)

    def iso(self, at: float | None) -> str | None:
        return clock.iso(at, self.zone)
