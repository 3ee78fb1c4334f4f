"""Any program that prints transcript rows. It may print them all each time."""

from collections.abc import Iterator

from heartbeat.clients import process
from heartbeat.core.values import Turn
from heartbeat.listen.sources import Poll
from heartbeat.listen.sources.rows import MAX_LINE, turns_in
from heartbeat.settings.sources import CommandSource

MAX_OUTPUT = 20_000_000


def read(source: CommandSource, poll: Poll) -> Iterator[Turn]:
    place = poll.home.place().telling({"HEARTBEAT_SINCE": poll.cursors.get("since", "")})
    printed = process.output_of(
        "source", source.command, place, poll.tick.time_left(source.timeout), limit=MAX_OUTPUT
    )
    lines = (line if len(line) <= MAX_LINE else None for line in printed.splitlines())
    newest = 0.0
    for turn in turns_in(poll, f"the output of {source.command[0]}", lines, whole=True):
        newest = max(newest, min(turn.at, poll.tick.now))
        yield turn
    if newest:
        poll.cursors["since"] = poll.tick.iso(newest) or ""
