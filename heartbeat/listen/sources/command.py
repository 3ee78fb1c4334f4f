"""Any program that prints transcript rows. It may print them all each time."""

from collections.abc import Iterator

from heartbeat.core import clock
from heartbeat.core.values import Turn
from heartbeat.listen.sources.rows import MAX_LINE, turns_in
from heartbeat.outside import process
from heartbeat.settings.schema import Service
from heartbeat.store.home import Home

MAX_OUTPUT = 20_000_000


def read(home: Home, source: Service, cursors: dict[str, str]) -> Iterator[Turn]:
    place = home.place().telling({"HEARTBEAT_SINCE": cursors.get("since", "")})
    printed = process.output_of("source", source.command, place, home.time_left(source.timeout), limit=MAX_OUTPUT)
    lines = (line if len(line) <= MAX_LINE else None for line in printed.splitlines())
    newest = 0.0
    for turn in turns_in(home, f"the output of {source.command[0]}", lines, whole=True):
        newest = max(newest, min(turn.at, home.now))
        yield turn
    if newest:
        cursors["since"] = clock.iso(newest, home.zone) or ""
