"""The values of the words in a time phrase: numbers, lengths, weekdays and months."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

from heartbeat.core.clock import DAY, HOUR, MINUTE
from heartbeat.core.parsing import LONGEST
from heartbeat.language.phrases import expanded, table
from heartbeat.language.times.phrase import Half, Part, Sense, Span

_LANGUAGES = ("zh", "en")


class TooLong(ValueError):
    pass


def number(words: str) -> float:
    """From digits, English words or Chinese characters. An ordinal gives its number."""
    if digits := re.match(r"\d+(?:\.\d+)?", words):
        return float(digits[0])
    with suppress(KeyError):
        return float(_meaning("amounts", words))
    values = [
        _meaning("numbers", word) for word in re.findall("[a-z]+?ty(?!$)|[a-z]+|[^ -~]", words)
    ]
    if not words.isascii() and all(value < 10 for value in values):  # 二〇二七, digit by digit
        return float("".join(map(str, values)))
    total = last = 0
    for value in values:
        if value in (10, 100) and (not words.isascii() or value == 100):
            total, last = total + (last or 1) * value, 0
        else:
            last += value
    return total + last


def span(words: str) -> Span:
    """Such as "1 hour 20 mins", "an hour and a half" or 一个半小时."""
    if words.isdecimal():  # "in 15"
        return Span(seconds=int(words) * MINUTE)
    parts = table("en" if words.isascii() else "zh", "times")["parts"]
    months = days = seconds = 0.0
    for term in re.finditer(expanded(parts["COUNTED_TERM"], parts), words):
        count = number(term["count"].strip()) if term["count"] else 1
        count += 0.5 if term["half_before"] or term["half_after"] else 0
        unit = _meaning("units", term["unit"])
        months += count * unit.get("months", 0)
        days += count * unit.get("days", 0)
        seconds += count * unit.get("seconds", 0)
    days += months % 1 * 30
    found = Span(int(months), int(days), round(seconds + days % 1 * DAY))
    if found.roughly > LONGEST:
        raise TooLong(f'"{words}" is over ten years; write a shorter duration')
    return found


def weekdays(words: str) -> tuple[int, ...]:
    """From 0 for Monday. A list may hold ranges."""
    parts = table("en" if words.isascii() else "zh", "times")["parts"]
    found: list[int] = []
    for name in re.finditer(expanded(parts["LISTED_WEEKDAY"], parts), words):
        day = _meaning("weekdays", name["name"])
        if name["through"] and found:
            found += [(found[-1] + step) % 7 for step in range(1, (day - found[-1]) % 7 + 1)]
        else:
            found.append(day)
    return tuple(sorted(set(found)))


def _month(words: str) -> int:
    is_name = words.isascii() and words.isalpha()
    return int(_meaning("months", words[:3]) if is_name else number(words))


def _minute(words: str) -> int:
    with suppress(KeyError):
        return int(_meaning("minutes", words))
    return int(number(words))


def _offset(words: str) -> int:
    named = re.search(r"([+-])(\d\d?):?(\d\d)?", words)
    if not named:
        return 0
    return int(f"{named[1]}1") * (int(named[2]) * HOUR + int(named[3] or 0) * MINUTE)


def _meaning(kind: str, word: str) -> Any:
    return _vocabulary(kind)[word]


@cache
def _vocabulary(kind: str) -> dict[str, Any]:
    entries = (entry for one in _LANGUAGES for entry in table(one, "times").get(kind, {}).items())
    return {word: value for words, value in entries for word in words.split("|")}


def _whole(words: str) -> int:
    return int(number(words))


FROM_WORDS: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(("hour", "second", "day", "nth"), _whole),
    "year": lambda words: _whole(words) + (2000 if _whole(words) < 100 else 0),
    "month": _month,
    "minute": _minute,
    "half": Half,
    **dict.fromkeys(("weekdays", "but_weekdays"), weekdays),
    "offset": _offset,
    **dict.fromkeys(("span", "lead", "every"), span),
}
"""For each field of a phrase, how a pattern's group of that name is read."""

FROM_TABLE: dict[str, Callable[[Any], Any]] = {
    "half": lambda name: Half[name.upper()],
    "part": lambda name: Part[name.upper()],
    "sense": Sense,
    **dict.fromkeys(("weekdays", "but_weekdays"), tuple),
    **dict.fromkeys(("span", "lead", "every"), lambda lengths: Span(**lengths)),
}
"""Likewise for a value that the table gives, where it is not plain already."""
