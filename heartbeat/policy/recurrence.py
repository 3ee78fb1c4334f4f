"""Recurring reminders. From a day up they keep their wall-clock time across daylight saving."""

import re
from datetime import tzinfo

from heartbeat.core.clock import DAY, HOUR, MINUTE, local
from heartbeat.core.parsing import parse_duration, parse_weekdays, plain

SHORTEST = 10 * MINUTE
_NAMED = {
    **dict.fromkeys(("hourly", "hour", "小时"), "1h"),
    **dict.fromkeys(("daily", "day", "天", "日"), "1d"),
    **dict.fromkeys(("weekly", "week", "周", "星期"), "7d"),
    **dict.fromkeys(("monthly", "month", "月"), "1mo"),
    **dict.fromkeys(("yearly", "year", "年"), "1y"),
}
_DAY_CODES = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
# Other parts could make a rule that never comes round, which dateutil would seek for minutes.
_RRULE = (
    r"FREQ=(?:(?:DAILY|MONTHLY|YEARLY)(?:;INTERVAL=[1-9]\d{0,2})?"
    r"|WEEKLY(?:;INTERVAL=[1-9]\d?)?(?:;BYDAY=[A-Z,]+)?)"
)


def occurrence_after(every: str, start: float, after: float, zone: tzinfo) -> float:
    """The first time later than `after` in the series that begins at `start`."""
    from dateutil.rrule import rrulestr  # Gating loads this module, and needs no dateutil.

    first = local(start, zone).replace(tzinfo=None, microsecond=0)
    try:
        rule = _as_rule(every)
        if isinstance(rule, str) and rule.startswith(("FREQ=MONTHLY", "FREQ=YEARLY")):
            rule += _on_the_day_or_the_last(first.day, first.month if "YEARLY" in rule else None)
        series = rrulestr(rule, dtstart=first) if isinstance(rule, str) else ()
    except ValueError:
        raise ValueError(
            f'"{every}" is not a recurrence; write it like daily, friday, "mon,thu", 8h or monthly'
        ) from None
    if isinstance(rule, str):
        return next(at for one in series if (at := one.replace(tzinfo=zone).timestamp()) > after)
    if rule < SHORTEST:
        raise ValueError(f'"{every}" is too often; a reminder recurs every 10 minutes at most')
    return start + max(0, (after - start) // rule + 1) * rule


def _as_rule(every: str) -> str | float:
    """An RRULE, or the seconds of an interval that is no whole number of days."""
    words = re.sub(r"^(every |每个?|rrule:)", "", plain(every))
    words = _NAMED.get(words, words)
    if hourly := re.fullmatch(r"freq=hourly(?:;interval=(\d{1,4}))?", words):
        return int(hourly[1] or 1) * HOUR
    if re.fullmatch(_RRULE, words.upper()):
        return words.upper()
    if span := re.fullmatch(r"([1-9]\d?) ?(?:(mo|months?|个月)|y|years?|年)", words):
        return f"FREQ={'MONTHLY' if span[2] else 'YEARLY'};INTERVAL={span[1]}"
    if not words[:1].isdigit():
        return f"FREQ=WEEKLY;BYDAY={','.join(_DAY_CODES[day] for day in parse_weekdays(words))}"
    seconds = parse_duration(words)
    return seconds if seconds % DAY or not seconds else f"FREQ=DAILY;INTERVAL={int(seconds // DAY)}"


def _on_the_day_or_the_last(day: int, month: int | None) -> str:
    """The 31st falls on the last day of a shorter month."""
    days = ",".join(map(str, range(min(day, 28), day + 1)))
    return f";BYMONTHDAY={days};BYSETPOS=-1" + (f";BYMONTH={month}" if month else "")
