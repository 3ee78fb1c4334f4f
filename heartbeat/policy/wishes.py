"""What the user has asked for in chat, on top of the settings. It never widens their hours."""

import json
import math
from collections.abc import Iterable
from functools import lru_cache

from heartbeat.core.clock import Windows
from heartbeat.core.tuples import NamedTuple
from heartbeat.settings.schema import Settings

LESS, MORE = 0.5, 1.5
SLOWEST, FASTEST = LESS**2, MORE**2
MINUTES_A_DAY = 1440
WORKING_HOURS: Windows = (((9 * 60, 18 * 60),),) * 5 + ((), ())

Stretch = tuple[int, int, int]
"""A weekday, and a start and an end in minutes from its midnight."""


class Wishes(NamedTuple):
    pace: float = 1  # a factor on the amount of small talk
    passed_over_at: float | None = None  # when a message would have gone, but for a slower pace
    closed_hours: str = "{}"  # JSON: the stretches that are closed, by the name of the wish

    @property
    def closes_hours(self) -> bool:
        return self.closed_hours != "{}"

    def paced(self, factor: float) -> Wishes:
        """A step back across the usual pace stops at it."""
        pace = min(FASTEST, max(SLOWEST, self.pace * factor))
        is_near_usual = LESS < pace < MORE
        return self._replace(pace=1 if is_near_usual else pace)

    def closing(self, name: str, stretches: Iterable[Stretch]) -> Wishes:
        closed = json.loads(self.closed_hours) | {name: list(stretches)}
        return self._replace(closed_hours=json.dumps(closed))

    def applied_to(self, settings: Settings) -> Settings:
        if self.pace == 1 and not self.closes_hours:
            return settings
        faster, slower, limits = max(1, self.pace), min(1, self.pace), settings.limits
        return settings.replace(
            limits=limits.replace(
                active_hours=_narrowed(limits.active_hours, self.closed_hours),
                daily_cap=math.ceil(limits.daily_cap * slower),
                cooldown=limits.cooldown / faster,
            ),
            timing=settings.timing.replace(coefficient=settings.timing.coefficient * faster),
        )


def stretches_of(windows: Windows) -> list[Stretch]:
    return [(day, start, end) for day, spans in enumerate(windows) for start, end in spans]


def around(stretches: list[Stretch], start: int, end: int) -> list[Stretch]:
    """Without those minutes of each day."""
    return [
        (day, *rest) for day, first, last in stretches for rest in _outside(first, last, start, end)
    ]


def _outside(first: int, last: int, start: int, end: int) -> list[tuple[int, int]]:
    """What is left of the minutes from `first` to `last`."""
    parts = ((first, min(last, start)), (max(first, end), last))
    return [(begins, ends) for begins, ends in parts if begins < ends]


@lru_cache(4)
def _narrowed(windows: Windows, closed_hours: str) -> Windows:
    closed = [stretch for wish in json.loads(closed_hours).values() for stretch in wish]
    days = []
    for weekday, spans in enumerate(windows):
        for day, start, end in closed:
            shift = ((day - weekday + 1) % 7 - 1) * MINUTES_A_DAY  # Either may run past midnight.
            spans = tuple(
                one for span in spans for one in _outside(*span, start + shift, end + shift)
            )
        days.append(spans)
    return tuple(days)
