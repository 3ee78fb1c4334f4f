"""Phrases that recur."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import lru_cache

from heartbeat.core.clock import DAY, HOUR, MINUTE
from heartbeat.core.parsing import parse_duration, parse_weekdays
from heartbeat.core.tuples import NamedTuple
from heartbeat.language.text import fold
from heartbeat.language.times.instants import Outlook, instant, shifted
from heartbeat.language.times.phrase import Span, TimePhrase
from heartbeat.language.times.scanning import LONGEST_PHRASE, read_phrase

SHORTEST = 10 * MINUTE
DAILY, WEEKLY, MONTHLY, YEARLY = Span(days=1), Span(days=7), Span(months=1), Span(months=12)
_NAMES = {DAILY: "daily", WEEKLY: "weekly", MONTHLY: "monthly", YEARLY: "yearly"}
_DAY_NAMES = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_FREQUENCIES = {"hourly": Span(seconds=HOUR)} | {name: span for span, name in _NAMES.items()}
_RRULE = (
    rf"(?:rrule:)?freq=({'|'.join(_FREQUENCIES)})(?:;interval=([1-9]\d{{0,2}}))?"
    r"(?:;byday=((?:(?:mo|tu|we|th|fr|sa|su),?)+))?"
)
_ORDINALS = {1: "first", 2: "second", 3: "third", 4: "fourth", -1: "last"}


class TooOften(ValueError):
    pass


class Recurrence(NamedTuple):
    """What it leaves open is taken from the first occurrence."""

    every: Span
    weekdays: tuple[int, ...] = ()
    nth: int | None = None
    day: int | None = None

    def __str__(self) -> str:
        """In words that read back as the same."""
        names = ",".join(_DAY_NAMES[day] for day in self.weekdays)
        if self.nth:
            return f"{_interval(self.every)} on the {_ORDINALS[self.nth]} {names}"
        if names:
            return names if self.every == WEEKLY else f"{_interval(self.every)} on {names}"
        if self.day and not 1 <= self.day <= 28:  # The first occurrence may be in a short month.
            return f"{_interval(self.every)} on {'last day' if self.day < 0 else f'day {self.day}'}"
        return _interval(self.every)


@lru_cache(64)
def read_recurring(text: str) -> TimePhrase:
    """For `--every`, where the word "every" may be left out, and a simple RRULE will do."""
    if len(text) > LONGEST_PHRASE:
        raise ValueError(f"a recurrence takes at most {LONGEST_PHRASE} characters")
    if rule := re.fullmatch(_RRULE, fold(text)):
        codes = [name[:2] for name in _DAY_NAMES]
        weekdays = tuple(
            sorted({codes.index(code) for code in re.findall("[a-z]+", rule[3] or "")})
        )
        every = Span(*(length * int(rule[2] or 1) for length in _FREQUENCIES[rule[1]]))  # type: ignore[arg-type]
        return TimePhrase(every=every, weekdays=weekdays or None)
    for words in (text, f"every {text}", f"每{text}"):
        try:
            phrase = read_phrase(words)
        except ValueError:
            continue
        if phrase.span:
            continue
        if phrase.recurs:
            return phrase
        if (phrase.weekdays or phrase.is_weekend) and phrase.weeks is None:
            return replace(phrase, repeats=True)
    if (bare := re.sub("^(?:every |每个?)", "", fold(text))) != fold(text):
        return read_recurring(bare)
    if years := re.fullmatch(r"([1-9]\d) ?(?:y|years?|年)", bare):  # longer than any other span
        return TimePhrase(every=Span(months=12 * int(years[1])))
    # The forms of the settings will do too.
    with suppress(ValueError):
        return TimePhrase(every=Span(seconds=parse_duration(bare)))
    with suppress(ValueError):
        return TimePhrase(weekdays=tuple(sorted(set(parse_weekdays(bare)))), repeats=True)
    examples = 'daily, friday, "mon,thu", 8h or monthly'
    raise ValueError(f'"{fold(text)}" is not a recurrence; write it like {examples}')


def recurrence_of(phrase: TimePhrase) -> Recurrence:
    weekdays = tuple(sorted({*(phrase.weekdays or ()), *((5, 6) if phrase.is_weekend else ())}))
    if phrase.but_weekdays:
        weekdays = tuple(day for day in weekdays or range(7) if day not in phrase.but_weekdays)
        if not weekdays or (phrase.every and phrase.every.months):
            raise ValueError("those weekdays cannot be left out")
    if phrase.month:
        natural = YEARLY
    elif phrase.day or phrase.nth:
        natural = MONTHLY
    else:
        natural = WEEKLY if weekdays else DAILY
    every = phrase.every or natural
    if every == DAILY and weekdays:  # every day from Monday to Friday
        every = WEEKLY
    if every.roughly < SHORTEST:
        raise TooOften("that is too often; a reminder recurs every 10 minutes at most")
    if every.seconds or (every.months and every.days):
        if weekdays:
            raise ValueError("an interval of hours or minutes cannot go with weekdays")
        days, rest = divmod(every.roughly, DAY)  # Whole days keep their time on the wall clock.
        return Recurrence(Span(seconds=every.roughly) if rest else Span(days=int(days)))
    if not -1 <= (phrase.day or 1) <= 31 or phrase.day == 0:
        raise ValueError("no month has that day")
    if every.months:
        return Recurrence(every, weekdays if phrase.nth else (), phrase.nth, phrase.day)
    return Recurrence(every, weekdays if every.days % 7 == 0 else ())


def first_occurrence(phrase: TimePhrase, now: datetime, outlook: Outlook) -> datetime:
    recurrence = recurrence_of(phrase)
    every = recurrence.every
    if phrase.but_weekdays:
        phrase = replace(phrase, weekdays=recurrence.weekdays, but_weekdays=None, is_weekend=None)
    if phrase.names_a_day or phrase.names_a_time or phrase.span:
        return instant(phrase, now, outlook)
    if every == DAILY:
        return instant(replace(phrase, hour=outlook.usual_hour, is_24_hour=True), now, outlook)
    return shifted(now.replace(second=0, microsecond=0), every)


def _interval(every: Span) -> str:
    if every in _NAMES:
        return _NAMES[every]
    if every.seconds:
        hours, rest = divmod(every.seconds, HOUR)
        return f"{every.seconds / MINUTE:.10g}m" if rest else f"{hours:.0f}h"
    if every.months:
        return f"{every.months} months"
    return f"{every.days} days" if every.days % 7 else f"{every.days // 7} weeks"
