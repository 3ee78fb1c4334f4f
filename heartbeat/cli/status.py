"""The two commands for a quick look."""

from typing import Annotated

from typer import Option

from heartbeat.cli.given import parsed
from heartbeat.cli.registry import READS, command
from heartbeat.core import clock
from heartbeat.core.outcome import Go
from heartbeat.insight.status import status_of
from heartbeat.insight.why import day_in_sentences
from heartbeat.steps.attempt import Result, look
from heartbeat.steps.run import Options, Run, time_given


@command("status", "heartbeat status", READS)
def status(options: Options) -> Result:
    """Show where things stand: reminders, quiet, and the next possible message."""
    return look(options, "status", status_of)


@command("why", "heartbeat why --day yesterday", READS)
def why(
    options: Options,
    day: Annotated[str | None, Option(metavar="DATE", help="Today if left out.")] = None,
) -> Result:
    """Tell why it spoke or stayed silent, through one day."""

    def work(run: Run) -> Go:
        now, zone = run.tick.now, run.tick.zone
        at = parsed("--day", time_given, day, zone, now) if day else now
        return day_in_sentences(run.home, clock.local(at, zone).date())

    return look(options, "why", work)
