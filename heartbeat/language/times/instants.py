"""Placing a time phrase in the calendar."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta, timezone
from itertools import islice

from dateutil.relativedelta import relativedelta, weekday

from heartbeat.core.clock import local
from heartbeat.core.parsing import YEARS, parse_time
from heartbeat.core.tuples import NamedTuple
from heartbeat.language.times.phrase import Half, Part, Sense, Span, TimePhrase, WhichHalf
from heartbeat.language.times.scanning import read_phrase

DAWN = 4
WAKING_HOURS = range(7, 23)
SATURDAY = 5
_ISO = r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.]*(?:Z|[+-][\d:]+)?$"


class Outlook(NamedTuple):
    """How what a phrase leaves out is filled in."""

    is_chat: bool = False  # where "5:00" may be afternoon, and the day ends at dawn
    cue: Part | None = None  # from other words of the request, such as "dinner"
    usual_hour: int = 9  # for a day alone
    grace: float = 0  # a time so many seconds past is still the one that was meant
    grace_for_dates: float = 0  # likewise a day of a named month, as for a bill that is overdue


def read_instant(text: str, now: datetime, outlook: Outlook) -> datetime:
    """For a flag or a row, which may also hold a full timestamp in any usual form."""
    assert now.tzinfo
    if re.match(_ISO, text.strip()):
        with suppress(ValueError):
            return local(parse_time(text, now.tzinfo), now.tzinfo)
    try:
        phrase = read_phrase(text)
    except ValueError as refusal:
        with suppress(ValueError):
            return local(parse_time(text, now.tzinfo), now.tzinfo)
        raise refusal from None
    if phrase.recurs:
        raise ValueError(f'"{text}" recurs; give that part as the recurrence (every)')
    if len(phrase.weekdays or ()) > 1:
        raise ValueError(f'"{text}" names several days; name one')
    try:
        return instant(phrase, now, outlook)
    except ValueError as error:
        raise ValueError(f'"{text}" {error}') from None


def instant(phrase: TimePhrase, now: datetime, outlook: Outlook) -> datetime:
    """The first time to come that fits. It is in the past only if the words allow no other."""
    if phrase.lead:
        later = shifted(now, phrase.lead)
        return shifted(instant(replace(phrase, lead=None), later, outlook), phrase.lead, -1)
    if phrase.span and not phrase.names_a_time and not phrase.names_a_day:
        return shifted(now, phrase.span, -1 if phrase.sense is Sense.BACK else 1)
    if not (phrase.names_a_time or phrase.names_a_day):
        raise ValueError("names no day and no time")
    if phrase.but_weekdays or phrase.sense is Sense.LASTING:
        raise ValueError("names a stretch of time, and no one moment")
    if phrase.offset is not None:
        there = now.astimezone(timezone(timedelta(seconds=phrase.offset)))
        return instant(replace(phrase, offset=None), there, outlook).astimezone(now.tzinfo)
    grace = max(outlook.grace, outlook.grace_for_dates if phrase.month else 0)
    earliest = local(now.timestamp() - grace, now.tzinfo or UTC)
    fitting = [
        moment
        for day in days_of(phrase, now, earliest.date(), outlook.is_chat)
        for moment in _times_on(day, phrase, now, outlook)
    ]
    if not fitting:
        raise ValueError("is not in the calendar")
    # In a chat, "at 9" said on the stroke of nine is the next nine.
    ahead = (one for one in fitting if one > earliest or (one == earliest and not outlook.is_chat))
    return next(ahead, fitting[-1])


def shifted(moment: datetime, span: Span, times: int = 1) -> datetime:
    moved = moment + relativedelta(months=span.months * times, days=span.days * times)
    return datetime.fromtimestamp(moved.timestamp() + span.seconds * times, moment.tzinfo)


def days_of(phrase: TimePhrase, now: datetime, first: date, is_chat: bool) -> list[date]:
    """The days that it may mean, in order. Raises ValueError if its parts disagree."""
    days = list(islice(_named_days(phrase, now, first, is_chat), 9))
    if not days:
        raise ValueError("is not in the calendar")
    if phrase.weekdays and (phrase.day or phrase.days is not None):
        days = [day for day in days[:2] if day.weekday() in phrase.weekdays]
        if not days:
            raise ValueError("names a weekday that is not that date's")
    if phrase.span:
        lengths = relativedelta(months=phrase.span.months, days=phrase.span.days)
        return [days[0] - lengths if phrase.sense is Sense.BACK else days[0] + lengths]
    return days


def _named_days(phrase: TimePhrase, now: datetime, first: date, is_chat: bool) -> Iterator[date]:
    today = now.date()
    if phrase.days is not None:
        is_before_dawn = is_chat and now.hour < DAWN and phrase.days >= 0
        if is_before_dawn:  # "Tomorrow" is the day about to dawn, and "tonight" is still going on.
            yield today + timedelta(days=phrase.days - 1)
        if not is_before_dawn or not phrase.days:
            yield today + timedelta(days=phrase.days)
    elif phrase.day or phrase.nth or phrase.month or phrase.months is not None:
        yield from _days_in_months(phrase, today, first)
    elif phrase.year or phrase.years is not None:
        raise ValueError("names a year, but no day in it")
    elif phrase.weeks is not None or phrase.weekdays or phrase.is_weekend:
        wanted = phrase.weekdays or ((SATURDAY, SATURDAY + 1) if phrase.is_weekend else None)
        monday = today + timedelta(days=7 * (phrase.weeks or 0) - today.weekday())
        days = (monday + timedelta(days=step) for step in range(15 if phrase.weeks is None else 7))
        if phrase.weeks is None:
            days = (day for day in days if day >= today)
        yield from (day for day in days if day.weekday() in (wanted or (today.weekday(),)))
    else:
        yield from (today, today + timedelta(days=1), today + timedelta(days=2))


def _days_in_months(phrase: TimePhrase, today: date, first: date) -> Iterator[date]:
    year = phrase.year or (None if phrase.years is None else today.year + phrase.years)
    if year and year not in YEARS:
        raise ValueError(f"is not between the years {YEARS[0]} and {YEARS[-1]}")
    if phrase.weekdays and not (phrase.day or phrase.nth):
        raise ValueError("does not say which of the month's weeks")
    if phrase.months is not None:
        months = [today.replace(day=1) + relativedelta(months=phrase.months)]
    elif phrase.month:
        years = [year] if year else range(first.year, today.year + 5)
        months = [date(one, phrase.month, 1) for one in years if 1 <= phrase.month <= 12]
    else:
        months = [today.replace(day=1) + relativedelta(months=step) for step in range(4)]
    for month in months:
        if phrase.nth and phrase.weekdays:
            edge = month + relativedelta(day=31 if phrase.nth < 0 else 1)
            yield edge + relativedelta(weekday=weekday(phrase.weekdays[0], phrase.nth))
        elif phrase.day == -1 or (phrase.day is None and phrase.months is not None):
            yield month + relativedelta(day=31 if phrase.day else today.day)
        else:
            with suppress(ValueError):  # That month is too short.
                yield month.replace(day=1 if phrase.day is None else phrase.day)


def _times_on(day: date, phrase: TimePhrase, now: datetime, outlook: Outlook) -> list[datetime]:
    midnight = datetime.combine(day, time(), now.tzinfo)
    if phrase.is_same_time:
        return [midnight.replace(hour=now.hour, minute=now.minute)]
    if phrase.hour is None:
        return [_usual_time(midnight, phrase, now, outlook)]
    if phrase.hour > 24 or abs(phrase.minute or 0) > 59 or (phrase.second or 0) > 59:
        raise ValueError("is not a time of day")
    rest = timedelta(minutes=phrase.minute or 0, seconds=phrase.second or 0)
    if (hour := _plain_hour(phrase, outlook)) is not None:
        return [midnight + timedelta(hours=hour) + rest]
    early, late = (midnight + timedelta(hours=phrase.hour % 12 + half) + rest for half in (0, 12))
    if not (phrase.names_a_day or phrase.recurs or phrase.span) or phrase.days == 0:
        soon = now + timedelta(hours=1)  # At ten to eleven at night, "at 11" is not tomorrow.
        waking = [one for one in (early, late) if one.hour in WAKING_HOURS or now < one <= soon]
        return waking + ([late] if phrase.days == 0 else [])
    if phrase.hour == 6:
        raise WhichHalf("may be morning or evening; add am or pm")
    return [early if 7 <= phrase.hour <= 11 else late]


def _plain_hour(phrase: TimePhrase, outlook: Outlook) -> int | None:
    """From midnight, and over 24 for the night's small hours. None if it may be either half."""
    hour, part = phrase.hour or 0, phrase.part
    if hour > 12 and phrase.half is Half.AM:
        raise ValueError("is not a time of day")
    if hour > 12:
        return hour
    if not (part or phrase.half):
        if phrase.is_24_hour or not hour or (phrase.has_colon and not outlook.is_chat):
            return hour if hour or phrase.is_24_hour or phrase.days != 0 else 24
        part = outlook.cue if hour != 12 and _fits(hour, outlook.cue) else None
    if part is Part.EVENING:
        is_after_midnight = phrase.half is Half.AM or hour % 12 < DAWN + 1
        return hour % 12 + (24 if is_after_midnight and phrase.half is not Half.PM else 12)
    if phrase.half:
        return hour % 12 + (12 if phrase.half is Half.PM else 0)
    if part is Part.MORNING or (part is Part.NOON and hour >= 10):
        return hour
    return hour % 12 + 12 if part else None


def _fits(hour: int, cue: Part | None) -> bool:
    """A cue such as "dinner" says nothing about two o'clock."""
    return bool(cue and any(cue.begins <= one < cue.ends for one in (hour, hour + 12)))


def _usual_time(
    midnight: datetime, phrase: TimePhrase, now: datetime, outlook: Outlook
) -> datetime:
    halves = {Half.AM: Part.MORNING, Half.PM: Part.AFTERNOON, None: None}
    part = phrase.part or halves[phrase.half]
    usual = midnight + timedelta(
        hours=phrase.usual_hour or (part.usual if part else outlook.usual_hour)
    )
    if part in (None, Part.NOON) or phrase.usual_hour or phrase.recurs:
        return usual
    assert part
    is_going_on = midnight.date() == now.date() and now.hour < part.ends
    in_an_hour = now.replace(second=0, microsecond=0) + timedelta(hours=1)
    return max(usual, in_an_hour) if is_going_on else usual
