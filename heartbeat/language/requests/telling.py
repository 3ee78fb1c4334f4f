"""Events in the user's life that a friend would ask about afterwards."""

from dataclasses import replace
from datetime import datetime, timedelta
from enum import auto

from heartbeat.core.values import EventSort
from heartbeat.language.acts import TellOfEvent
from heartbeat.language.phrases import Phrases, captured
from heartbeat.language.text import fold, has_chinese
from heartbeat.language.times.instants import Outlook, instant, shifted
from heartbeat.language.times.phrase import Sense, TimePhrase, WhichHalf
from heartbeat.language.times.scanning import Found, find_phrases, merged, read_range
from heartbeat.language.words import Stretch, Words

FURTHEST = timedelta(days=60)
LONGEST_TITLE = 60
EVENING = 19


class Telling(Phrases):
    HEALTH = auto()
    OCCASION = auto()
    TRIP = auto()
    MOVE = auto()
    START = auto()
    STAKES = auto()
    UNSURE = auto()
    OVER = auto()
    A_STRANGERS = auto()
    CLOSE_PERSON = auto()
    BEFORE_NOUN = auto()
    DESTINATION = auto()
    NOT_A_NOUN = auto()
    CALLED_OFF = auto()
    MOVED = auto()
    STILL_STANDS = auto()
    SOMETHING_ELSE = auto()
    HOW_IT_WENT = auto()
    ANOTHER = auto()
    AT_NIGHT = auto()
    ASKS_HOW_IT_WENT = auto()
    PASTIME = auto()
    MATTER = auto()
    BEFORE_TITLE = auto()
    AFTER_TITLE = auto()


_SORTS = {
    Telling.HEALTH: EventSort.HEALTH,
    Telling.START: EventSort.START,
    Telling.MOVE: EventSort.MOVE,
    Telling.OCCASION: EventSort.OCCASION,
    Telling.TRIP: EventSort.TRIP,
}


def find_event(words: Words, now: datetime) -> TellOfEvent | None:
    for rule, sort in _SORTS.items():
        for noun in rule.matches(words.folded)[:3]:
            if event := _event(words, Stretch(*noun.span()), now):
                return event.replace(sort=sort)
    if Telling.STAKES.find(words.folded):
        dated = next((one for one in find_phrases(words.folded) if dates(one)), None)
        event = dated and _event(words, Stretch(dated.start, dated.start), now)
        return (
            event if event and event.title and not Telling.STAKES.find(fold(event.title)) else None
        )
    return None


def is_doubtful(folded: str) -> bool:
    """A maybe, a routine, a question, something past or a stranger's news."""
    return any(rule.find(folded) for rule in (Telling.UNSURE, Telling.OVER, Telling.A_STRANGERS))


def placed(phrase: TimePhrase, now: datetime) -> tuple[datetime, bool] | None:
    """Its time and whether the hour was told, or None if it is not in the next 60 days."""
    try:
        at, has_time = _placed(phrase, now)
    except ValueError:
        return None
    is_to_come = at > now or (not has_time and at.date() == now.date())
    return (at, has_time) if is_to_come and at - now <= FURTHEST else None


def _placed(phrase: TimePhrase, now: datetime) -> tuple[datetime, bool]:
    outlook = Outlook(is_chat=True, usual_hour=EVENING)
    try:
        at = instant(phrase, now, outlook)
    except WhichHalf:
        at = instant(merged(phrase, TimePhrase(is_24_hour=True)) or phrase, now, outlook)
        return at, False
    return at, phrase.hour is not None or bool(phrase.span and phrase.span.seconds)


def _event(words: Words, noun: Stretch, now: datetime) -> TellOfEvent | None:
    sentence, clause = words.sentence_at(noun.start), words.clause_at(noun.start)
    told = words.folded[clause.start : clause.end + 1]
    if is_doubtful(told):
        return None
    times = [one for one in find_phrases(words.folded) if sentence.holds(one.start) and dates(one)]
    # "On holiday until Friday" is going on already.
    times = [one for one in times if not words.folded[: one.start].endswith(("until ", "till "))]
    own = [one for one in times if clause.holds(one.start)]
    # "My interview got confirmed, it's on Friday": a clause that is little more than a time.
    own = own or [one for one in times if _fills_its_clause(words, one)][:1]
    if not own:
        return None
    phrase = own[0].phrases[0]
    if phrase.sense is Sense.LASTING:  # "On Saturday for a week" begins on Saturday.
        phrase = replace(phrase, span=None, sense=None)
    for other in own[1:]:
        phrase = merged(phrase, other.phrases[0]) or phrase
    if phrase.recurs or not (when := placed(phrase, now)):
        return None
    (at, has_time), person = when, Telling.CLOSE_PERSON.find(words.folded[clause.start : noun.end])
    return TellOfEvent(
        title=_title(words, clause, own)[:LONGEST_TITLE],
        at=at.timestamp(),
        has_time=has_time,
        noun=words.as_typed(*noun),
        whose=captured(person) if person else "",
        ends_at=_end(words, clause, at) if has_time else None,
    )


def dates(found: Found) -> bool:
    phrase = found.phrases[0]
    is_a_length = phrase.span and phrase.sense is not Sense.AHEAD and not phrase.names_a_day
    return not (found.is_weak or found.error or is_a_length)


def _fills_its_clause(words: Words, found: Found) -> bool:
    clause = words.clause_at(found.start)
    if words.folded.endswith(("了", "了一"), 0, found.start):  # 哭了一晚上 tells how long.
        return False
    room = 4 if has_chinese(words.text(clause)) else 12
    return (clause.end - clause.start) - (found.end - found.start) <= room


def _end(words: Words, clause: Stretch, start: datetime) -> float | None:
    found = find_phrases(words.text(clause))
    for phrase in (one.phrases[0] for one in found):
        if phrase.span and phrase.span.seconds and phrase.sense is Sense.LASTING:
            return shifted(start, phrase.span).timestamp()
    if len(found) > 1 and (ends := read_range(words.text(clause)[found[0].start : found[-1].end])):
        end = placed(ends[1], start)
        return end[0].timestamp() if end and end[0].date() == start.date() else None
    return None


def _title(words: Words, clause: Stretch, times: list[Found]) -> str:
    edges = [clause.start]
    for found in times:
        edges += [found.start, found.end] if clause.holds(found.start) else []
    edges.append(clause.end)
    pieces: list[str] = []
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        text = words.folded[start:end]
        closing = Telling.AFTER_TITLE.find(text)
        opening = Telling.BEFORE_TITLE.find(text)
        first = start + (opening.end() if opening else 0)
        pieces.append(words.as_typed(first, start + closing.start() if closing else end))
    return ("" if has_chinese(words.text(clause)) else " ").join(filter(None, pieces))
