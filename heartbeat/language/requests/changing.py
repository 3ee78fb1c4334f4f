"""Requests to move, finish or cancel a reminder."""

import re
from enum import auto

from heartbeat.language.acts import Cancel, Change, Done, Keep, Move
from heartbeat.language.phrases import Phrases, captured
from heartbeat.language.text import has_chinese
from heartbeat.language.times.phrase import Sense, TimePhrase
from heartbeat.language.times.scanning import Found, find_phrases
from heartbeat.language.words import Words

LONGEST = 160  # Such a request is short, and a long message is about something else.
TIME = "§"


class Changing(Phrases):
    MAY_CANCEL = auto()
    MAY_MOVE = auto()
    CANCEL_ALL = auto()
    CANCEL = auto()
    SKIP = auto()
    PAUSE = auto()
    TODAY = auto()
    THIS_WEEK = auto()
    WHILE_AWAY = auto()
    KEEP = auto()
    BARE_MINUTES = auto()
    TOMORROW = auto()
    EXCEPTION = auto()
    SNOOZE = auto()
    MOVE = auto()
    EARLIER = auto()
    LATER = auto()
    DONE = auto()
    NOT_DONE = auto()
    THE_WORD = auto()
    THE_VERB = auto()
    NO_TARGET = auto()
    ALL = auto()
    FIRST = auto()
    SECOND = auto()
    THIRD = auto()


def find_change(words: Words) -> Change | None:
    folded = words.folded.lstrip("~>; \n")  # It may follow a quotation of our message.
    if len(folded) > LONGEST:
        return None
    if Changing.KEEP.find(folded):
        return Keep()
    is_named = bool(Changing.THE_WORD.find(folded))
    if Changing.BARE_MINUTES.find(folded):
        folded = f"{folded.rstrip('.!')} minutes"
    if Changing.MAY_CANCEL.find(folded) and (cancel := _cancel(folded)):
        # "No need to remind me" may be about anything, unless it says what.
        says_what = bool(cancel.target and Changing.THE_VERB.find(folded))
        return cancel.replace(names_a_reminder=is_named or says_what)
    if Changing.MAY_MOVE.find(folded) and (move := _move(folded, is_named)):
        return move
    if not Changing.NOT_DONE.find(folded) and (told := Changing.DONE.find(folded)):
        return Done(target=_target(told), names_a_reminder=is_named)
    return None


def time_alone(words: Words) -> TimePhrase | None:
    """The words as the answer to "when?"."""
    found = find_phrases(words.folded) if len(words.folded) <= LONGEST else []
    if len(found) != 1 or found[0].error:
        return None
    rest = Changing.NO_TARGET.without(_marked(words.folded, found[0]).replace(TIME, " "), "")
    return None if any(char.isalnum() for char in rest) else found[0].phrases[0]


def _cancel(folded: str) -> Cancel | None:
    """A series must not end because they said "not today"."""
    days = (Changing.TODAY, Changing.TOMORROW)
    in_days = next((ahead for ahead, rule in enumerate(days) if rule.find(folded)), None)
    is_for_the_week = bool(Changing.THIS_WEEK.find(folded))
    is_while_away = bool(Changing.WHILE_AWAY.find(folded))
    folded = Changing.WHILE_AWAY.without(Changing.THIS_WEEK.without(folded, ""), "")
    rest = " ".join(Changing.TOMORROW.without(Changing.TODAY.without(folded, ""), "").split())
    is_for_all, skips = Changing.CANCEL_ALL.find(rest), Changing.SKIP.find(rest)
    if is_for_the_week or is_while_away or in_days is not None:  # With no end, it cannot be done.
        skips = skips or Changing.PAUSE.find(rest)
    if not (asked := is_for_all or skips or Changing.CANCEL.find(rest)):
        return None
    return Cancel(
        target=_target(asked),
        takes_every_match=bool(is_for_all),
        in_days=0 if (skips or is_for_the_week) and in_days is None else in_days,
        is_for_the_week=is_for_the_week,
        is_while_away=is_while_away,
        has_exceptions=bool(Changing.EXCEPTION.find(folded)),
    )


def _move(folded: str, is_named: bool) -> Move | None:
    """The last time in it is the new one. An earlier one may tell which reminder is meant."""
    times = [one for one in find_phrases(folded) if not one.error]
    if not times:
        asked = Changing.SNOOZE.find(folded)
        return asked and Move(target=_target(asked), names_a_reminder=is_named, is_snooze=True)
    for found in reversed(times):
        marked = _marked(folded, found).replace(TIME, _verb_within(folded, found) + TIME)
        snooze = Changing.SNOOZE.find(marked)
        if (asked := snooze or Changing.MOVE.find(marked)) and TIME in asked[0]:
            move = Move(target=_target(asked), names_a_reminder=is_named, is_snooze=bool(snooze))
            return _with_time(move.replace(and_to=found.phrases[1:]), found.phrases[0], folded)
    return None


def _verb_within(folded: str, time: Found) -> str:
    """The times in 提前半小时 and 再等十分钟 have taken in the word that asks for the change."""
    if time.phrases[0].lead and has_chinese(folded):
        return "提前"
    return "再" if folded.startswith("再", time.start) else ""


def _with_time(move: Move, phrase: TimePhrase, folded: str) -> Move:
    if phrase.lead and not (phrase.names_a_day or phrase.names_a_time):
        may_be_new = bool(Changing.THE_VERB.find(folded))
        return move.replace(by=phrase.lead, is_earlier=True, may_be_new=may_be_new)
    is_length = phrase.span and not (phrase.names_a_day or phrase.names_a_time)
    is_earlier = bool(Changing.EARLIER.find(folded))
    if is_length and (is_earlier or Changing.LATER.find(folded) or phrase.sense is not Sense.AHEAD):
        return move.replace(by=phrase.span, is_earlier=is_earlier)
    return move.replace(to=phrase)


def _marked(folded: str, time: Found) -> str:
    return f"{folded[: time.start]}{TIME}{folded[time.end :]}"


def _target(asked: re.Match[str]) -> str:
    """The words that tell which one, without "the", "that" or "reminder"."""
    return " ".join(Changing.NO_TARGET.without(captured(asked), " ").split()).strip(" ,.!?。")
