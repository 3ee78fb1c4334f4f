"""The fixed forms of settings and logs, which a silent tick reads: "2h", "22:30", a timestamp.

Each raises ValueError with the fix. Time in words is read by language/times.
"""

import re
import unicodedata
from datetime import datetime, tzinfo

from heartbeat.core.clock import DAY, HOUR, MINUTE, WEEK, WEEKDAYS

LONGEST = 3660 * DAY
YEARS = range(1971, 3000)

_UNITS = {
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds", "秒", "秒钟"), 1),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes", "分", "分钟", "分鐘"), MINUTE),
    **dict.fromkeys(
        ("h", "hr", "hrs", "hour", "hours", "时", "小时", "个小时", "小時", "個小時"), HOUR
    ),
    **dict.fromkeys(("d", "day", "days", "天", "日"), DAY),
    **dict.fromkeys(("w", "week", "weeks", "周", "週", "星期"), WEEK),
    **dict.fromkeys(("mo", "month", "months", "个月", "個月"), 30 * DAY),
    **dict.fromkeys(("y", "year", "years", "年"), 365 * DAY),
}
_UNPRINTABLE = "[\0-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]"


def plain(text: str) -> str:
    """Lower case, with full-width forms as their ASCII twins."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
    return text.strip().lower()


def printable(text: str) -> str:
    """With control characters, line breaks and bytes that are not UTF-8 spelled as escapes."""
    if text.isprintable():
        return text
    return re.sub(_UNPRINTABLE, lambda char: ascii(char[0])[1:-1], text)


class AmbiguousDate(ValueError):
    pass


def parse_duration(text: str) -> float:
    rest = plain(text).replace(" ", "")
    if rest == "0":
        return 0
    pieces = re.split(r"([0-9.]+)", rest)
    try:
        total = sum(
            float(number) * _UNITS[unit]
            for number, unit in zip(pieces[1::2], pieces[2::2], strict=True)
        )
    except KeyError, ValueError:
        total = -1
    if pieces[0] or not rest or total < 0 or (" " in text and re.search(r"\d +\d", plain(text))):
        raise ValueError(f'"{text}" is not a duration; write it like "30m", "2h" or "1d"')
    if total > LONGEST:
        raise ValueError(f'"{text}" is over ten years; write a shorter duration')
    return total


def parse_clock(text: str) -> int:
    """Minutes from midnight; "24:00" is 1440."""
    clock = plain(text).replace(" ", "")
    half = clock[-2:] if clock.endswith(("am", "pm")) else ""
    hours, minutes, *seconds = [
        *clock.removesuffix(half).split(":"),
        *(["00"] if half else []),
        "00",
    ]
    digits = (hours + minutes).isdecimal() and len(hours) in (1, 2) and len(minutes) == 2
    if digits and (half or ":" in clock) and set(seconds) <= {"00"} and int(minutes) < 60:
        hour = int(hours) % 12 + (12 if half == "pm" else 0) if half else int(hours)
        if hour * 60 + int(minutes) <= 1440 and (not half or 1 <= int(hours) <= 12):
            return hour * 60 + int(minutes)
    raise ValueError(f'"{text}" is not a time; write it like "22:30"')


def parse_month(text: str) -> str:
    match = re.fullmatch(r"(\d{4})\s*[-/.年]?\s*(0?[1-9]|1[0-2])月?", plain(text))
    if not match or int(match[1]) not in YEARS:
        raise ValueError(f'"{text}" is not a month; write it like "2027-03"')
    return f"{match[1]}-{match[2]:0>2}"


def parse_weekdays(text: str) -> list[int]:
    """Days from 0 (Monday): a name, a range (mon-fri), a list of those, weekdays or weekend."""
    days: list[int] = []
    for part in re.split(r"\s*[,、]\s*|\s+and\s+", plain(text)):
        part = {"weekdays": "mon-fri", "weekday": "mon-fri", "工作日": "mon-fri"}.get(part, part)
        part = {"weekends": "sat-sun", "weekend": "sat-sun", "周末": "sat-sun"}.get(part, part)
        ends = [_weekday(name.strip()) for name in re.split("[-–~到至]", part, maxsplit=1)]
        days += [(ends[0] + step) % 7 for step in range((ends[-1] - ends[0]) % 7 + 1)]
    return days


def _weekday(name: str) -> int:
    chinese = name.replace("星期", "周").replace("週", "周").replace("周天", "周日")
    for day, english in enumerate(WEEKDAYS["en"]):
        if chinese == WEEKDAYS["zh"][day] or (
            len(name) >= 3 and f"{english.lower()}s".startswith(name)
        ):
            return day
    raise ValueError(f'"{name}" is not a weekday; write it like "mon", "sat-sun" or "周一"')


def parse_time(text: str, zone: tzinfo) -> float:
    """A timestamp, which names its year, month and day."""
    try:
        moment = datetime.fromisoformat(text.strip())
    except ValueError:
        moment = _only_reading(text)
    if moment.year not in YEARS:
        raise ValueError(f'"{text}" is not between the years {YEARS[0]} and {YEARS[-1]}')
    return (moment if moment.tzinfo else moment.replace(tzinfo=zone)).timestamp()


def from_epoch(number: float) -> float | None:
    """Seconds or milliseconds, told apart by their size."""
    return number if 1e8 < number < 1e10 else number / 1000 if 1e11 < number < 1e13 else None


def _for_dateutil(text: str) -> str:
    words = re.sub(r"(\d{4})\s*年\s*(\d+)\s*月\s*(\d+)\s*[日号號]", r"\1-\2-\3 ", plain(text))
    words = re.sub(
        r"(\d+)[点點时](?:(\d+)分?|(半))?",
        lambda at: f"{at[1]}:{at[2] or (30 if at[3] else 0):0>2}",
        words,
    )
    words = re.sub(r"(?:下午|晚上)\s*([\d:]+)", r" \1 pm", re.sub("上午|早上", " ", words))
    # dateutil reads UTC+8 as eight hours behind, the POSIX way.
    return re.sub(r"(?:utc|gmt)\s*(?=[+-]\d)", "", words).upper()


def _only_reading(text: str) -> datetime:
    """Parse under opposite assumptions, and accept only what does not depend on them."""
    from dateutil import parser, tz

    def named_zone(name: str | None, offset: int | None) -> tzinfo | None:
        if name and offset is None:
            raise ValueError
        return None if offset is None else tz.tzoffset(None, offset)

    words = _for_dateutil(text[:100])
    if not re.search(r"\d[:/.-]\d|[A-Z]", words) or len(text) > 100:
        raise ValueError(f'"{text[:100]}" is not a date and time; write it like "2027-03-08 17:45"')
    day_first = not re.match(r"\s*\d{4}\D", words)
    try:
        first = parser.parse(words, default=datetime(2000, 1, 1), tzinfos=named_zone)
        second = parser.parse(
            words, default=datetime(2004, 3, 3), tzinfos=named_zone, dayfirst=day_first
        )
        first.utcoffset()
    except ValueError, OverflowError, ArithmeticError:
        raise ValueError(
            f'"{text}" is not a date and time; write it like "2027-03-08 17:45+08:00"'
        ) from None
    if first != second:
        raise AmbiguousDate(
            f'"{text}" could mean more than one date; write it like "2027-03-08 17:45"'
        )
    return first
