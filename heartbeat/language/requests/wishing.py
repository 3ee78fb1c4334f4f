"""Standing wishes: at which hours, how often, on which topics, and what to keep in mind."""

import re
from enum import auto

from heartbeat.language.acts import (
    Act,
    Closed,
    Direction,
    Forget,
    Mute,
    Remember,
    SetHours,
    SetPace,
    Unmute,
)
from heartbeat.language.phrases import Phrases, captured
from heartbeat.language.times.phrase import Half, Part, TimePhrase
from heartbeat.language.times.scanning import Found, find_phrases, read_range
from heartbeat.language.words import Words

WHOLE_DAY = 24 * 60
NEXT_DAWN = 30 * 60


class Wishing(Phrases):
    MAY_WISH = auto()
    ANOTHERS = auto()
    NO_CONTACT = auto()
    ONLY = auto()
    STANDING = auto()
    AT_WORK = auto()
    SPARED = auto()
    BEFORE = auto()
    AFTER = auto()
    LESS = auto()
    MORE = auto()
    MUTE = auto()
    MUTE_IF_KNOWN = auto()
    UNMUTE = auto()
    AROUND_TOPIC = auto()
    LAST_TOPIC = auto()
    NO_TOPIC = auto()
    REMEMBER = auto()
    NO_FACT = auto()
    FORGET = auto()
    FORGET_IF_KNOWN = auto()
    ALL_OF_IT = auto()


def find_wish(words: Words) -> Act | None:
    if not Wishing.MAY_WISH.find(words.folded):
        return None
    if memory := _memory(words):
        return memory
    if Wishing.ANOTHERS.find(words.folded):
        return None
    return _hours(words.folded) or _pace(words.folded) or _topic(words)


def hours_outside(folded_time: str) -> SetHours | None:
    """For a phrase that is known to name hours in which to keep quiet."""
    return _hours(f"never text me {folded_time}")


def _memory(words: Words) -> Act | None:
    if asked := Wishing.FORGET.find(words.folded):
        text = _name_in(words, asked)
        is_for_all = bool(Wishing.ALL_OF_IT.find(asked[0]))
        is_unnamed = Wishing.LAST_TOPIC.find(captured(asked))
        return Forget(text="" if is_unnamed else text, is_for_all=is_for_all)
    if asked := Wishing.FORGET_IF_KNOWN.find(words.folded):
        return Forget(text=_name_in(words, asked), is_plain=False)
    asked = Wishing.REMEMBER.find(words.folded)
    if not asked:
        return None
    is_polite = re.search(r"\b(?:can|could) you (?:\w+ )?(?:remember|keep|note)", asked[0])
    if Wishing.NO_FACT.find(captured(asked).rstrip("?") if is_polite else captured(asked)):
        return None
    return Remember(text=words.as_typed(*asked.span(asked.lastindex or 0)).rstrip("?？"))


def _pace(folded: str) -> SetPace | None:
    rules = {Wishing.LESS: Direction.LESS, Wishing.MORE: Direction.MORE}
    return next((SetPace(direction=way) for rule, way in rules.items() if rule.find(folded)), None)


def _topic(words: Words) -> Act | None:
    for rule in (Wishing.UNMUTE, Wishing.MUTE, Wishing.MUTE_IF_KNOWN):
        asked = rule.find(words.folded)
        if not asked or Wishing.NO_TOPIC.find(captured(asked)):
            continue
        name = "" if Wishing.LAST_TOPIC.find(captured(asked)) else _name_in(words, asked)
        if not name and (disliked := Wishing.MUTE_IF_KNOWN.find(words.folded)):
            # In "not into football, stop sending me that stuff", that stuff is football.
            name = "" if Wishing.LAST_TOPIC.find(captured(disliked)) else _name_in(words, disliked)
        if rule is Wishing.UNMUTE:
            return Unmute(topic=name) if name else None
        if name or rule is Wishing.MUTE:
            return Mute(topic=name, is_plain=rule is Wishing.MUTE)
    return None


def _name_in(words: Words, asked: re.Match[str]) -> str:
    """The pattern's group as it was typed, without the likes of "the" and "stuff"."""
    start, end = asked.span(asked.lastindex or 0)
    while start < end and (filler := Wishing.AROUND_TOPIC.find(words.folded[start:end])):
        start, end = (
            (start, start + filler.start()) if filler.start() else (start + filler.end(), end)
        )
    return words.as_typed(start, end)


def _hours(folded: str) -> SetHours | None:
    only = bool(Wishing.ONLY.find(folded))
    if not only and not Wishing.NO_CONTACT.find(folded):
        return None
    times = [one for one in find_phrases(folded) if not one.error]
    phrases = [phrase for one in times for phrase in one.phrases]
    if any(one.days is not None or one.weeks is not None or one.day or one.span for one in phrases):
        return None  # It is about one day, and asks for quiet.
    timed = [one for one in times if one.phrases[0].names_a_time]
    if Wishing.AT_WORK.find(folded) and not only:
        return SetHours(at_work=True, spared=_spared(folded, timed) if timed else None)
    is_standing = only or Wishing.STANDING.find(folded) or any(one.recurs for one in phrases)
    named = {day for one in phrases for day in one.weekdays or ((5, 6) if one.is_weekend else ())}
    days = tuple(sorted(named)) or tuple(range(7))
    closed = _between(folded, timed, only) or [
        bound for one in timed for bound in _bounds(folded, one, only)
    ]
    if not timed and named:
        days = tuple(day for day in range(7) if (day in named) != only)
        closed = [Closed("days")]
    # "Not after nine" can only be meant for every day.
    if not closed or not (is_standing or any(one.name == "after" for one in closed)):
        return None
    return SetHours(
        closed=tuple(one._replace(name=f"{one.name} {days}", weekdays=days) for one in closed)
    )


def _spared(folded: str, timed: list[Found]) -> Closed | None:
    """As in "not at work, but lunchtime is fine"."""
    if not Wishing.SPARED.find(f"{folded[: timed[0].start]}§{folded[timed[-1].end :]}"):
        return None
    if between := _between(folded, timed, only=False):
        return between[0]
    if not (part := timed[0].phrases[0].part):
        return None
    start = part.usual if part is Part.NOON else part.begins
    return Closed(part.name, start=start * 60, end=part.ends * 60)


def _between(folded: str, timed: list[Found], only: bool) -> list[Closed]:
    ends = timed and read_range(folded[timed[0].start : timed[-1].end])
    if timed and len(timed[0].phrases) == 2:
        ends = (timed[0].phrases[0], timed[0].phrases[1])
    if not ends:
        return []
    start = _minute(ends[0], is_late=False)
    end = _minute(ends[1], is_late=False)
    end = end if end > start or ends[1].half or ends[1].part else _minute(ends[1], is_late=True)
    end += WHOLE_DAY if end <= start else 0
    if only:
        return [
            Closed("before", start=max(0, end - WHOLE_DAY), end=start),
            Closed("after", start=end),
        ]
    return [Closed("between", start=start, end=end)]


def _bounds(folded: str, found: Found, only: bool) -> list[Closed]:
    phrase = found.phrases[0]
    around = f"{folded[max(0, found.start - 16) : found.start]}§{folded[found.end - 1 :][:4]}"
    is_before, is_after = Wishing.BEFORE.find(around), Wishing.AFTER.find(around)
    if not (is_before or is_after):
        if not phrase.part or phrase.hour is not None:
            return []
        start, end = phrase.part.begins * 60, phrase.part.ends * 60
        outside = [Closed("before", end=start), Closed("after", start=end, end=NEXT_DAWN)]
        return outside if only else [Closed(phrase.part.name, start=start, end=end)]
    if bool(is_before) != only:
        return [Closed("before", end=_minute(phrase, is_late=False))]
    start = _minute(phrase, is_late=True)
    return [Closed("after", start=start, end=NEXT_DAWN)]


def _minute(phrase: TimePhrase, is_late: bool) -> int:
    """An hour that may be either half is the evening's if it `is_late`, and else the daytime's."""
    if phrase.hour is None:
        return (phrase.usual_hour or (phrase.part or Part.MORNING).usual) * 60
    hour = phrase.hour
    if hour == 12 and (phrase.half is Half.AM or phrase.part is Part.EVENING):
        hour = 24
    elif hour < 12 and not phrase.is_24_hour:
        if phrase.half or phrase.part:
            is_pm = phrase.half is Half.PM or phrase.part in (Part.AFTERNOON, Part.EVENING)
            is_pm = is_pm or (phrase.part is Part.NOON and hour < 10)
        else:
            is_pm = is_late or hour <= 5
        hour += 12 if is_pm else 24 if is_late and hour < 6 else 0
    return hour * 60 + (phrase.minute or 0)
