"""An instant is seconds since the epoch, so durations ignore daylight saving.

Zones are for calendars and display.
"""

from datetime import date, datetime, time, timedelta, tzinfo
from functools import lru_cache

MINUTE = 60
HOUR = 3600
DAY = 86400
WEEK = 7 * DAY
SLOT = 30 * MINUTE
FOREVER = float("inf")

WEEKDAYS = {
    "en": ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"),
    "zh": ("周一", "周二", "周三", "周四", "周五", "周六", "周日"),
}

Windows = tuple[tuple[tuple[int, int], ...], ...]
"""For each weekday from Monday, spans in minutes from its midnight.

An overnight span ends past 1440.
"""


def local(at: float, zone: tzinfo) -> datetime:
    return datetime.fromtimestamp(at, zone)


def iso(at: float | None, zone: tzinfo) -> str | None:
    return None if at is None or at == FOREVER else local(at, zone).isoformat(timespec="seconds")


@lru_cache(16)
def on_day(day: date, minute: int, zone: tzinfo) -> float:
    return (datetime.combine(day, time(), zone) + timedelta(minutes=minute)).timestamp()


def day_start(at: float, zone: tzinfo, days_later: int = 0) -> float:
    return on_day(local(at, zone).date(), days_later * 1440, zone)


def minute_of_day(moment: datetime) -> int:
    return moment.hour * 60 + moment.minute


def bucket(moment: datetime) -> str:
    return f"{moment.hour:02}:{moment.minute // 30 * 30:02}"


def slot_start(at: float, zone: tzinfo) -> int:
    moment = local(at, zone)
    return int(at) - moment.minute % 30 * MINUTE - moment.second


def is_late_night(moment: datetime) -> bool:
    return moment.hour >= 23 or moment.hour < 6


def within(at: float | None, span: float, now: float) -> bool:
    """Whether `at` is less than `span` ago. Over a day ahead means that a wrong clock wrote it."""
    return at is not None and now - span < at <= now + DAY


def in_windows(windows: Windows, weekday: int, minute: int) -> bool:
    return any(start <= minute < end for start, end in windows[weekday]) or any(
        minute + 1440 < end for _, end in windows[weekday - 1]
    )


def next_in_windows(windows: Windows, at: float, zone: tzinfo) -> float | None:
    """The first instant from `at` on that lies in a window."""
    moment = local(at, zone)
    if in_windows(windows, moment.weekday(), minute_of_day(moment)):
        return at
    for ahead in range(8):
        starts = (start + ahead * 1440 for start, _ in windows[(moment.weekday() + ahead) % 7])
        if later := [
            opens
            for start in starts
            for opens in _openings(moment.date(), start, zone)
            if opens > at
        ]:
            return min(later)
    return None


def _openings(day: date, minute: int, zone: tzinfo) -> list[float]:
    """A time in the repeated hour comes twice.

    One in the skipped hour comes when the clocks jump.
    """
    moment = datetime.combine(day, time(), zone) + timedelta(minutes=minute)
    first, second = moment.timestamp(), moment.replace(fold=1).timestamp()
    if first <= second:
        return [first, second]
    return [
        next(at for at in range(int(second), int(first) + 1, MINUTE) if local(at, zone) >= moment)
    ]


def span_text(seconds: float) -> str:
    minutes = max(0, int(seconds // MINUTE))
    if minutes < 120:
        return f"{minutes} min"
    return f"{minutes // 60} h" if minutes < 48 * 60 else f"{minutes // 1440} days"


def short_time(at: float, now: float, zone: tzinfo, separator: str = " ") -> str:
    """The time alone when it is today, else with its date."""
    moment = local(at, zone)
    text = moment.isoformat(separator, "minutes")
    return text[11:16] if moment.date() == local(now, zone).date() else text[:16]
