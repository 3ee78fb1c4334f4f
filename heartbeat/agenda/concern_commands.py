"""Commands that print concerns as JSON lines. A broken one is logged and shown in `status`; the tick goes on."""

import json
from typing import Any, NamedTuple

from heartbeat.agenda import concerns
from heartbeat.agenda.concern_input import read_concern
from heartbeat.core.clock import day_start
from heartbeat.core.outcome import Failure
from heartbeat.core.typed import LONGEST
from heartbeat.outside import process
from heartbeat.policy.concerns import Concern
from heartbeat.store import agenda
from heartbeat.store.home import Home

TIMEOUT = 60
MOST_ROWS = 5000


class Listing(NamedTuple):
    """One command's output."""

    source: str
    rows: list[dict[str, Any]]
    trouble: str = ""

    def meant_for(self, *people: str) -> "Listing":
        return self._replace(rows=[row for row in self.rows if str(row.get("person") or "") in people])


def run_commands(home: Home) -> list[Listing]:
    return [_run(home, command) for command in home.settings.concerns["commands"]]


def take_in(home: Home, listings: list[Listing]) -> None:
    with home.ledger.transaction():
        troubles = [trouble for listing in listings if (trouble := _take_in(home, listing))]
        home.ledger.update(concern_trouble=home.masked("; ".join(troubles)))
    for trouble in troubles:
        home.event("failed", "concerns", trouble)


def _run(home: Home, command: tuple[str, ...]) -> Listing:
    source = home.masked(f"{home.options.person}:{' '.join(command)}")
    try:
        printed = process.output_of("concerns", command, home.place(), home.time_left(TIMEOUT))
    except Failure as failure:
        return Listing(source, [], failure.sentence)
    lines = [line for line in printed.splitlines() if line.strip()]
    if len(lines) > MOST_ROWS:
        return Listing(source, [], f"{command[0]} printed over {MOST_ROWS} rows")
    rows = [row for line in lines if (row := _object(line)) is not None]
    unread = len(lines) - len(rows)
    return Listing(source, rows, f"{command[0]} printed {unread} line(s) that are not JSON objects" if unread else "")


def _object(line: bytes) -> dict[str, Any] | None:
    try:
        row = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return row if isinstance(row, dict) else None


def _take_in(home: Home, listing: Listing) -> str:
    trouble, listed = listing.trouble, set()
    for number, row in enumerate(listing.rows, 1):
        try:
            concern = _same_on_every_tick(home, row)
            listed.add(concerns.add(home, concern._replace(source=listing.source)).key)
        except (ValueError, Failure) as error:
            trouble = f"row {number} of {listing.source.partition(':')[2]}: {error}"
    # Only a whole, clean output proves that a missing concern is done.
    for concern in () if trouble else agenda.concerns(home.ledger, "source = ? AND state != 'gone'", listing.source):
        if concern.key not in listed:
            concerns.close(home, concern, "gone", "its command no longer lists it")
    return trouble


def _same_on_every_tick(home: Home, row: dict[str, Any]) -> Concern:
    """A time such as "15:00" is today's, and a duration counts from when the row was first listed."""
    concern = read_concern(row, home.zone, day_start(home.now, home.zone), durations_from=0)
    durations = {
        name: at for name in ("due", "expires") if (at := getattr(concern, name)) is not None and at <= LONGEST
    }
    old = agenda.concern(home.ledger, concern.key) if durations else None
    first_listed = old.added_at if old and old.state != "gone" else home.now
    return concern._replace(**{name: first_listed + seconds for name, seconds in durations.items()})
