"""Which of the times in a request are the reminder's, and how they add up to one."""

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
)
from heartbeat.language.text import has_chinese
from heartbeat.language.times.phrase import Sense, TimePhrase
from heartbeat.language.times.scanning import Found, Undated, merged
from heartbeat.language.words import Stretch, Words


class Timing(Phrases):
    OWNS_BEFORE = auto()
    OWNS_AFTER = auto()
    A_STATEMENT = auto()
    ENDS_A_SERIES = auto()


def on_one_day(words: Words, requests: list[Request]) -> list[Request]:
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


def ends_a_series(words: Words, found: Found) -> bool:
    marked = words.folded[max(0, found.start - 10) : found.start + 1]
    return found.phrases[0].names_a_day and bool(Timing.ENDS_A_SERIES.find(marked))


def may_lead(found: Found) -> bool:
    """Beside the verb even a weak phrase is a time, unless it is a bare number or length."""
    phrase = found.phrases[0]
    return not found.is_weak or not (phrase.hour is not None or phrase.sense is Sense.BARE)


def with_times_in_body(
    words: Words, chosen: list[Found], inside: list[Found], body: Stretch
) -> list[Found]:
    """A time next to the verb is the reminder's. One further on is so only if it adds to that."""
    end = trimmed(words, body).end
    for found in inside:
        before = without_times(words, chosen, Stretch(body.start, found.start))
        is_next_to_verb = not Titles.BEFORE_TITLE.without(before.strip(), "").strip(EDGES)
        if is_next_to_verb and not re.search(r"\b(?:to|about|that|of|2)\b", before):
            is_bare_length = found.phrases[0].sense is Sense.BARE and not chosen
            fits = not Timing.OWNS_AFTER.find(words.folded[found.end :])
            if fits and (may_lead(found) or is_bare_length or found.end >= end):
                chosen = [*chosen, found] if joined_phrases([*chosen, found]) else chosen
    further = [one for one in inside if one not in chosen and _may_end(one, end)]
    for found in reversed(further):
        so_far = joined_phrases(chosen)
        if joined_phrases([*chosen, found]) and not _is_the_tasks(words, body, found, so_far):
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
        or (is_complete and (Timing.A_STATEMENT.find(text) or not is_at_the_end))
        or Timing.OWNS_BEFORE.find(words.folded[body.start : found.start])
        or Timing.OWNS_AFTER.find(words.folded[found.end :])
    )


def _may_end(found: Found, end: int) -> bool:
    """The words "water the plants daily" name a time, and "send the daily report" do not."""
    return not found.is_weak or (found.end >= end and may_lead(found))


def joined_phrases(found: list[Found]) -> tuple[TimePhrase, ...]:
    """Empty if there are none, or if they contradict each other."""
    phrases: list[TimePhrase | None] = [TimePhrase()] if found else []
    for one in found:
        phrases = [old and merged(old, new) for old in phrases for new in one.phrases]
    return () if None in phrases else tuple(filter(None, phrases))


def in_context(phrases: tuple[TimePhrase, ...], told: list[Found]) -> tuple[TimePhrase, ...]:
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


def time_alone_after(words: Words, times: list[Found], place: int) -> Found | None:
    """As in "Remind me to call the bank. Tomorrow at 9."."""
    for found in times:
        if found.start >= place and not found.is_weak and not found.error:
            rest = title_in(words, words.sentence_at(found.start), [found])
            return None if rest or words.folded[place : found.start].strip(EDGES + "\n") else found
    return None


def without_times(words: Words, times: list[Found], stretch: Stretch, mark: str = " ") -> str:
    """Of the same length, with the mark over each."""
    text = words.text(stretch)
    for found in times:
        if stretch.start <= found.start and found.end <= stretch.end:
            start, end = found.start - stretch.start, found.end - stretch.start
            text = text[:start] + mark * (end - start) + text[end:]
    return text
