"""A reader turns one TOML value into a checked one, or raises with the fix."""

import os
import re
from collections.abc import Callable, Iterable
from datetime import UTC, tzinfo
from enum import Enum
from pathlib import Path
from typing import Any, TypeVar
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

from heartbeat.core.clock import Windows
from heartbeat.core.parsing import parse_clock, parse_duration, parse_weekdays, plain, printable
from heartbeat.core.tuples import NamedTuple

Reader = Callable[[Any], Any]
Member = TypeVar("Member", bound=Enum)


class Problem(NamedTuple):
    path: tuple[str, ...]  # the keys that lead to it
    fix: str

    @property
    def key(self) -> str:
        return printable(".".join(self.path).replace(".[", "["))


class Problems(Exception):
    def __init__(self, found: list[Problem]) -> None:
        self.found = found


def read_each(entries: Iterable[tuple[str, Reader, Any]]) -> dict[str, Any]:
    values, found = {}, []
    for key, reader, value in entries:
        try:
            values[key] = reader(value)
        except Problems as problems:
            found += [Problem((key, *path), fix) for path, fix in problems.found]
        except ValueError as error:
            found.append(Problem((key,), str(error)))
    if found:
        raise Problems(found)
    return values


def cached(reader: Reader) -> Reader:
    """Keeps its last result, for the tables that everyone in a sweep inherits."""
    last: tuple[Any, Any] = (object(), None)

    def read(value: Any) -> Any:
        nonlocal last
        known = last
        if known[0] != (spelled := repr(value)):
            known = last = (spelled, reader(value))
        return known[1]

    return read


def refuse(fix: str) -> Reader:
    def read(_: Any) -> None:
        raise ValueError(fix)

    return read


def suggest(word: str, known: Iterable[str]) -> str:
    from difflib import get_close_matches

    names = list(known)
    close = get_close_matches(word, names, 1)
    return f'did you mean "{close[0]}"?' if close else f"use one of: {', '.join(names)}"


def mapping(value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError("must be a table; write it as a [section] or as { key = value }")
    return value


def lowered(value: Any) -> dict[str, Any]:
    return {plain(key): item for key, item in mapping(value).items()}


def table(build: Callable[..., Any], required: Iterable[str] = (), /, **readers: Reader) -> Reader:
    def read(value: Any) -> Any:
        given = lowered(value)
        if len(given) < len(value):
            raise ValueError("has a key twice, in different letter case; keep one")
        chosen = {
            key: readers.get(key) or refuse(f"unknown key; {suggest(key, readers)}")
            for key in given
        }
        chosen |= {
            key: refuse("is missing or empty; add it")
            for key in required
            if given.get(key) in (None, "", [])
        }
        return build(**read_each((key, reader, given.get(key)) for key, reader in chosen.items()))

    return read


def named(reader: Reader) -> Reader:
    """A table whose keys are the user's own names."""
    bad_name = refuse(
        "a name cannot be empty or hold a tab, a line break or a control character; rename it"
    )
    return lambda value: read_each(
        (name, reader if name.strip() and printable(name) == name else bad_name, item)
        for name, item in mapping(value).items()
    )


def listed(reader: Reader) -> Reader:
    def read(value: Any) -> tuple[Any, ...]:
        items = value if isinstance(value, list) else [value]
        return tuple(
            read_each((f"[{place}]", reader, item) for place, item in enumerate(items, 1)).values()
        )

    return read


def text(value: Any) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise ValueError('must be text; write it in "quotes"')
    return str(value).strip()


def flag(value: Any) -> bool:
    word = plain(str(value))
    if word not in ("true", "false", "yes", "no", "on", "off"):
        raise ValueError(f"{value!r} is neither true nor false; write true or false")
    return word in ("true", "yes", "on")


def number(most: float = 1e9, whole: bool = False) -> Reader:
    def read(value: Any) -> float:
        try:
            found = float(plain(str(value)))
        except ValueError:
            found = -1
        if not 0 <= found <= most or (whole and found % 1):
            span = f"from 0 to {most:g}" if most < 1e9 else "of 0 or more"
            kind = "whole number" if whole else "number"
            raise ValueError(f"{value!r} will not do; write a {kind} {span}")
        return int(found) if whole else found

    return read


def choice(*names: str) -> Reader:
    def read(value: Any) -> str:
        word = plain(text(value))
        if word not in names:
            raise ValueError(f'"{value}" is not known; {suggest(word, names)}')
        return word

    return read


def member_of[Member: Enum](members: type[Member]) -> Callable[[Any], Member]:
    return lambda value: members(choice(*(member.value for member in members))(value))


def language(value: Any) -> str:
    word = plain(text(value)).replace("_", "-").partition("-")[0]
    return str(choice("en", "zh")({"english": "en", "chinese": "zh", "中文": "zh"}.get(word, word)))


def duration(value: Any) -> float:
    return parse_duration(text(value))


def deadline(value: Any) -> float:
    if not (seconds := duration(value)):
        raise ValueError('must be longer than zero; write it like "30s" or "10m"')
    return seconds


def months(value: Any) -> int:
    count = value if isinstance(value, int) else round(duration(value) / (30.4 * 86400))
    if count < 1:
        raise ValueError('must be a month or more; write it like 12 or "12 months"')
    return count


def url(value: Any) -> str:
    address = text(value)
    scheme, _, rest = address.partition("://")
    if scheme.lower() not in ("http", "https") or rest[:1] in ("", "/") or len(address.split()) > 1:
        raise ValueError('is not a web address; write it like "https://example.com/path"')
    return address


def command(value: Any) -> tuple[str, ...]:
    if (
        not isinstance(value, list)
        or not value
        or not all(isinstance(word, str | int) for word in value)
    ):
        raise ValueError(
            'must be a list of arguments, as no shell is used; write it like ["program", "--flag"]'
        )
    return tuple(map(str, value))


def zone(value: Any) -> tzinfo:
    name = text(value)
    if not name:
        return _host_zone()
    try:
        return ZoneInfo(name)
    except ZoneInfoNotFoundError, ValueError, OSError:
        for known in available_timezones():
            if known.lower() == plain(name).replace(" ", "_"):
                return ZoneInfo(known)
    raise ValueError(
        f'"{name}" is not a time zone; write an IANA name like "Asia/Shanghai" or "Europe/Berlin"'
    )


def _host_zone() -> tzinfo:
    if name := os.environ.get("TZ", "").lstrip(":"):
        return zone(name.rpartition("zoneinfo/")[2])
    if not (path := Path("/etc/localtime")).exists():
        return UTC
    with path.open("rb") as file:
        return ZoneInfo.from_file(file, str(path.resolve()).rpartition("zoneinfo/")[2])


def windows(value: Any) -> Windows:
    if not isinstance(value, dict):
        return (_spans(value),) * 7
    by_key = read_each((key, _spans, spans) for key, spans in value.items())
    others = [by_key.pop(key) for key in list(by_key) if plain(key) == "default"]
    days = read_each((key, parse_weekdays, key) for key in by_key)
    week = [others[0] if others else ()] * 7
    # One day's own hours win over those of a range that holds it.
    for key in sorted(by_key, key=lambda key: -len(days[key])):
        for day in days[key]:
            week[day] = by_key[key]
    return tuple(week)


def _spans(value: Any) -> tuple[tuple[int, int], ...]:
    spans = []
    for entry in value if isinstance(value, list) else [value]:
        for span in filter(None, plain(text(entry)).split(",")):
            ends = re.split("[-–—~到至]+|to", span)
            if len(ends) != 2:
                raise ValueError(f'"{entry}" is not a span of hours; write it like "09:00-23:00"')
            start, end = parse_clock(ends[0]) % 1440, parse_clock(ends[1])
            if start == end:
                raise ValueError(
                    f'"{entry}" starts when it ends; for the whole day write "00:00-24:00"'
                )
            spans.append((start, end if end > start else end + 1440))
    return tuple(sorted(spans))


def buckets(value: Any) -> tuple[tuple[int, float], ...]:
    chance = number(1)
    nodes = read_each(
        (key, lambda node: (parse_clock(node[0]), chance(node[1])), (key, item))
        for key, item in mapping(value).items()
    )
    if len(dict(nodes.values())) < len(nodes):
        raise ValueError("gives the same time twice; keep one")
    return tuple(sorted(nodes.values()))
