"""Changing heartbeat.toml: comments stay, the result is checked first, and the old file is kept."""

import re
import tomllib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

from heartbeat.core.files import read_text, replace_file
from heartbeat.core.outcome import UsageError
from heartbeat.core.parsing import plain
from heartbeat.settings.built_in import spellings
from heartbeat.settings.load import (
    FILE,
    MAX_DEPTH,
    Document,
    InvalidSettings,
    given_document,
    load,
    parse,
    with_defaults,
)
from heartbeat.settings.readers import Problem
from heartbeat.steps.run import Options

Keys = tuple[str, ...]
Change = tuple[Keys, Any]
"""A value of None removes the key."""

_KEY_PART = r""""([^"]*)"|'([^']*)'|\[(\d+)\]|([^."'\[]+)"""


def split_key(key: str) -> Keys:
    keys = tuple("".join(groups).strip() for groups in re.findall(_KEY_PART, key))
    if not keys or not all(keys) or len(keys) > MAX_DEPTH:
        raise UsageError(f'"{key}" is not a key; write it like limits.daily_cap')
    return keys


def typed_change(key: str, value: str) -> Change:
    """A dotted key and a value as they are typed on a command line."""
    keys = split_key(key)
    try:
        (parsed,) = tomllib.loads(f"value = {value}").values()
    except ValueError, RecursionError:
        return keys, value
    # An id such as 0x1f or 1e5, or text with a # in it, must not be read as a number.
    is_number = isinstance(parsed, int | float) and re.fullmatch(r"-?[\d.]+|true|false", value)
    return keys, parsed if is_number or isinstance(parsed, str | list | dict) else value


def change_settings(options: Options, changes: Iterable[Change], starter: str = "") -> bool:
    """Returns whether anything changed. `starter` stands in for a file that is not there yet."""
    path = options.folder / FILE
    old = read_text(path, missing="")
    new = _edited(options, old or starter, changes)
    try:
        load(options.root, options.person, new)
    except UsageError as error:
        # A broken file may be mended one key at a time.
        if not isinstance(error, InvalidSettings) or not set(error.problems) < _problems(
            options, old
        ):
            raise UsageError(f"nothing was changed, since then {error}") from None
    if new != old and not options.dry_run:
        if old:
            replace_file(Path(f"{path}.bak"), read_text(path, as_is=True))
        replace_file(path, new)
    return new != old


def remarks(options: Options, changes: list[Change]) -> list[str]:
    """On changes that are valid, and may not be what was meant."""
    given = given_document(options.root, options.person)
    topics, found = with_defaults(given)["topics"], []
    for keys, _ in changes:
        if keys == ("language",) and "topics" in given:
            found.append(
                "[topics] keeps its names; "
                "`heartbeat config unset topics` gives this language's own."
            )
        if (
            keys[0] == "topics"
            and keys[1:]
            and isinstance(topics, dict)
            and _get(topics, keys[1:2]) is None
        ):
            found.append(f'"{keys[1]}" is a new topic, beside: {", ".join(topics)}.')
    return list(dict.fromkeys(found))


def _problems(options: Options, text: str) -> set[Problem]:
    try:
        load(options.root, options.person, text)
    except InvalidSettings as error:
        return set(error.problems)
    return set()


def _edited(options: Options, text: str, changes: Iterable[Change]) -> str:
    parse(text, options.folder / FILE)
    document = tomlkit.parse(text)

    def effective() -> Document:
        return with_defaults(given_document(options.root, options.person, tomlkit.dumps(document)))

    # The type goes first, since a new one drops the old type's keys.
    for keys, value in sorted(changes, key=lambda change: change[0] != ("channel", "type")):
        _write_out(document, keys, effective)
        if value is not None or keys[0] == "sources" or _get(document, keys) is not None:
            _put(document, keys, value)
    return tomlkit.dumps(document)


def _write_out(document: Any, keys: Keys, effective: Callable[[], Document]) -> None:
    """Given topics, time buckets and weekdays replace what stood there, so changing one must not
    lose the others.
    """
    section = plain(keys[0])
    if section == "topics" and keys[1:] and _get(document, ("topics",)) is None:
        for major, topic in effective()["topics"].items():
            _put(document, ("topics", major), topic)
    if keys[2:] and plain(keys[1]) in ("active_hours", "working_hours"):
        every_day = _get(effective(), keys[:2])
        if every_day and not isinstance(every_day, dict):
            _put(document, keys[:2], {"default": every_day})
    if (
        section == "modes"
        and keys[3:]
        and plain(keys[2]) == "time_buckets"
        and _get(document, keys[:3]) is None
    ):
        for name in spellings(keys[1]):
            if nodes := _get(effective(), ("modes", name, "time_buckets")):
                _put(document, keys[:3], nodes)


def _get(table: Any, keys: Keys) -> Any:
    for key in keys:
        table = table.get(_spelled(table, key)) if isinstance(table, dict) else None
    return table


def _spelled(table: Any, key: str) -> str:
    """The key as the file has it: letter case and 9:00 for 09:00 make no difference."""
    return next((known for known in table if plain(known).zfill(5) == plain(key).zfill(5)), key)


def _put(document: Any, keys: Keys, value: Any) -> None:
    table = document
    for depth, key in enumerate(keys[:-1]):
        place = _place(table, key, keys)
        if isinstance(table, dict) and not isinstance(old := table.get(place), dict):
            if plain(key) == "subs" and isinstance(old, list):
                table[place] = _item(dict.fromkeys(old, 10), inline=True)
            elif not isinstance(old, list):
                # A sub that was only a weight grows into a table.
                weight = (
                    {"weight": old}
                    if old is not None and keys[depth - 1 : depth] == ("subs",)
                    else {}
                )
                table[place] = _item(weight, isinstance(table, InlineTable) or depth > 1)
        table = table[place]
    place = _place(table, keys[-1], keys)
    if keys == ("channel", "type") and plain(str(table.get(place))) != plain(str(value)):
        for stale in set(table) - {place}:
            del table[stale]
    if value is not None:
        table[place] = _item(value, isinstance(table, InlineTable) or len(keys) > 2)
    elif isinstance(table, list) or place in table:
        del table[place]


def _place(table: Any, key: str, keys: Keys) -> Any:
    if isinstance(table, dict):
        return _spelled(table, key)
    if isinstance(table, list) and key.isdecimal() and 1 <= int(key) <= len(table) + 1:
        if int(key) > len(table):
            table.append({})
        return int(key) - 1
    raise UsageError(
        f'{".".join(keys)}: there is no "{key}" there; a list\'s entries are numbered from 1'
    )


def _item(value: Any, inline: bool) -> Any:
    if not isinstance(value, dict):
        return value
    table = tomlkit.inline_table() if inline else tomlkit.table(is_super_table=None)
    for key, item in value.items():
        table[key] = _item(item, inline=True)
    return table
