"""How long "leave me alone" is meant for."""

import re
from datetime import datetime, timedelta

from heartbeat.core.clock import FOREVER
from heartbeat.core.parsing import parse_duration, parse_weekdays
from heartbeat.language.signals import Signals, own_words
from heartbeat.language.similarity import with_digits

_WEEKDAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:周|星期|礼拜)[1-6日天]"
_LENGTH = (
    r"(\d+(?:\.\d+)?) ?(?:more )?(min(?:ute)?s?\b|h(?:ou)?rs?\b|h\b|days?|weeks?|months?|years?"
    r"|分钟|个?小时|天|周|个?星期|个月|年)"
)
_CLOCK = (
    r"(?:until|till?|before|after) (\d\d?)(?::(\d\d))? ?([ap]m)?(?!\d|th|st|nd|rd)"
    r"|(\d\d?)[点:](\d\d|半)?分?[之以]?[前后]"
)
_ROUGHLY = {
    r"half an hour|半个?(?:小时|钟头)": "30 min",
    r"半个月": "15 days",
    r"(?:a )?couple(?: of)?": "2",
    r"(?:a )?few|several|好?几(?=[个天周])": "3",
    r"\b(?:an?|the next|another)(?= (?:hour|day|week|month|year))": "1",
    r"钟头": "小时",
    r"礼拜": "星期",
    r"noon": "12pm",
}


def quiet_until(text: str, said: datetime) -> float | None:
    """The time that the words name, FOREVER if they mean for good, and None if they do not say."""
    clauses = re.split(r"[,;!?。\n]|\.(?!\d)", own_words(text))
    asking = [clause for clause in clauses if Signals.LEAVE_ALONE.find(clause)] or clauses
    # Elsewhere a time is usually the reason ("I have had 3 days of this"), unless it is put as an
    # end.
    ending = [clause for clause in clauses if Signals.NAMES_AN_END.find(clause)]
    return _time_named(", ".join(asking), said) or _time_named(", ".join(ending), said)


def _time_named(words: str, said: datetime) -> float | None:
    words = with_digits(words)
    for rough, exact in _ROUGHLY.items():
        words = re.sub(rough, exact, words)
    midnight = said.replace(hour=0, minute=0, second=0, microsecond=0)
    day = _day_named(words, midnight)
    if at := _clock_named(words, said, day):
        return at.timestamp()
    if day:
        ends_before = re.search(r"\b(?:until|till?|before)\b|前|到|再(?:说|聊|找)", words)
        return (day + timedelta(hours=6 if ends_before else 30)).timestamp()
    if length := re.search(_LENGTH, words):
        try:
            return said.timestamp() + parse_duration(length[1] + length[2].replace("个星期", "周"))
        except ValueError:  # Over ten years.
            return FOREVER
    if Signals.FOR_GOOD.find(words):
        return FOREVER
    ends = {
        Signals.THIS_AFTERNOON: midnight + timedelta(hours=18 if said.hour < 18 else 30),
        Signals.THIS_MONTH: (midnight.replace(day=28) + timedelta(days=4)).replace(day=1),
        Signals.NEXT_WEEK: midnight + timedelta(days=14 - said.weekday()),
        Signals.THIS_WEEK: midnight + timedelta(days=7 - said.weekday()),
        Signals.TODAY: midnight + timedelta(hours=30),
    }
    return next((end.timestamp() for rule, end in ends.items() if rule.find(words)), None)


def _day_named(words: str, midnight: datetime) -> datetime | None:
    if name := re.search(_WEEKDAY, words):
        weekday = int(name[0][-1]) - 1 if name[0][-1].isdigit() else parse_weekdays(name[0])[0]
        if words[: name.start()].endswith("下"):
            return midnight + timedelta(days=7 - midnight.weekday() + weekday)
        return midnight + timedelta(days=(weekday - midnight.weekday() - 1) % 7 + 1)
    if re.search(r"(?:until|till?) next week|下周[之以]?前|下周再", words):
        return midnight + timedelta(days=7 - midnight.weekday())
    if re.search("tomorrow|tmrw|明[天早晚]|后天", words):
        return midnight + timedelta(days=2 if "后天" in words else 1)
    return None


def _clock_named(words: str, said: datetime, day: datetime | None) -> datetime | None:
    named = re.search(_CLOCK, words)
    if not named:
        return None
    hour, minute = int(named[1] or named[4]), int((named[2] or named[5] or "0").replace("半", "30"))
    if hour > 24 or minute > 59:
        return None
    half = named[3] or ("pm" if re.search("下午|晚|tonight", words) else "")
    hours = (
        [hour]
        if hour > 12
        else {"am": [hour % 12], "pm": [hour % 12 + 12]}.get(half, [hour % 12, hour % 12 + 12])
    )
    start = day or said.replace(hour=0, minute=0, second=0, microsecond=0)
    times = (
        start + timedelta(days=ahead, hours=option, minutes=minute)
        for ahead in (0, 1)
        for option in hours
    )
    return next(at for at in times if at > said)
