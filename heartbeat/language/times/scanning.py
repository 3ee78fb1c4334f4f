"""Finding time phrases in folded text: pieces by the tables, and runs of pieces that agree."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from heartbeat.core.parsing import AmbiguousDate
from heartbeat.core.tuples import NamedTuple
from heartbeat.language.patterns import compiled
from heartbeat.language.phrases import WORD_EDGE, expanded, table
from heartbeat.language.text import fold, has_chinese
from heartbeat.language.times.phrase import TimePhrase
from heartbeat.language.times.values import FROM_TABLE, FROM_WORDS

LONGEST_PHRASE = 100
Fields = dict[str, Any]
_OWN = ("is_24_hour", "has_colon", "usual_hour")


class Undated(ValueError):
    """A day such as a birthday. It is no fault beside words that do give the date."""


class Piece(NamedTuple):
    start: int
    end: int
    fields: Fields
    is_weak: bool  # alone, it may well be no time at all: "5", "morning", "sat"
    error: ValueError | None = None


class Found(NamedTuple):
    """A run of pieces, with the words that lead into it and out of it."""

    start: int
    end: int
    phrases: tuple[TimePhrase, ...]  # several for "at 8 and at 5"
    is_weak: bool
    error: ValueError | None  # it is a time, but cannot be told which


def read_phrase(text: str) -> TimePhrase:
    """The whole text as one phrase. Of a range such as "9:00-10:00" it is the start."""
    folded = fold(text).rstrip(".。!") if len(text) <= LONGEST_PHRASE else ""
    phrase = _whole(folded)
    if not phrase and (ends := read_range(folded)):
        phrase = ends[0]
    if not phrase:
        shown = text[:LONGEST_PHRASE]
        raise ValueError(f'"{shown}" is not a date and time; write it like "tomorrow 17:45"')
    return phrase


def read_range(folded: str) -> tuple[TimePhrase, TimePhrase] | None:
    """Two times of day, as in "9-10am" or 两点到六点. Each may lend the other its half."""
    for separator in _pattern("RANGE").finditer(folded):
        sides = folded[: separator.start()], folded[separator.end() :]
        first, last = (_whole(side.strip(), may_be_weak=True) for side in sides)
        if first and last and first.hour is not None and last.hour is not None:
            if last.names_a_day:
                return None
            in_one_half = first.hour % 12 < last.hour % 12
            if in_one_half and not (first.half or first.part):
                first = merged(first, TimePhrase(half=last.half, part=last.part)) or first
            if in_one_half and not (last.half or last.part):
                last = merged(last, TimePhrase(half=first.half, part=first.part)) or last
            return first, last
    return None


def find_phrases(folded: str) -> list[Found]:
    runs: list[list[list[Piece]]] = []  # A run has alternatives, and each of those has pieces.
    for piece in _pieces(folded):
        current = runs[-1][-1] if runs else []
        gap = folded[current[-1].end : piece.start] if current else "\n"
        agrees = _agree(_fields_of(current), piece.fields)
        if agrees and _pattern("GLUE").fullmatch(gap):
            current.append(piece)
        elif (not agrees or _opens_another(current, piece)) and _pattern("ALSO").fullmatch(gap):
            runs[-1].append([piece])
        else:
            runs.append([[piece]])
    found: list[Found] = []
    for run in runs:
        found.append(_as_found(folded, run, found[-1].end if found else 0))
    return found


def merged(one: TimePhrase, other: TimePhrase) -> TimePhrase | None:
    """None if they contradict each other."""
    fields: Fields = one.said() | other.said()
    return TimePhrase(**fields) if _agree(one.said(), other.said()) else None


def _whole(folded: str, may_be_weak: bool = False) -> TimePhrase | None:
    found = find_phrases(folded)
    if len(found) != 1 or (found[0].start, found[0].end) != (0, len(folded)):
        return None
    if found[0].error:
        raise found[0].error
    is_a_bare_number = folded.isdecimal() and not may_be_weak
    return found[0].phrases[0] if len(found[0].phrases) == 1 and not is_a_bare_number else None


def _agree(one: Fields, other: Fields) -> bool:
    if any(one[name] != other[name] for name in one.keys() & other.keys()):
        return False
    if "hour" in one and "hour" in other:
        return bool(one["hour"] == 12)  # twelve noon
    both = one | other
    # "In ten minutes" leaves nothing more to say.
    is_exact = "span" in both and both["span"].seconds and "every" not in both
    names_two_days = "days" in both and both.keys() & {"weeks", "months", "repeats"}
    return not (is_exact and both.keys() - {"span", "sense"}) and not names_two_days


def _opens_another(current: list[Piece], piece: Piece) -> bool:
    """As 下午 does in 十点和下午三点."""
    return "part" in piece.fields and "hour" in _fields_of(current)


def _fields_of(pieces: list[Piece]) -> Fields:
    return {name: value for piece in pieces for name, value in piece.fields.items()}


def _as_found(folded: str, run: list[list[Piece]], earliest: int) -> Found:
    pieces = [piece for alternative in run for piece in alternative]
    start, end = pieces[0].start, pieces[-1].end
    before = _pattern("LEAD_IN", "$").search(folded, max(earliest, start - 40), start)
    after = _pattern("LEAD_OUT").match(folded, end)
    # Each alternative takes from the others what it leaves out, such as the day.
    # But a part of the day that opens a later one says nothing of those before it.
    kept = [one[0] for one in run[1:] if "part" in one[0].fields]
    lent = _fields_of([piece for piece in reversed(pieces) if piece not in kept])
    shared = {name: value for name, value in lent.items() if name not in _OWN}
    phrases = tuple(TimePhrase(**_completed(_fields_of(one), shared)) for one in run)
    is_dated = phrases[0].names_a_day
    errors = (one.error for one in pieces if not (is_dated and isinstance(one.error, Undated)))
    return Found(
        before.start() if before else start,
        after.end() if after else end,
        phrases,
        all(piece.is_weak for piece in pieces),
        next(filter(None, errors), None),
    )


def _completed(own: Fields, shared: Fields) -> Fields:
    tells_its_half = own.keys() & {"half", "part"} or own.get("hour", 0) > 12
    lent = {key: shared[key] for key in shared if not (tells_its_half and key in ("half", "part"))}
    return lent | own


def _pieces(folded: str) -> Iterator[Piece]:
    """From left to right, the longest at each place."""
    rules = [*(_rules("zh") if has_chinese(folded) else ()), *_rules("en")]
    upcoming = [pattern.search(folded) for pattern, _ in rules]
    while found := [(one.start(), -one.end(), place) for place, one in enumerate(upcoming) if one]:
        match = upcoming[place := min(found)[2]]
        assert match
        yield _piece(match, rules[place][1])
        upcoming = [
            one.re.search(folded, match.end()) if one and one.start() < match.end() else one
            for one in upcoming
        ]


def _piece(match: re.Match[str], given: Fields) -> Piece:
    fields = {name: FROM_TABLE.get(name, lambda same: same)(given[name]) for name in given}
    is_weak = fields.pop("is_weak", False)
    start, end = match.start(), match.start() + len(match[0].rstrip())
    if fields.pop("is_undated", False):
        unknown = Undated(f'the date of "{match[0]}" is not known; write it like "2027-03-08"')
        return Piece(start, end, {}, is_weak, unknown)
    said = {name: words for name, words in match.groupdict().items() if words}
    try:
        fields |= {name: FROM_WORDS[name](said[name]) for name in said.keys() & FROM_WORDS.keys()}
        if "either" in said:
            fields |= _day_and_month(int(said["either"]), int(said["other"]), match[0])
    except ValueError as error:
        return Piece(start, end, {}, is_weak, error)
    if "to" in said:
        fields["minute"] = -FROM_WORDS["minute"](said["to"])
    if "hour" in fields:
        fields.setdefault("minute", 0)
    if said.get("hour", "").startswith("0"):
        fields["is_24_hour"] = True
    return Piece(start, end, fields, is_weak)


def _day_and_month(one: int, other: int, words: str) -> Fields:
    if one != other and max(one, other) <= 12:
        raise AmbiguousDate(f'"{words}" could mean more than one date; write it like "2027-03-08"')
    return {"day": max(one, other), "month": min(one, other)}


@cache
def _rules(language: str) -> list[tuple[re.Pattern[str], Fields]]:
    """No piece begins or ends inside a word or a number."""
    times, edge = table(language, "times"), rf"{WORD_EDGE}(?:(?<!\d)|(?!\d))"
    return [
        (compiled(f"{edge}(?:{expanded(source, times['parts'])}){edge}"), fields)
        for source, fields in times["pieces"].items()
    ]


@cache
def _pattern(name: str, ending: str = "") -> re.Pattern[str]:
    """One of the tables' joining words, in either language."""
    tables = (table(language, "times")["parts"] for language in ("en", "zh"))
    words = "|".join(expanded(parts[name], parts) for parts in tables)
    repeated = {"GLUE": "{0,12}", "LEAD_IN": "{1,8}", "LEAD_OUT": "{1,3}"}.get(name, "")
    return compiled(f"(?:{words}){repeated}{ending}")
