"""Requests for quiet, and how long each is meant for."""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from enum import auto

from heartbeat.core.clock import FOREVER, HOUR
from heartbeat.language.acts import AskForQuiet
from heartbeat.language.phrases import Phrases
from heartbeat.language.signals import Signals
from heartbeat.language.text import estimate_tokens
from heartbeat.language.times.instants import shifted
from heartbeat.language.times.periods import end_at, end_of, start_of
from heartbeat.language.times.phrase import Sense, TimePhrase
from heartbeat.language.times.scanning import Found, find_phrases
from heartbeat.language.times.values import TooLong
from heartbeat.language.words import Words

BRIEF = 12  # tokens; a longer message that mentions a meeting is about something else


class Quieting(Phrases):
    ASKS = auto()
    OCCUPIED = auto()
    AWAY = auto()
    LEAVING = auto()
    TALK_LATER = auto()
    FILLER = auto()
    IS_THE_END = auto()
    IS_THE_START = auto()
    IS_PAST = auto()
    THROUGH = auto()


def find_quiet(words: Words, now: datetime, wants_to_be_alone: bool) -> AskForQuiet | None:
    folded = words.folded
    is_occupied, is_away = Quieting.OCCUPIED.find(folded), Quieting.AWAY.find(folded)
    asks = wants_to_be_alone or Quieting.ASKS.find(folded)
    if not (asks or is_occupied or is_away or Quieting.TALK_LATER.find(folded)):
        return None
    times = find_phrases(folded)
    with suppress(ValueError):
        if (asks or is_occupied or is_away) and (planned := _planned(words, times, now)):
            return planned
    until = _end(words, times, now, is_asked=bool(asks))
    if until is None and asks and Signals.FOR_GOOD.find(folded):
        return AskForQuiet(until=FOREVER)
    if until is None and is_occupied and (asks or estimate_tokens(folded) <= BRIEF):
        until = now.timestamp() + HOUR
    if until is None and not asks:
        return None
    is_busy = bool(until and (is_occupied or is_away or not wants_to_be_alone))
    return AskForQuiet(until=until, is_busy=is_busy and until != FOREVER)


def _planned(words: Words, times: list[Found], now: datetime) -> AskForQuiet | None:
    """Quiet whose start is named too: "from 2 to 4", "after 9 tonight", "away next week"."""
    times = [one for one in times if not one.error]
    if not times or Quieting.TALK_LATER.find(words.folded):
        return None
    first, phrase = times[0], times[0].phrases[0]
    clause = words.text(words.clause_at(first.start))
    is_away = Quieting.AWAY.find(clause) or Quieting.LEAVING.find(clause)
    if times[1:] and Quieting.THROUGH.find(words.folded[first.end : times[1].start + 1]):
        start = start_of(phrase, now)
        last = times[1].phrases[0]
        ends = end_at if last.names_a_time else end_of  # "Friday to Sunday" includes Sunday.
        end = ends(last, start if phrase.names_a_day else now)
        if not phrase.names_a_day:  # It may have begun already.
            start = end_at(phrase, end - timedelta(hours=12 if phrase.half is None else 24))
    elif len(phrase.weekdays or ()) > 1 and not phrase.recurs:  # "From Tuesday to Saturday."
        start, end = start_of(phrase, now), end_of(phrase, now)
    elif Quieting.IS_THE_END.find(around := _around(words, first)):
        return None
    elif Quieting.IS_THE_START.find(around) and not phrase.span:
        start = start_of(phrase, now)
        end = end_of(TimePhrase(days=0), start)
    elif is_away and phrase.names_a_day:
        start = start_of(replace(phrase, span=None, sense=None), now)
        end = _back_at(words, times, start, now)
    else:
        return None
    starts_at = start.timestamp() if now < start < end else None
    return (
        AskForQuiet(until=end.timestamp(), starts_at=starts_at, is_busy=True) if end > now else None
    )


def _back_at(words: Words, times: list[Found], start: datetime, now: datetime) -> datetime:
    """From a time away, whose first time is its start."""
    if named := [one for one in times[1:] if Quieting.IS_THE_END.find(_around(words, one))]:
        return end_at(named[-1].phrases[0], now)
    phrase = times[0].phrases[0]
    return shifted(start, phrase.span) if phrase.span else end_of(phrase, now)


def _end(words: Words, times: list[Found], now: datetime, is_asked: bool) -> float | None:
    """A time that is put as the end counts first. Another may be the reason: "3 days of this"."""
    named: list[float] = []
    lasting: list[float] = []
    for found in times:
        clause, phrase = words.text(words.clause_at(found.start)), found.phrases[0]
        around = _around(words, found)
        is_end = Quieting.IS_THE_END.find(around) or phrase.sense is Sense.AHEAD
        is_asking = Signals.LEAVE_ALONE.find(clause) or Quieting.ASKS.find(clause)
        is_excuse = Quieting.OCCUPIED.find(clause) or Quieting.AWAY.find(clause)
        if isinstance(found.error, TooLong) and is_asking:
            return FOREVER
        if found.error or phrase.sense is Sense.BACK or Quieting.IS_PAST.find(around):
            continue
        rest = Quieting.FILLER.without(
            clause.replace(words.folded[found.start : found.end], ""), ""
        )
        is_the_length = is_asked and (is_excuse or not rest.strip() or _is_going_on(phrase))
        with suppress(ValueError):
            talks_later = Quieting.TALK_LATER.find(clause) and not found.is_weak
            if talks_later or (is_end and (is_asked or is_excuse)):
                named.append(end_at(phrase, now).timestamp())
            elif phrase.hour is not None and (found.is_weak or not is_asking):
                continue  # "I have a meeting at 3" does not say when it ends.
            elif is_asking or is_the_length or (is_excuse and phrase.span):
                lasting.append(end_of(phrase, now).timestamp())
    return max((end for end in named or lasting if end > now.timestamp()), default=None)


def _is_going_on(phrase: TimePhrase) -> bool:
    """As "this week" or "for two hours" is, in whichever clause it stands."""
    return phrase.sense is Sense.LASTING or (phrase.weeks == 0 and not phrase.weekdays)


def _around(words: Words, found: Found) -> str:
    """With § for the time. Its own first word and last character stay, since they may mark it."""
    text = words.folded
    before, after = text[max(0, found.start - 16) : found.start], text[found.end : found.end + 6]
    opening = next((one for one in ("到", "从", "from ") if text.startswith(one, found.start)), "")
    return f"{before}{opening}§{text[found.end - 1]}{after}"
