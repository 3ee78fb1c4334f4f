"""Recurring reminders. From a day up they keep their wall-clock time across daylight saving."""

import re
from datetime import datetime, tzinfo
from typing import Any

from dateutil import rrule

from heartbeat.core.clock import DAY, MINUTE, local
from heartbeat.core.typed import parse_duration, parse_weekdays, plain

SHORTEST = 10 * MINUTE
_NAMED = {
    **dict.fromkeys(("hourly", "hour", "小时"), "1h"),
    **dict.fromkeys(("daily", "day", "天", "日"), "1d"),
    **dict.fromkeys(("weekly", "week", "周", "星期"), "7d"),
    **dict.fromkeys(("monthly", "month", "月"), "1mo"),
    **dict.fromkeys(("yearly", "year", "年"), "12mo"),
}
_RRULE_UNITS = {"hourly": "h", "daily": "d", "weekly": "w", "monthly": "mo", "yearly": "y"}


def occurrence_after(every: str, start: float, after: float, zone: tzinfo) -> float:
    """The first time later than `after` in the series that begins at `start`."""
    words = _simplified(every)
    first = local(start, zone).replace(tzinfo=None, microsecond=0)
    try:
        rule = _calendar_rule(words, first)
        seconds = 0 if rule else parse_duration(words)
    except ValueError:
        raise ValueError(
            f'"{every}" is not a recurrence; write it like daily, friday, "mon,thu", 8h or monthly'
        ) from None
    if not rule and seconds < SHORTEST:
        raise ValueError(f'"{every}" is too often; a reminder recurs every 10 minutes at most')
    if not rule and seconds % DAY:
        return start + max(0, (after - start) // seconds + 1) * seconds
    series = rrule.rrule(dtstart=first, **(rule or {"freq": rrule.DAILY, "interval": int(seconds // DAY)}))
    return next(at for moment in series if (at := moment.replace(tzinfo=zone).timestamp()) > after)


def _simplified(every: str) -> str:
    words = re.sub(r"^(every |每个?|rrule:)", "", plain(every))
    if days := re.fullmatch(r"freq=weekly;byday=([a-z,]+)", words):
        codes = {"mo": "mon", "tu": "tue", "we": "wed", "th": "thu", "fr": "fri", "sa": "sat", "su": "sun"}
        return ",".join(codes.get(code, code) for code in days[1].split(","))
    if (rule := re.fullmatch(r"freq=([a-z]+)(?:;interval=(\d+))?", words)) and rule[1] in _RRULE_UNITS:
        return f"{rule[2] or 1}{_RRULE_UNITS[rule[1]]}"
    return _NAMED.get(words, words)


def _calendar_rule(words: str, first: datetime) -> dict[str, Any]:
    if span := re.fullmatch(r"([1-9]\d?) ?(?:(mo|months?|个月)|y|years?|年)", words):
        # The 31st falls on the last day of a shorter month.
        days = range(min(first.day, 28), first.day + 1)
        return {
            "freq": rrule.MONTHLY,
            "interval": int(span[1]) * (1 if span[2] else 12),
            "bymonthday": days,
            "bysetpos": -1,
        }
    return {} if words[:1].isdigit() else {"freq": rrule.WEEKLY, "byweekday": parse_weekdays(words)}
