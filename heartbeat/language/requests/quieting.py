"""Requests for quiet, and how long each is meant for."""

from contextlib import suppress
from datetime import datetime
from enum import auto

from heartbeat.core.clock import FOREVER, HOUR
from heartbeat.language.acts import AskForQuiet
from heartbeat.language.phrases import Phrases
from heartbeat.language.signals import Signals
from heartbeat.language.text import estimate_tokens
from heartbeat.language.times.periods import end_at, end_of
from heartbeat.language.times.phrase import Sense, TimePhrase
from heartbeat.language.times.scanning import Found, find_phrases
from heartbeat.language.times.values import TooLong
from heartbeat.language.words import Words

BRIEF = 12  # tokens; a longer message that mentions a meeting is about something else


class Quieting(Phrases):
    ASKS = auto()
    OCCUPIED = auto()
    AWAY = auto()
    TALK_LATER = auto()
    FILLER = auto()
    IS_THE_END = auto()
    IS_THE_START = auto()


def find_quiet(words: Words, now: datetime, wants_to_be_alone: bool) -> AskForQuiet | None:
    folded = words.folded
    is_occupied, is_away = Quieting.OCCUPIED.find(folded), Quieting.AWAY.find(folded)
    asks = wants_to_be_alone or Quieting.ASKS.find(folded)
    if not (asks or is_occupied or is_away or Quieting.TALK_LATER.find(folded)):
        return None
    until = _end(words, now, is_asked=bool(asks))
    if until is None and asks and Signals.FOR_GOOD.find(folded):
        return AskForQuiet(until=FOREVER)
    if until is None and is_occupied and (asks or estimate_tokens(folded) <= BRIEF):
        until = now.timestamp() + HOUR
    if until is None and not asks:
        return None
    is_busy = bool(until and (is_occupied or is_away or not wants_to_be_alone))
    return AskForQuiet(until=until, is_busy=is_busy and until != FOREVER)


def _end(words: Words, now: datetime, is_asked: bool) -> float | None:
    """A time that is put as the end counts first. Another may be the reason: "3 days of this"."""
    named: list[float] = []
    lasting: list[float] = []
    for found in find_phrases(words.folded):
        clause, phrase = words.text(words.clause_at(found.start)), found.phrases[0]
        around = _around(words, found)
        is_end = Quieting.IS_THE_END.find(around) or phrase.sense is Sense.AHEAD
        is_asking = Signals.LEAVE_ALONE.find(clause) or Quieting.ASKS.find(clause)
        is_excuse = Quieting.OCCUPIED.find(clause) or Quieting.AWAY.find(clause)
        talks_later = Quieting.TALK_LATER.find(clause)
        rest = clause.replace(words.folded[found.start : found.end], "")
        stands_alone = not Quieting.FILLER.without(rest, "").strip()
        if isinstance(found.error, TooLong) and is_asking:
            return FOREVER
        if found.error or phrase.sense is Sense.BACK or Quieting.IS_THE_START.find(around):
            continue
        with suppress(ValueError):
            if (is_end and (is_asked or is_excuse)) or (talks_later and not found.is_weak):
                named.append(end_at(phrase, now).timestamp())
            elif phrase.hour is not None and not is_asking:
                continue  # "I have a meeting at 3" does not say when it ends.
            elif is_asking or (is_asked and (is_excuse or stands_alone or _is_going_on(phrase))):
                lasting += (
                    [] if found.is_weak and phrase.hour else [end_of(phrase, now).timestamp()]
                )
            elif is_excuse and (phrase.sense is Sense.LASTING or Quieting.AWAY.find(clause)):
                is_now = phrase.span or not (
                    phrase.days or phrase.weeks or phrase.day or phrase.weekdays
                )
                lasting += [end_of(phrase, now).timestamp()] if is_now else []
    return max((end for end in named or lasting if end > now.timestamp()), default=None)


def _is_going_on(phrase: TimePhrase) -> bool:
    """As "this week" or "for two hours" is, in whichever clause it stands."""
    return phrase.sense is Sense.LASTING or (phrase.weeks == 0 and not phrase.weekdays)


def _around(words: Words, found: Found) -> str:
    """With § for the time, whose own leading and closing words stay."""
    text = words.folded
    before, after = text[max(0, found.start - 16) : found.start], text[found.end : found.end + 6]
    return f"{before}{'到' * text.startswith('到', found.start)}§{text[found.end - 1]}{after}"
