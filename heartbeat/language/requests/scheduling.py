"""Working out the times of a reminder that was asked for."""

from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from heartbeat.language.acts import Gap, Remind, Unclear
from heartbeat.language.times.instants import Outlook, instant
from heartbeat.language.times.phrase import Part, TimePhrase, WhichHalf
from heartbeat.language.times.recurring import TooOften, first_occurrence, recurrence_of
from heartbeat.language.times.scanning import merged
from heartbeat.language.words import Stretch

_DAY_FIELDS = ("days", "weeks", "months", "weekdays", "day", "month", "year")


class Request(NamedTuple):
    """A reminder as it was asked for, before its time is worked out."""

    where: Stretch
    title: str
    phrases: tuple[TimePhrase, ...]
    cue: Part | None


def acts_for(
    request: Request, now: datetime, answer: TimePhrase | None = None
) -> list[Remind] | Unclear:
    """`answer` is what they said when they were asked for the time."""
    phrases = request.phrases
    if answer:
        phrases = tuple(with_answer(one, answer) for one in phrases) or (answer,)
    outlook, acts = Outlook(is_chat=True, cue=request.cue), []
    try:
        for phrase in (day for one in phrases for day in _day_by_day(one)):
            every = str(recurrence_of(phrase)) if phrase.recurs else ""
            at = (first_occurrence if every else instant)(phrase, now, outlook)
            if at <= now:
                is_today = at.date() == now.date() and not phrase.names_a_time
                return Unclear(gap=Gap.NO_TIME if is_today else Gap.PAST, title=request.title)
            acts.append(Remind(title=request.title, at=at.timestamp(), every=every))
    except ValueError as error:
        gaps = {WhichHalf: Gap.WHICH_HALF, TooOften: Gap.TOO_OFTEN}
        return Unclear(gap=gaps.get(type(error), Gap.NO_TIME), title=request.title)
    return acts or Unclear(gap=Gap.NO_TIME, title=request.title)


def with_answer(asked: TimePhrase, answer: TimePhrase) -> TimePhrase:
    """Where the two disagree, the answer holds, on the day that was first named."""
    if whole := merged(asked, answer):
        return whole
    return answer if answer.names_a_day else merged(day_of(asked), answer) or answer


def day_of(phrase: TimePhrase) -> TimePhrase:
    return TimePhrase(**{name: getattr(phrase, name) for name in _DAY_FIELDS})


def _day_by_day(phrase: TimePhrase) -> list[TimePhrase]:
    if phrase.recurs or len(phrase.weekdays or ()) < 2:
        return [phrase]
    if len(phrase.weekdays or ()) >= 3 and phrase.weeks is None:  # So many days are a routine.
        return [replace(phrase, repeats=True)]
    return [replace(phrase, weekdays=(day,)) for day in phrase.weekdays or ()]
