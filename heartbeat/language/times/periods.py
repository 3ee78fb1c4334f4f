"""When a stretch of time ends, such as one of quiet. Of two readings, the longer holds."""

import re
from dataclasses import replace
from datetime import datetime, time, timedelta

from dateutil.relativedelta import relativedelta

from heartbeat.core.parsing import parse_duration, plain
from heartbeat.language.times.instants import Outlook, days_of, instant
from heartbeat.language.times.phrase import Half, Part, Sense, TimePhrase, WhichHalf
from heartbeat.language.times.scanning import read_phrase

DAY_BEGINS = 6
_IN_CHAT = Outlook(is_chat=True, usual_hour=DAY_BEGINS)


def read_end(text: str, now: datetime) -> float:
    """For a flag: a length such as "3d", or an end such as "until monday"."""
    try:
        return now.timestamp() + parse_duration(text)
    except ValueError as no_duration:
        rest = re.sub("^(?:until|till?) |^到", "", plain(text))
        try:
            phrase = read_phrase(f"at {rest}" if rest.isdecimal() and rest != plain(text) else rest)
        except ValueError:
            raise no_duration from None
    if phrase.recurs or phrase.sense is Sense.BACK:
        raise ValueError(f'"{text}" names no end; write it like "2h" or "until monday"')
    return (end_of if rest == plain(text) else end_at)(phrase, now).timestamp()


def end_at(phrase: TimePhrase, now: datetime) -> datetime:
    """For "until Monday", where the phrase names the end itself."""
    if phrase.hour is not None and not phrase.names_a_day:
        return _next_such_hour(phrase, now)
    if phrase.weeks and not (phrase.weekdays or phrase.is_weekend):
        phrase = replace(phrase, weekdays=(0,))
    if phrase.months and not phrase.day:
        phrase = replace(phrase, day=1)
    elif phrase.day and not phrase.names_a_time:  # "Until the 25th" may well include that day.
        return end_of(phrase, now)
    try:
        end = instant(phrase, now, _IN_CHAT)
    except WhichHalf:
        end = instant(replace(phrase, half=Half.PM), now, _IN_CHAT)
    return end if end > now or phrase.hour is not None else end_of(phrase, now)


def end_of(phrase: TimePhrase, now: datetime) -> datetime:
    """For "all this week" or "for two hours", where the phrase names the stretch."""
    if phrase.span or phrase.hour is not None:
        ahead = replace(phrase, sense=Sense.AHEAD)
        return instant(ahead, now, _IN_CHAT) if phrase.span else end_at(phrase, now)
    if run := _run_of_weekdays(phrase, now):
        return run[1] + timedelta(days=1, hours=DAY_BEGINS)
    days = days_of(phrase, now, now.date(), is_chat=True)
    day = next((one for one in days if one >= now.date()), days[-1])
    midnight = datetime.combine(day, time(), now.tzinfo)
    if phrase.is_weekend or (phrase.weeks is not None and not phrase.weekdays):
        return midnight + timedelta(days=7 - day.weekday())
    if not phrase.day and (phrase.month or phrase.months is not None):
        return midnight + relativedelta(months=1, day=1)
    if phrase.part and phrase.part is not Part.EVENING:
        end = midnight + timedelta(hours=phrase.part.ends)
        if end > now:
            return end
    more_days = len(phrase.weekdays or (0,)) - 1
    return midnight + timedelta(days=1 + more_days, hours=DAY_BEGINS)


def start_of(phrase: TimePhrase, now: datetime) -> datetime:
    """For "from the 20th" or "after nine". It is in the past if the stretch has begun."""
    if phrase.names_a_time:
        return end_at(phrase, now)
    if run := _run_of_weekdays(phrase, now):
        return run[0]
    if phrase.weeks is not None and not (phrase.weekdays or phrase.is_weekend):
        phrase = replace(phrase, weekdays=(0,))
    return datetime.combine(days_of(phrase, now, now.date(), is_chat=True)[0], time(), now.tzinfo)


def _run_of_weekdays(phrase: TimePhrase, now: datetime) -> tuple[datetime, datetime] | None:
    """The midnights that begin the first and the last day of "Friday to Monday"."""
    named = set(phrase.weekdays or ())
    if phrase.said().keys() != {"weekdays"} or not 1 < len(named) < 7:
        return None
    firsts = [day for day in named if (day - 1) % 7 not in named]
    if len(firsts) > 1:
        return None
    to_last = (firsts[0] + len(named) - 1 - now.weekday()) % 7 or 7
    last = datetime.combine(now.date() + timedelta(days=to_last), time(), now.tzinfo)
    return last - timedelta(days=len(named) - 1), last


def _next_such_hour(phrase: TimePhrase, now: datetime) -> datetime:
    """Unlike a reminder, a stretch may well end at night."""
    if phrase.half or phrase.part or phrase.is_24_hour or not 1 <= (phrase.hour or 0) <= 12:
        return instant(phrase, now, _IN_CHAT)
    return min(instant(replace(phrase, half=half), now, _IN_CHAT) for half in Half)
