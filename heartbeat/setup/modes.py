"""import: emotion modes from a JSON list of {mode_name, time_buckets}."""

import json
from pathlib import Path
from typing import Any

from heartbeat.core.files import read_text
from heartbeat.core.outcome import Go, UsageError
from heartbeat.core.parsing import printable
from heartbeat.setup.edit import Change, change_settings
from heartbeat.steps.run import Options

MOST_MODES = 100
_SHAPE = 'write it like [{"mode_name": "calm", "time_buckets": {"09:00": 0.1}}]'


def import_modes(options: Options, path: Path) -> Go:
    try:
        listed = json.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} is not JSON: {error}") from None
    modes = [listed] if isinstance(listed, dict) else listed
    if not isinstance(modes, list) or not 0 < len(modes) <= MOST_MODES:
        raise UsageError(f"{path} is not a list of 1 to {MOST_MODES} modes; {_SHAPE}")
    changes: list[Change] = []
    for number, mode in enumerate(modes, 1):
        try:
            given = {key: mode[key] for key in ("tone", "coefficient") if mode.get(key) is not None}
            given["time_buckets"] = _nodes(mode["time_buckets"])
            changes += [
                (("modes", mode["mode_name"].strip(), key), value) for key, value in given.items()
            ]
        except KeyError, TypeError, ValueError, AttributeError:
            raise UsageError(f"{path}: mode {number} is not in a known shape; {_SHAPE}") from None
    names = [keys[1] for keys, _ in changes if keys[2] == "time_buckets"]
    for text in (value for _, value in changes if isinstance(value, str)):
        if printable(" ".join(text.split())) != " ".join(text.split()):
            raise UsageError(f'{path}: "{printable(text)}" holds a control character; remove it')
    if len(set(names)) < len(names):
        raise UsageError(f"{path} gives a mode twice; keep one")
    change_settings(options, changes)
    return Go(
        f"{'WOULD IMPORT' if options.dry_run else 'IMPORTED'}: {', '.join(names)}", modes=names
    )


def _nodes(buckets: Any) -> dict[str, Any]:
    """A table of times, or a list of pairs or of objects that each hold a time and a number."""
    entries = buckets.items() if isinstance(buckets, dict) else buckets
    nodes = {}
    for entry in entries:
        values = [*entry, *entry.values()] if isinstance(entry, dict) else entry
        (time,) = (value for value in values if isinstance(value, str) and set(value) & set(":："))
        (chance,) = (value for value in values if isinstance(value, int | float))
        nodes[time] = chance
    if len(nodes) < len(entries):
        raise ValueError
    return nodes
