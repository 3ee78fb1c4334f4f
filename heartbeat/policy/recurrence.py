"""Recurring reminders. From a day up they keep their wall-clock time across daylight saving.

Gating loads this module, so the grammar and dateutil are loaded only when a series is worked out.
"""

import re
from datetime import tzinfo
from typing import TYPE_CHECKING

from heartbeat.core.clock import MINUTE, local, on_day

if TYPE_CHECKING:
    from heartbeat.language.times.recurring import Recurrence

USUAL_HOUR = 9
_DAY_CODES = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")


def repeats_by_interval(every: str) -> bool:
    """For a recurrence as a request in words stores it, such as "2h" or "45m"."""
    return bool(re.fullmatch(r"[\d.]+[hm]", every))


def first_start(every: str, added_at: float, zone: tzinfo) -> float:
    """Where a series that was given no time begins. Raises ValueError if it is no recurrence."""
    from heartbeat.language.times import instants, recurring

    phrase = recurring.read_recurring(every)
    span, added = recurring.recurrence_of(phrase).every, local(added_at, zone)
    if phrase.names_a_day or phrase.names_a_time or phrase.but_weekdays:
        return recurring.first_occurrence(phrase, added, instants.Outlook()).timestamp()
    if span.seconds:
        return added_at // MINUTE * MINUTE
    return on_day(added.date(), USUAL_HOUR * 60, zone)


def occurrence_after(every: str, start: float, after: float, zone: tzinfo) -> float:
    """The first time later than `after` in the series that begins at `start`."""
    from dateutil.rrule import rrulestr

    from heartbeat.language.times import recurring

    recurrence = recurring.recurrence_of(recurring.read_recurring(every))
    if seconds := recurrence.every.seconds:
        return start + max(0, (after - start) // seconds + 1) * seconds
    first = local(start, zone).replace(tzinfo=None, microsecond=0)
    series = rrulestr(_as_rule(recurrence, first.day), dtstart=first)
    return next(at for one in series if (at := one.replace(tzinfo=zone).timestamp()) > after)


def _as_rule(recurrence: Recurrence, first_day: int) -> str:
    months, days, _ = recurrence.every
    weekdays = ",".join(_DAY_CODES[day] for day in recurrence.weekdays)
    if not months:
        weekly = f"FREQ=WEEKLY;INTERVAL={days // 7};BYDAY={weekdays}"
        return weekly if weekdays else f"FREQ=DAILY;INTERVAL={days}"
    if recurrence.nth:
        return f"FREQ=MONTHLY;INTERVAL={months};BYDAY={weekdays};BYSETPOS={recurrence.nth}"
    # The 31st falls on the last day of a shorter month.
    day = 31 if recurrence.day == -1 else recurrence.day or first_day
    fitting = ",".join(map(str, range(min(day, 28), day + 1)))
    return f"FREQ=MONTHLY;INTERVAL={months};BYMONTHDAY={fitting};BYSETPOS=-1"
