"""What later words say of an event: that it is over, called off or moved."""

from dataclasses import replace
from datetime import datetime

from heartbeat.core.tuples import NamedTuple
from heartbeat.language.requests.telling import Telling, dates, placed
from heartbeat.language.similarity import topic_words
from heartbeat.language.times.scanning import find_phrases
from heartbeat.language.words import Words


class Sequel(NamedTuple):
    """With no new time, there is nothing left to ask about."""

    at: datetime | None = None
    has_time: bool = False


class Told(NamedTuple):
    """An event, as far as words can be about it."""

    name: str
    at: datetime
    has_time: bool
    is_in_mind: bool  # it is the only one that words which name nothing could mean


def names(words: str, name: str) -> bool:
    return bool(topic_words(words) & topic_words(name))


def sequel_to(event: Told, words: Words, now: datetime) -> Sequel | None:
    """When in doubt it is dropped: missing one is better than pestering."""
    folded, is_named = words.folded, names(words.folded, event.name)
    if not is_named and not event.is_in_mind:
        return None
    may_have_begun = now >= event.at if event.has_time else now.date() >= event.at.date()
    # "The fitting was moved" names something else, and "it was moved" does not.
    could_be_it = is_named or not Telling.SOMETHING_ELSE.find(folded)
    if could_be_it and not Telling.STILL_STANDS.find(folded):
        if Telling.MOVED.find(folded) and (moved := _new_time(event, folded, now)):
            return moved
        if Telling.CALLED_OFF.find(folded) or (is_named and Telling.MOVED.find(folded)):
            return Sequel()
    is_over = is_named and now >= event.at
    return Sequel() if is_over or (may_have_begun and Telling.HOW_IT_WENT.find(folded)) else None


def _new_time(event: Told, folded: str, now: datetime) -> Sequel | None:
    """The last one named, as in "not Thursday but Friday". What it leaves out stays as it was."""
    if not (found := [one for one in find_phrases(folded) if dates(one)]):
        return None
    phrase, old = found[-1].phrases[0], event.at
    if not phrase.names_a_day and not phrase.span:
        phrase = replace(phrase, year=old.year, month=old.month, day=old.day)
    when = placed(phrase, now)
    return Sequel(*when) if when else None
