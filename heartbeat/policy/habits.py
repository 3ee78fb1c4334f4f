"""When a person tends to be around, as a few decaying counts that each visit updates."""

import math
from datetime import datetime

from heartbeat.core.clock import DAY
from heartbeat.core.tuples import NamedTuple

HOURS_HALF_LIFE = 7 * DAY
LATELY_HALF_LIFE = DAY
PRIOR_VISITS = 5
PRIOR_FOR_KIND_OF_DAY = 50
SPREAD_HOURS = 1.6
# Early in the answer window: someone who has not come yet is all the likelier to.
CENTRE_HOURS = 0.4
NEAR_HOURS = range(-3, 5)


class Habits(NamedTuple):
    """A visit is a clock hour in which the user wrote. The counts are as of `latest`."""

    first: float
    latest: float
    lately: float
    hours: tuple[float, ...]  # 24 for weekdays, then 24 for weekends


def add_visit(habits: Habits | None, moment: datetime) -> Habits:
    at = moment.timestamp()
    habits = habits or Habits(at, at, 0, (0.0,) * 48)
    latest = max(at, habits.latest)
    fade = 0.5 ** ((latest - habits.latest) / HOURS_HALF_LIFE)
    hours = [count * fade for count in habits.hours]
    hours[moment.hour + (24 if moment.weekday() >= 5 else 0)] += 0.5 ** (
        (latest - at) / HOURS_HALF_LIFE
    )
    lately = habits.lately * 0.5 ** ((latest - habits.latest) / LATELY_HALF_LIFE)
    return Habits(
        min(at, habits.first),
        latest,
        lately + 0.5 ** ((latest - at) / LATELY_HALF_LIFE),
        tuple(hours),
    )


def presence(habits: Habits, weekend: bool) -> list[float]:
    """For each half hour: how much likelier than on average they are to write soon after it."""
    like_today = habits.hours[24:] if weekend else habits.hours[:24]
    # This kind of day, shrunk toward any day, which is shrunk toward no pattern at all.
    any_day = [
        (habits.hours[hour] + habits.hours[hour + 24] + PRIOR_VISITS / 24) for hour in range(24)
    ]
    prior, total = PRIOR_FOR_KIND_OF_DAY / sum(any_day), sum(like_today) + PRIOR_FOR_KIND_OF_DAY
    shares = [
        24 * (count + prior * overall) / total
        for count, overall in zip(like_today, any_day, strict=True)
    ]
    near = [[shares[(hour + offset) % 24] for offset in NEAR_HOURS] for hour in range(24)]
    return [math.sumprod(kernel, hours) for hours in near for kernel in _KERNELS]


def _kernel(minute: int) -> list[float]:
    """How much each of the hours near a tick at this minute counts."""
    distances = (offset + 0.5 - minute / 60 - CENTRE_HOURS for offset in NEAR_HOURS)
    weights = [math.exp(-0.5 * (distance / SPREAD_HOURS) ** 2) for distance in distances]
    return [weight / sum(weights) for weight in weights]


_KERNELS = (_kernel(15), _kernel(45))


def visits_a_day(habits: Habits, now: float) -> tuple[float, float]:
    """Their rate over the last day or two, and over the last few weeks."""

    def rate(count: float, half_life: float) -> float:
        watched = (
            (1 - 0.5 ** (max(0, now - habits.first) / half_life)) * half_life / math.log(2) / DAY
        )
        return float(
            (count * 0.5 ** (max(0, now - habits.latest) / half_life) + 0.3) / (watched + 0.5)
        )

    return rate(habits.lately, LATELY_HALF_LIFE), rate(sum(habits.hours), HOURS_HALF_LIFE)
