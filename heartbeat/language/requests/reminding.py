"""Requests for a reminder: where one is asked for, its time, and its title."""

import re
from enum import auto

from heartbeat.language.phrases import Phrases
from heartbeat.language.requests.scheduling import Request, day_of
from heartbeat.language.text import has_chinese
from heartbeat.language.times.phrase import Part, Sense, TimePhrase
from heartbeat.language.times.scanning import Found, find_phrases, merged
from heartbeat.language.words import Stretch, Words

LONGEST_TITLE = 300
MOST_IN_A_MESSAGE = 20
_EDGES = " ,:;-–—、!?.。"


class Reminding(Phrases):
    MAY_ASK = auto()
    ASKS = auto()
    ASKS_IF_TIMED = auto()
    WAKE = auto()
    LEAD = auto()
    LOOSE_LEAD = auto()
    REPORTED = auto()
    NO_TASK = auto()
    BEFORE_TITLE = auto()
    AFTER_TITLE = auto()
    ANOTHER_MATTER = auto()
    OWNS_BEFORE = auto()
    OWNS_AFTER = auto()
    A_STATEMENT = auto()
    MORNING_CUE = auto()
    NOON_CUE = auto()
    EVENING_CUE = auto()


_CUES = {
    Reminding.EVENING_CUE: Part.EVENING,
    Reminding.NOON_CUE: Part.NOON,
    Reminding.MORNING_CUE: Part.MORNING,
}


def find_requests(words: Words) -> list[Request]:
    if not Reminding.MAY_ASK.find(words.folded):
        return []
    rules = (Reminding.ASKS, Reminding.ASKS_IF_TIMED)
    verbs = {one.start(): (one, rule) for rule in rules[::-1] for one in rule.matches(words.folded)}
    places = sorted(verbs)[:MOST_IN_A_MESSAGE]
    times, requests = find_phrases(words.folded) if places else [], list[Request]()
    for place in reversed(places):  # Each ends where the next begins.
        verb, rule = verbs[place]
        limit = requests[0].where.start if requests else len(words.folded)
        if request := _asked(words, times, Stretch(*verb.span()), limit, rule):
            requests.insert(0, request)
    return requests


def whole_request(words: Words) -> Request:
    """For words that are known to ask for one, with or without saying "remind me"."""
    found = find_requests(words)
    if found:
        return found[0]
    body = Stretch(0, len(words.folded))
    return _request(words, find_phrases(words.folded), 0, Stretch(0, 0), body)


def cue_in(folded: str) -> Part | None:
    return next((part for rule, part in _CUES.items() if rule.find(folded)), None)


def _asked(
    words: Words, times: list[Found], verb: Stretch, limit: int, rule: Reminding
) -> Request | None:
    clause = words.clause_at(verb.start)
    lead = _without_times(words, times, Stretch(clause.start, verb.start), mark="§")
    if Reminding.REPORTED.find(words.folded[max(0, clause.start - 30) : clause.start]):
        return None
    is_order = Reminding.LEAD.find(lead + _marker(words.text(verb)))
    if not is_order and not Reminding.LOOSE_LEAD.find(lead + _marker(words.text(verb))):
        return None
    body = Stretch(verb.end, max(verb.end, min(limit, words.sentence_at(verb.end).end)))
    start = _start_of_lead(words, times, verb.start)
    if is_order:  # It may begin in the middle of a run-on sentence: "… so can you remind me".
        lead_length = len(lead) - is_order.start() - 1
        start = min(start, verb.start - lead_length) if is_order.start() else clause.start
    request = _request(words, times, start, verb, body)
    is_waking = Reminding.WAKE.find(words.text(verb))
    if rule is Reminding.ASKS_IF_TIMED and not (request.phrases and (request.title or is_waking)):
        return None
    if not request.phrases and (not is_order or Reminding.NO_TASK.find(words.text(body).strip())):
        return None
    if is_waking and not request.title:
        return request._replace(title="起床" if has_chinese(words.text(verb)) else "wake up")
    return request


def _marker(verb: str) -> str:
    """It stands for the verb at the end of its lead, and tells the rules its language."""
    return "醒" if has_chinese(verb) else "¶"


def _start_of_lead(words: Words, times: list[Found], verb: int) -> int:
    """In a run-on sentence, a time just before the verb still belongs to the request."""
    before = (one for one in times if one.end <= verb and len(words.folded[one.end : verb]) <= 4)
    return min((one.start for one in before), default=verb)


def _request(words: Words, times: list[Found], start: int, verb: Stretch, body: Stretch) -> Request:
    body = _up_to_another_matter(words, body)
    earlier = _clause_before(words, start)
    chosen = [one for one in times if start <= one.start < verb.end and _may_lead(one)]
    chosen += [one for one in times if earlier == (one.start, one.end) and not one.is_weak]
    inside = [one for one in times if verb.end <= one.start and one.end <= body.end]
    chosen = _with_times_in_body(words, chosen, inside, body)
    title, phrases = _title(words, body, chosen), _joined(chosen)
    if not title and earlier and not any(earlier == (one.start, one.end) for one in chosen):
        # "The bins need to go out, remind me at 8."
        told = [one for one in times if earlier.holds(one.start) and not one.is_weak][:1]
        title, phrases = _title(words, earlier, []), _in_context(phrases, told)
    if not phrases and (later := _time_alone_after(words, times, body.end)):
        phrases, body = later.phrases, Stretch(body.start, later.end)
    context = _without_times(words, chosen, Stretch(earlier.start if earlier else start, body.end))
    if any(one.error for one in chosen):
        phrases = ()
    return Request(Stretch(start, body.end), title[:LONGEST_TITLE], phrases, cue_in(context))


def _may_lead(found: Found) -> bool:
    """Beside the verb even a weak phrase is a time, unless it is a bare number or length."""
    phrase = found.phrases[0]
    return not found.is_weak or not (phrase.hour is not None or phrase.sense is Sense.BARE)


def _with_times_in_body(
    words: Words, chosen: list[Found], inside: list[Found], body: Stretch
) -> list[Found]:
    """A time next to the verb is the reminder's. One further on is so only if it adds to that."""
    end = _trimmed(words, body).end
    for found in inside:
        before = _without_times(words, chosen, Stretch(body.start, found.start))
        is_next_to_verb = not Reminding.BEFORE_TITLE.without(before.strip(), "").strip(_EDGES)
        if is_next_to_verb and not re.search(r"\b(?:to|about|that|of|2)\b", before):
            is_bare_length = found.phrases[0].sense is Sense.BARE and not chosen
            fits = not Reminding.OWNS_AFTER.find(words.folded[found.end :])
            if fits and (_may_lead(found) or is_bare_length or found.end >= end):
                chosen = [*chosen, found] if _joined([*chosen, found]) else chosen
    further = [one for one in inside if one not in chosen and _may_end(words, one, end)]
    for found in reversed(further):
        so_far, is_statement = _joined(chosen), Reminding.A_STATEMENT.find(words.text(body).strip())
        is_complete = so_far and so_far[0].names_a_time and not so_far[0].recurs
        if is_complete and (is_statement or has_chinese(words.text(body)) or found.end < end):
            continue
        is_owned = Reminding.OWNS_BEFORE.find(words.folded[body.start : found.start])
        is_owned = is_owned or Reminding.OWNS_AFTER.find(words.folded[found.end :])
        if not (so_far and is_owned) and _joined([*chosen, found]):
            chosen = [*chosen, found]
    return chosen


def _may_end(words: Words, found: Found, end: int) -> bool:
    """ "Water the plants daily" names a time, and "send the daily report" does not."""
    return not found.is_weak or (found.end >= end and _may_lead(found))


def _joined(found: list[Found]) -> tuple[TimePhrase, ...]:
    """Empty if there are none, or if they contradict each other."""
    phrases: list[TimePhrase | None] = [TimePhrase()] if found else []
    for one in found:
        phrases = [old and merged(old, new) for old in phrases for new in one.phrases]
    return () if None in phrases else tuple(filter(None, phrases))


def _in_context(phrases: tuple[TimePhrase, ...], told: list[Found]) -> tuple[TimePhrase, ...]:
    """For "the dentist is on Friday at 3, remind me an hour before"."""
    if not told or told[0].error:
        return phrases
    event = told[0].phrases[0]
    if not phrases:
        return (event,)
    if phrases[0].lead:
        return (merged(event, phrases[0]) or phrases[0],)
    if phrases[0].names_a_day or phrases[0].span or phrases[0].recurs:
        return phrases
    return tuple(merged(day_of(event), one) or one for one in phrases)


def _title(words: Words, body: Stretch, times: list[Found]) -> str:
    """What is left as it was typed, without the times and the words of asking."""
    pieces, start = [], body.start
    for found in sorted(one for one in times if body.holds(one.start) and one.end > body.start):
        pieces.append(Stretch(start, found.start))
        start = found.end
    pieces.append(Stretch(start, max(start, body.end)))
    typed: list[str] = []
    for piece in pieces:
        trimmed = _trimmed(words, piece, at_start=not typed)
        typed += filter(None, [words.as_typed(*trimmed)])
    title = ("" if has_chinese("".join(typed)) else " ").join(typed)
    return " ".join(title.split())


def _trimmed(words: Words, piece: Stretch, at_start: bool = True) -> Stretch:
    start, end = piece
    while start < end:
        text = words.folded[start:end]
        if text[0] in _EDGES:
            start += 1
        elif text[-1] in _EDGES:
            end -= 1
        elif at_start and (opening := Reminding.BEFORE_TITLE.find(text)):
            start += opening.end()
        elif closing := Reminding.AFTER_TITLE.find(text):
            end = start + closing.start()
        else:
            break
    return Stretch(start, end)


def _up_to_another_matter(words: Words, body: Stretch) -> Stretch:
    other = Reminding.ANOTHER_MATTER.find(words.text(body))
    return Stretch(body.start, body.start + other.start()) if other else body


def _clause_before(words: Words, place: int) -> Stretch | None:
    before = (Stretch(one.start, min(one.end, place)) for one in words.clauses())
    said = (one for one in before if one.start < place)
    return next((one for one in reversed(list(said)) if _says_something(words, one)), None)


def _says_something(words: Words, clause: Stretch) -> bool:
    text = words.text(clause)
    is_only_a_lead = (lead := Reminding.LEAD.find(f"{text} {_marker(text)}")) and not lead.start()
    return not is_only_a_lead and bool(words.text(_trimmed(words, clause)))


def _time_alone_after(words: Words, times: list[Found], place: int) -> Found | None:
    """As in "Remind me to call the bank. Tomorrow at 9."."""
    for found in times:
        if found.start >= place and not found.is_weak and not found.error:
            rest = _title(words, words.sentence_at(found.start), [found])
            return None if rest or words.folded[place : found.start].strip(_EDGES + "\n") else found
    return None


def _without_times(words: Words, times: list[Found], stretch: Stretch, mark: str = " ") -> str:
    text = words.text(stretch)
    for found in times:
        if stretch.start <= found.start and found.end <= stretch.end:
            start, end = found.start - stretch.start, found.end - stretch.start
            text = text[:start] + mark * (end - start) + text[end:]
    return re.sub(" +", " ", text)
