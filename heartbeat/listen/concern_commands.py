"""Commands that print concerns as JSON lines.

A broken one is logged and shown in `status`, and the tick goes on.
"""

import json
import zlib
from collections import Counter
from typing import Any

from heartbeat.clients import process
from heartbeat.core.clock import day_start
from heartbeat.core.outcome import Failure
from heartbeat.core.parsing import plain, printable
from heartbeat.core.tick import Tick
from heartbeat.core.tuples import NamedTuple
from heartbeat.listen.concern_input import is_relative, read_concern
from heartbeat.listen.concerns import add, close, key_for_amount
from heartbeat.policy.concerns import Concern, State
from heartbeat.policy.state import Intake
from heartbeat.settings.load import people
from heartbeat.settings.readers import lowered
from heartbeat.store import concerns
from heartbeat.store.home import Home
from heartbeat.store.journal import Journal

TIMEOUT = 60
MOST_ROWS = 5000

Row = dict[str, Any]


class Listing(NamedTuple):
    """One command's output."""

    owner: str  # the person in whose settings it stands
    command: tuple[str, ...]
    rows: list[Row]
    trouble: str = ""

    @property
    def source(self) -> str:
        """With a checksum for its arguments, which may hold a key."""
        return f"{self.owner}:{zlib.crc32(' '.join(self.command).encode()):08x}"

    def meant_for(self, *names: str) -> Listing:
        wanted = set(map(plain, names))
        return self._replace(rows=[row for row in self.rows if _person(row) in wanted])


def run_own_commands(home: Home, tick: Tick, journal: Journal) -> None:
    listings = run_commands(home, tick)
    unknown = [] if home.person else strangers(listings, people(home.root))
    take_in(home, tick, journal, [one.meant_for(home.person, "") for one in listings], unknown)


def run_commands(home: Home, tick: Tick) -> list[Listing]:
    return [_run(home, tick, command) for command in home.settings.concerns.commands]


def strangers(listings: list[Listing], known: list[str]) -> list[str]:
    """A complaint for each name that is nobody's."""
    named = {_person(row) for listing in listings for row in listing.rows}
    unknown = sorted(named - {"", *map(plain, known)})[:5]
    return [f"a row names {printable(name[:64])}, who is not among the people" for name in unknown]


def take_in(
    home: Home, tick: Tick, journal: Journal, listings: list[Listing], also: list[str] | None = None
) -> None:
    """`also` holds troubles to show beside the listings' own."""
    listed: set[str] = set()
    with home.ledger.transaction():
        troubles = {one.source: _take_rows(home, tick, one, listed) for one in listings}
        # Only a whole, clean output proves that a missing concern is done. One whose command
        # has left the settings, or has changed, needs that from them all.
        any_trouble = any(troubles.values())
        for concern in concerns.listed_by_commands_of(home.ledger, listings[0].owner):
            if concern.key not in listed and not troubles.get(concern.source, any_trouble):
                close(
                    home, journal, concern, State.GONE, tick.now, "its command no longer lists it"
                )
        complaints = [*filter(None, troubles.values()), *(also or ())]
        shown = home.masked_for_logs("; ".join(complaints))
        home.ledger.change(Intake, lambda intake: intake._replace(concern_trouble=shown))
    for complaint in complaints:
        journal.event("failed", "concerns", complaint)


def _person(row: Row) -> str:
    """Only a missing, null or empty name means the owner."""
    name = row.get("person")
    return "" if name is None else plain(str(name))


def _run(home: Home, tick: Tick, command: tuple[str, ...]) -> Listing:
    listing = Listing(home.person, command, [])
    try:
        printed = process.output_of("concerns", command, home.place(), tick.time_left(TIMEOUT))
    except Failure as failure:
        return listing._replace(trouble=failure.sentence)
    lines = [line for line in printed.splitlines() if line.strip()]
    if len(lines) > MOST_ROWS:
        return listing._replace(trouble=f"{command[0]} printed over {MOST_ROWS} rows")
    rows = [row for line in lines if (row := _row(line)) is not None]
    unread = len(lines) - len(rows)
    trouble = f"{command[0]} printed {unread} line(s) that are not JSON objects" if unread else ""
    return listing._replace(rows=rows, trouble=trouble)


def _row(line: bytes) -> Row | None:
    try:
        return lowered(json.loads(line))
    except ValueError, RecursionError:
        return None


def _take_rows(home: Home, tick: Tick, listing: Listing, listed: set[str]) -> str:
    """Adds the keys to `listed`, and returns the trouble, if any."""
    trouble, read = listing.trouble, {}
    for number, row in enumerate(listing.rows, 1):
        try:
            read[number] = read_concern(home, row, tick.now, is_listed=True)
        except ValueError as error:
            trouble = f"row {number} of {listing.command[0]}: {error}"
    twins = Counter(concern.key for concern in read.values())
    for number, concern in read.items():
        if not listing.rows[number - 1].get("key"):
            concern = concern._replace(key=key_for_amount(home, concern, twins[concern.key] > 1))
        try:
            concern = _with_first_times(home, tick, concern._replace(source=listing.source))
            listed.add(add(home, concern, tick.now).key)
        except (ValueError, Failure) as error:
            trouble = f"row {number} of {listing.command[0]}: {error}"
    return trouble


def _with_first_times(home: Home, tick: Tick, new: Concern) -> Concern:
    """While its text is unchanged, "10:00" or "in 2h" stays the time that it first meant."""
    old = concerns.find(home.ledger, new.key)
    if not old or not old.source or old.state is State.GONE:
        return new

    def is_unchanged(before: str | None, text: str | None) -> bool:
        if before is None:  # It was listed under ledger format 1, which kept no text.
            return bool(text and is_relative(text, home.zone, tick.now))
        return before == text

    # Under format 1 a reminder for a day alone stood at its midnight.
    was_a_day = old.due_text is None and old.due == day_start(new.due or 0, home.zone)
    due = old.due if was_a_day or is_unchanged(old.due_text, new.due_text) else new.due
    expires = old.expires if is_unchanged(old.expires_text, new.expires_text) else new.expires
    return new._replace(due=due or new.due, expires=expires or new.expires)
