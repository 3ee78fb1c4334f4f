"""Working out the times of a reminder that was asked for."""

from dataclasses import replace
from datetime import datetime

from heartbeat.core.clock import MINUTE
from heartbeat.core.tuples import NamedTuple
from heartbeat.language.acts import Gap, Remind, Unclear
from heartbeat.language.times.instants import Outlook, instant, shifted
from heartbeat.language.times.periods import end_of
from heartbeat.language.times.phrase import Part, Sense, Span, TimePhrase, WhichHalf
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
    until: TimePhrase | None = None  # the last day of a series


def acts_for(
    request: Request, now: datetime, answer: TimePhrase | None = None
) -> list[Remind] | Unclear:
    """`answer` is what they said when they were asked for the time."""
    phrases, acts = request.phrases, []
    if answer:
        phrases = tuple(with_answer(one, answer) for one in phrases) or (answer,)
    if phrases and phrases[0].said().keys() == {"lead"}:
        return Unclear(gap=Gap.NO_TIME, title=request.title, lead=phrases[0].lead)
    outlook = Outlook(is_chat=True, cue=request.cue)
    try:
        for phrase in (day for one in phrases for day in _day_by_day(one)):
            if phrase.recurs:
                acts.append(_series(request, phrase, now, outlook))
            elif (at := instant(phrase, now, outlook)) > now:
                acts.append(Remind(title=request.title, at=at.timestamp()))
            else:
                is_today = at.date() == now.date() and not phrase.names_a_time
                return Unclear(gap=Gap.NO_TIME if is_today else Gap.PAST, title=request.title)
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


def _series(request: Request, phrase: TimePhrase, now: datetime, outlook: Outlook) -> Remind:
    length = phrase.span if phrase.sense is not Sense.AHEAD else None
    if length:
        phrase = replace(phrase, span=None, sense=None)
    first, until = first_occurrence(phrase, now, outlook), None
    if length:  # "For five days" is five times.
        until = shifted(first, length).timestamp() - MINUTE
    elif request.until:
        until = end_of(request.until, now).timestamp()
    if first <= now or (until and until <= first.timestamp()):
        raise ValueError("it would never come")
    every = str(recurrence_of(phrase))
    return Remind(title=request.title, at=first.timestamp(), every=every, until=until)


def _day_by_day(phrase: TimePhrase) -> list[TimePhrase]:
    lasts_days = phrase.sense is Sense.LASTING and phrase.span and not phrase.span.seconds
    if lasts_days and phrase.names_a_time and not (phrase.recurs or phrase.weekdays):
        return [replace(phrase, every=Span(days=1))]  # "At 8 for the next five days."
    if phrase.recurs or len(phrase.weekdays or ()) < 2:
        return [phrase]
    if len(phrase.weekdays or ()) >= 3 and phrase.weeks is None:  # So many days are a routine.
        return [replace(phrase, repeats=True)]
    return [replace(phrase, weekdays=(day,)) for day in phrase.weekdays or ()]
