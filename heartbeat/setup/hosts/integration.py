"""What the integrations share: their options, and the source that each adds and takes out."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from heartbeat.core.outcome import Go
from heartbeat.settings.sources import Source
from heartbeat.setup.edit import Change
from heartbeat.store import notes
from heartbeat.store.home import Home

NOT_INTEGRATED = Go("UNCHANGED: it was not integrated", changed=False)


class Wanted(NamedTuple):
    """The options of `integrate`."""

    state_folder: str | None = None
    workspace: str | None = None
    sender: str | None = None
    agent: str | None = None


def source_of(home: Home, host: str) -> Source | None:
    return next((one for one in home.settings.sources if one.type == host), None)


def source_changes(home: Home, host: str, given: Mapping[str, str | None]) -> list[Change]:
    keys = {key: value for key, value in given.items() if value}
    if number := _source_number(home, host):
        return [(("sources", str(number), key), value) for key, value in keys.items()]
    source, count = {"type": host} | keys, len(home.settings.sources)
    return [(("sources", str(count + 1)), source) if count else (("sources",), [source])]


def source_removal(home: Home, host: str) -> list[Change]:
    """One that the user had set up themselves stays."""
    done, number = notes.integration(home.ledger, host), _source_number(home, host)
    if not (number and done and done.added_source):
        return []
    return [(("sources",) if len(home.settings.sources) == 1 else ("sources", str(number)), None)]


def note_done(home: Home, host: str, folder: Path) -> None:
    earlier = notes.integration(home.ledger, host)
    added = not source_of(home, host) or bool(earlier and earlier.added_source)
    notes.save_integration(home.ledger, notes.Integration(host, str(folder), added))


def _source_number(home: Home, host: str) -> int | None:
    return next(
        (place for place, one in enumerate(home.settings.sources, 1) if one.type == host), None
    )
