"""Commands that look and change nothing."""

from typing import Annotated

from typer import Option

from heartbeat.cli.given import look, parsed
from heartbeat.cli.registry import READS, command
from heartbeat.core import clock
from heartbeat.core.outcome import Go
from heartbeat.core.typed import parse_time
from heartbeat.steps.attempt import Result
from heartbeat.store.home import Home, Options

INSIGHT = "Looking"


@command("status", INSIGHT, "heartbeat status", READS)
def status(options: Options) -> Result:
    """State, posture, budget, and the last and next possible message."""
    from heartbeat.insight.status import status

    return look(options, "status", status)


@command("why", INSIGHT, "heartbeat why --day yesterday", READS)
def why(
    options: Options, day: Annotated[str | None, Option(metavar="DATE", help="Today if left out.")] = None
) -> Result:
    """Each tick's outcome, in a plain sentence."""
    from heartbeat.insight.why import why

    def work(home: Home) -> Go:
        at = parsed("--day", parse_time, day, home.zone, home.now) if day else home.now
        return why(home, clock.local(at, home.zone).date())

    return look(options, "why", work)
