"""When a person tends to be around, as a few decaying counts that each visit updates in place."""

import json
import math
from datetime import datetime
from typing import NamedTuple

from heartbeat.core.clock import DAY

HOURS_HALF_LIFE = 14 * DAY
LATELY_HALF_LIFE = 2 * DAY
PRIOR_VISITS = 10
SPREAD_HOURS = 1.2


class Habits(NamedTuple):
    """A visit is a clock hour in which the user wrote. The counts are as of `latest`."""

    first: float
    latest: float
    lately: float
    hours: list[float]  # 24 for weekdays, then 24 for weekends

    def dumps(self) -> str:
        return json.dumps([*self[:3], [round(count, 4) for count in self.hours]])


def loads(text: str) -> Habits | None:
    return Habits(*json.loads(text)) if text else None


def add_visit(habits: Habits | None, moment: datetime) -> Habits:
    at = moment.timestamp()
    habits = habits or Habits(at, at, 0, [0.0] * 48)
    latest = max(at, habits.latest)
    fade = 0.5 ** ((latest - habits.latest) / HOURS_HALF_LIFE)
    hours = [count * fade for count in habits.hours]
    hours[moment.hour + 24 * (moment.weekday() >= 5)] += 0.5 ** ((latest - at) / HOURS_HALF_LIFE)
    lately = habits.lately * 0.5 ** ((latest - habits.latest) / LATELY_HALF_LIFE)
    return Habits(min(at, habits.first), latest, lately + 0.5 ** ((latest - at) / LATELY_HALF_LIFE), hours)


def _kernel(offset: float) -> float:
    return 24 * math.exp(-0.5 * (offset / SPREAD_HOURS) ** 2) / (SPREAD_HOURS * math.sqrt(2 * math.pi))


def presence(habits: Habits, weekday: int, hour: float) -> float:
    """How much likelier than at an average hour they are to write in the two hours from `hour`."""
    like_today = habits.hours[24:] if weekday >= 5 else habits.hours[:24]
    near = [(other % 24, _kernel(other + 0.5 - (hour + 1))) for other in range(int(hour) - 2, int(hour) + 5)]
    any_day = sum((habits.hours[other] + habits.hours[other + 24]) * weight for other, weight in near)
    overall = (any_day + PRIOR_VISITS) / (sum(habits.hours) + PRIOR_VISITS)
    this_kind = sum(like_today[other] * weight for other, weight in near)
    return (this_kind + 2 * PRIOR_VISITS * overall) / (sum(like_today) + 2 * PRIOR_VISITS)


def visits_a_day(habits: Habits, now: float) -> tuple[float, float]:
    """Their rate over the last few days, and over the last few weeks."""

    def rate(count: float, half_life: float) -> float:
        watched = (1 - 0.5 ** (max(0, now - habits.first) / half_life)) * half_life / math.log(2) / DAY
        return float((count * 0.5 ** (max(0, now - habits.latest) / half_life) + 0.3) / (watched + 0.5))

    return rate(habits.lately, LATELY_HALF_LIFE), rate(sum(habits.hours), HOURS_HALF_LIFE)
