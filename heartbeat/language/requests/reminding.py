"""Requests for a reminder: where one is asked for, and which times belong to it."""

import re
from dataclasses import replace
from enum import auto

from heartbeat.language.phrases import Phrases
from heartbeat.language.requests.scheduling import Request, day_of
from heartbeat.language.requests.titles import (
    EDGES,
    Titles,
    title_in,
    trimmed,
    up_to_another_matter,
)
from heartbeat.language.text import fold, has_chinese
from heartbeat.language.times.phrase import Part, Sense, TimePhrase
from heartbeat.language.times.scanning import Found, Undated, find_phrases, merged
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
    OWNS_BEFORE = auto()
    OWNS_AFTER = auto()
    A_STATEMENT = auto()
    ENDS_A_SERIES = auto()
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
    return _on_one_day(words, requests)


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
    lead = _without_times(words, times, Stretch(clause.start, verb.start), "§") + _marker(said)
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


def _on_one_day(words: Words, requests: list[Request]) -> list[Request]:
    """A later one in the same sentence that names only its hour is for the same day."""
    dated = requests[:1]
    for request in requests[1:]:
        before = dated[-1]
        is_along = words.sentence_at(before.where.start).holds(request.where.start)
        if is_along and before.phrases and not before.phrases[0].recurs:
            first = before.phrases[0]
            phrases = tuple(_in_the_half_of(first, one) for one in request.phrases)
            request = request._replace(phrases=_on_day_of(first, phrases))
        dated.append(request)
    return dated


def _in_the_half_of(first: TimePhrase, later: TimePhrase) -> TimePhrase:
    """After "at 7 tomorrow evening", "at 9" is in the evening too."""
    is_bare = later.said().keys() <= {"hour", "minute", "has_colon"}
    follows = is_bare and first.hour and later.hour and first.hour <= later.hour < 12
    return replace(later, half=first.half, part=first.part) if follows else later


def _request(words: Words, times: list[Found], start: int, verb: Stretch, body: Stretch) -> Request:
    earlier = _clause_before(words, start)
    chosen = [one for one in times if start <= one.start < verb.end and _may_lead(one)]
    chosen += [
        one
        for one in times
        if earlier == (one.start, one.end) and (one.phrases[0].span or not one.is_weak)
    ]
    inside = [one for one in times if verb.end <= one.start and one.end <= body.end]
    last_day = next((one for one in inside if _ends_a_series(words, one)), None)
    chosen = _with_times_in_body(words, chosen, [one for one in inside if one != last_day], body)
    phrases = _joined(chosen)
    is_series = bool(phrases and phrases[0].recurs)
    until = last_day.phrases[0] if last_day and is_series else None
    if last_day and until:
        marked = re.search(r"(?:until|till?|through) $", words.folded[: last_day.start])
        chosen.append(last_day._replace(start=marked.start() if marked else last_day.start))
    title = title_in(words, body, chosen)
    if not title and earlier and not any(earlier == (one.start, one.end) for one in chosen):
        # "The bins need to go out, remind me at 8."
        told = [one for one in times if earlier.holds(one.start) and not one.is_weak][:1]
        title, phrases = title_in(words, earlier, []), _in_context(phrases, told)
    if not phrases and (later := _time_alone_after(words, times, body.end)):
        phrases, body = later.phrases, Stretch(body.start, later.end)
    rest = _without_times(words, chosen, Stretch(start, body.end), "§")
    is_unread = Reminding.UNREAD_TIME.find(rest) or (
        is_series and Reminding.UNREAD_SERIES.find(rest)
    )
    if is_unread or any(one.error for one in chosen):  # Better to ask than to drop a part.
        phrases = ()
    cue = cue_in(f"{words.text(earlier) if earlier else ''} {rest}")
    return Request(Stretch(start, body.end), title[:LONGEST_TITLE], phrases, cue, until)


def _ends_a_series(words: Words, found: Found) -> bool:
    marked = words.folded[max(0, found.start - 10) : found.start + 1]
    return found.phrases[0].names_a_day and bool(Reminding.ENDS_A_SERIES.find(marked))


def _may_lead(found: Found) -> bool:
    """Beside the verb even a weak phrase is a time, unless it is a bare number or length."""
    phrase = found.phrases[0]
    return not found.is_weak or not (phrase.hour is not None or phrase.sense is Sense.BARE)


def _with_times_in_body(
    words: Words, chosen: list[Found], inside: list[Found], body: Stretch
) -> list[Found]:
    """A time next to the verb is the reminder's. One further on is so only if it adds to that."""
    end = trimmed(words, body).end
    for found in inside:
        before = _without_times(words, chosen, Stretch(body.start, found.start))
        is_next_to_verb = not Titles.BEFORE_TITLE.without(before.strip(), "").strip(EDGES)
        if is_next_to_verb and not re.search(r"\b(?:to|about|that|of|2)\b", before):
            is_bare_length = found.phrases[0].sense is Sense.BARE and not chosen
            fits = not Reminding.OWNS_AFTER.find(words.folded[found.end :])
            if fits and (_may_lead(found) or is_bare_length or found.end >= end):
                chosen = [*chosen, found] if _joined([*chosen, found]) else chosen
    further = [one for one in inside if one not in chosen and _may_end(one, end)]
    for found in reversed(further):
        so_far = _joined(chosen)
        if _joined([*chosen, found]) and not _is_the_tasks(words, body, found, so_far):
            chosen = [*chosen, found]
    return chosen


def _is_the_tasks(
    words: Words, body: Stretch, found: Found, so_far: tuple[TimePhrase, ...]
) -> bool:
    """As in "buy tickets for Friday", "cancel the 3pm meeting" or "run for 30 minutes"."""
    phrase, text = found.phrases[0], words.text(body).strip()
    is_daily = phrase.hour is not None and phrase.span and not phrase.span.seconds
    if phrase.sense is Sense.LASTING and not phrase.recurs and not is_daily:
        return not (so_far and so_far[0].recurs and phrase.span and not phrase.span.seconds)
    if min(phrase.days or 0, phrase.weeks or 0, phrase.months or 0) < 0:
        return True
    is_at_the_end = found.end >= trimmed(words, body).end
    if not is_at_the_end and words.folded.startswith("the ", found.start) and phrase.hour:
        return True
    if not so_far:
        return False
    if isinstance(found.error, Undated):  # "Tomorrow, to congratulate Tom on his birthday."
        return so_far[0].names_a_day
    is_complete = so_far[0].names_a_time and not so_far[0].recurs
    return bool(
        has_chinese(text)
        or (is_complete and (Reminding.A_STATEMENT.find(text) or not is_at_the_end))
        or Reminding.OWNS_BEFORE.find(words.folded[body.start : found.start])
        or Reminding.OWNS_AFTER.find(words.folded[found.end :])
    )


def _may_end(found: Found, end: int) -> bool:
    """The words "water the plants daily" name a time, and "send the daily report" do not."""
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
    if not phrases or phrases[0].lead:
        return (replace(event, lead=phrases[0].lead if phrases else None),)
    return _on_day_of(event, phrases)


def _on_day_of(other: TimePhrase, phrases: tuple[TimePhrase, ...]) -> tuple[TimePhrase, ...]:
    if phrases and (phrases[0].names_a_day or phrases[0].span or phrases[0].recurs):
        return phrases
    return tuple(merged(day_of(other), one) or one for one in phrases)


def _clause_before(words: Words, place: int) -> Stretch | None:
    before = (Stretch(one.start, min(one.end, place)) for one in reversed(words.clauses()))
    return next((one for one in before if one.start < place and _says_something(words, one)), None)


def _says_something(words: Words, clause: Stretch) -> bool:
    text = words.text(clause)
    is_only_a_lead = (lead := Reminding.LEAD.find(f"{text} {_marker(text)}")) and not lead.start()
    return not (is_only_a_lead or Reminding.EXCUSE.find(text)) and bool(
        words.text(trimmed(words, clause))
    )


def _time_alone_after(words: Words, times: list[Found], place: int) -> Found | None:
    """As in "Remind me to call the bank. Tomorrow at 9."."""
    for found in times:
        if found.start >= place and not found.is_weak and not found.error:
            rest = title_in(words, words.sentence_at(found.start), [found])
            return None if rest or words.folded[place : found.start].strip(EDGES + "\n") else found
    return None


def _without_times(words: Words, times: list[Found], stretch: Stretch, mark: str = " ") -> str:
    """Of the same length, with the mark over each."""
    text = words.text(stretch)
    for found in times:
        if stretch.start <= found.start and found.end <= stretch.end:
            start, end = found.start - stretch.start, found.end - stretch.start
            text = text[:start] + mark * (end - start) + text[end:]
    return text
