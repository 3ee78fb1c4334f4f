"""Requests for a reminder: where one is asked for, and what it is made of."""

import re
from enum import auto

from heartbeat.language.phrases import Phrases
from heartbeat.language.requests.scheduling import Request
from heartbeat.language.requests.timing import (
    ends_a_series,
    in_context,
    joined_phrases,
    may_lead,
    on_one_day,
    time_alone_after,
    with_times_in_body,
    without_times,
)
from heartbeat.language.requests.titles import (
    title_in,
    trimmed,
    up_to_another_matter,
)
from heartbeat.language.text import fold, has_chinese
from heartbeat.language.times.phrase import Part
from heartbeat.language.times.scanning import Found, find_phrases
from heartbeat.language.words import Stretch, Words

LONGEST_TITLE = 300
MOST_IN_A_MESSAGE = 20


class Reminding(Phrases):
    MAY_ASK = auto()
    ASKS = auto()
    ASKS_IF_TIMED = auto()
    WAKE = auto()
    GOING_TO_NAP = auto()
    LEAD = auto()
    LOOSE_LEAD = auto()
    NEGATED = auto()
    REPORTED = auto()
    NO_TASK = auto()
    EXCUSE = auto()
    UNREAD_TIME = auto()
    UNREAD_SERIES = auto()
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
    rules = (Reminding.ASKS_IF_TIMED, Reminding.ASKS)
    verbs = {one.start(): (one, rule) for rule in rules for one in rule.matches(words.folded)}
    places = sorted(verbs)[:MOST_IN_A_MESSAGE]
    times, requests = find_phrases(words.folded) if places else [], list[Request]()
    for place in reversed(places):  # Each ends where the next begins.
        verb, rule = verbs[place]
        limit = requests[0].where.start if requests else len(words.folded)
        requests[:0] = _asked(words, times, Stretch(*verb.span()), limit, rule)
    return on_one_day(words, requests)


def all_requests(words: Words) -> list[Request]:
    """For words that are known to ask for a reminder, with or without saying "remind me"."""
    found, times = find_requests(words), find_phrases(words.folded)
    opening = Stretch(0, found[0].where.start if found else len(words.folded))
    unmarked = _requests(words, times, 0, Stretch(0, 0), opening)
    is_own = unmarked[0].phrases and unmarked[0].title and found and found[0].title
    is_context = found and fold(unmarked[0].title) in fold(found[0].title)
    return [*unmarked, *found] if not found or (is_own and not is_context) else found


def cue_in(folded: str) -> Part | None:
    return next((part for rule, part in _CUES.items() if rule.find(folded)), None)


def _asked(
    words: Words, times: list[Found], verb: Stretch, limit: int, rule: Reminding
) -> list[Request]:
    clause, said = words.clause_at(verb.start), words.text(verb)
    lead = without_times(words, times, Stretch(clause.start, verb.start), "§") + _marker(said)
    before = words.folded[max(0, clause.start - 30) : clause.start]
    if Reminding.REPORTED.find(before) or Reminding.NEGATED.find(lead):
        return []
    is_order = Reminding.LEAD.find(lead)
    if not is_order and ("reminder" in said or not Reminding.LOOSE_LEAD.find(lead)):
        return []
    body = Stretch(verb.end, max(verb.end, min(limit, words.sentence_at(verb.end).end)))
    start = _start_of_lead(words, times, verb.start)
    if is_order:  # It may begin in the middle of a run-on sentence: "… so can you remind me".
        start = min(start, clause.start + is_order.start()) if is_order.start() else clause.start
    first, *more = _requests(words, times, start, verb, body)
    is_waking = Reminding.WAKE.find(said)
    needs_a_title = not is_waking and "timer" not in said
    if rule is Reminding.ASKS_IF_TIMED and (
        not first.phrases or (needs_a_title and not first.title)
    ):
        return []
    if not first.phrases and (not is_order or Reminding.NO_TASK.find(words.text(body).strip())):
        return []
    if (is_waking and not first.title) or Reminding.GOING_TO_NAP.find(
        words.text(words.sentence_at(verb.start))
    ):
        first = first._replace(title="起床" if has_chinese(said) else "wake up")
    return [first, *more]


def _marker(verb: str) -> str:
    """It stands for the verb at the end of its lead, and tells the rules its language."""
    return "醒" if has_chinese(verb) else "¶"


def _start_of_lead(words: Words, times: list[Found], verb: int) -> int:
    """In a run-on sentence, a time just before the verb still belongs to the request."""
    gaps = ((one.start, words.folded[one.end : verb]) for one in times if one.end <= verb)
    return min((start for start, gap in gaps if len(gap) <= 4 and gap != " so "), default=verb)


def _requests(
    words: Words, times: list[Found], start: int, verb: Stretch, body: Stretch
) -> list[Request]:
    """One verb may ask for several: "at 3 to call the bank and at 5 to cook"."""
    body = up_to_another_matter(words, body)
    seconds = [
        one.start
        for one in times
        if verb.end < one.start < body.end
        and words.folded.endswith((" and ", " then "), verb.end, one.start)
        and words.folded.startswith(" to ", one.end)
    ][:MOST_IN_A_MESSAGE]
    ends = [*seconds, body.end]
    return [
        _request(words, times, start, verb, Stretch(body.start, ends[0])),
        *(
            _request(words, times, at, Stretch(at, at), Stretch(at, end))
            for at, end in zip(seconds, ends[1:], strict=True)
        ),
    ]


def _request(words: Words, times: list[Found], start: int, verb: Stretch, body: Stretch) -> Request:
    earlier = _clause_before(words, start)
    chosen = [one for one in times if start <= one.start < verb.end and may_lead(one)]
    chosen += [
        one
        for one in times
        if earlier == (one.start, one.end) and (one.phrases[0].span or not one.is_weak)
    ]
    inside = [one for one in times if verb.end <= one.start and one.end <= body.end]
    last_day = next((one for one in inside if ends_a_series(words, one)), None)
    chosen = with_times_in_body(words, chosen, [one for one in inside if one != last_day], body)
    phrases = joined_phrases(chosen)
    is_series = bool(phrases and phrases[0].recurs)
    until = last_day.phrases[0] if last_day and is_series else None
    if last_day and until:
        marked = re.search(r"(?:until|till?|through) $", words.folded[: last_day.start])
        chosen.append(last_day._replace(start=marked.start() if marked else last_day.start))
    title = title_in(words, body, chosen)
    if not title and earlier and not any(earlier == (one.start, one.end) for one in chosen):
        # "The bins need to go out, remind me at 8."
        told = [one for one in times if earlier.holds(one.start) and not one.is_weak][:1]
        title, phrases = title_in(words, earlier, []), in_context(phrases, told)
    if not phrases and (later := time_alone_after(words, times, body.end)):
        phrases, body = later.phrases, Stretch(body.start, later.end)
    rest = without_times(words, chosen, Stretch(start, body.end), "§")
    is_unread = Reminding.UNREAD_TIME.find(rest) or (
        is_series and Reminding.UNREAD_SERIES.find(rest)
    )
    if is_unread or any(one.error for one in chosen):  # Better to ask than to drop a part.
        phrases = ()
    cue = cue_in(f"{words.text(earlier) if earlier else ''} {rest}")
    return Request(Stretch(start, body.end), title[:LONGEST_TITLE], phrases, cue, until)


def _clause_before(words: Words, place: int) -> Stretch | None:
    before = (Stretch(one.start, min(one.end, place)) for one in reversed(words.clauses()))
    return next((one for one in before if one.start < place and _says_something(words, one)), None)


def _says_something(words: Words, clause: Stretch) -> bool:
    text = words.text(clause)
    is_only_a_lead = (lead := Reminding.LEAD.find(f"{text} {_marker(text)}")) and not lead.start()
    return not (is_only_a_lead or Reminding.EXCUSE.find(text)) and bool(
        words.text(trimmed(words, clause))
    )
