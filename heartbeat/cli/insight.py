"""Commands that look and change nothing."""

from typing import Annotated

from typer import Option

from heartbeat.cli.given import look, parsed
from heartbeat.cli.registry import READS, command
from heartbeat.core import clock
from heartbeat.core.files import replace_file
from heartbeat.core.outcome import Go
from heartbeat.core.typed import parse_month, parse_time
from heartbeat.setup.schedule import DEFAULT_SCHEDULE
from heartbeat.steps.attempt import Result
from heartbeat.store.home import Home, Options, open_home
from heartbeat.store.logs import month_of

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


@command("report", INSIGHT, "heartbeat report --html report.html", READS)
def report(
    options: Options,
    month: Annotated[str | None, Option(metavar="YYYY-MM", help="This month if left out.")] = None,
    html: Annotated[str | None, Option(metavar="FILE", help="Write it as one self-contained page.")] = None,
) -> Result:
    """A month's messages, answers, topics, silences, tokens and tact."""
    from heartbeat.insight.report import gather
    from heartbeat.insight.report_text import as_text

    def work(home: Home) -> Go:
        found = gather(home, parsed("--month", parse_month, month) if month else month_of(home.moment))
        if not html:
            return Go(as_text(found, home.settings.language), **found)
        from heartbeat.insight.report_page import as_page

        if not options.dry_run:
            replace_file(html, as_page(found, home.settings.language))
        return Go(f"{'WOULD WRITE' if options.dry_run else 'WROTE'}: {html}", **found)

    return look(options, "report", work)


@command("simulate", INSIGHT, "heartbeat simulate --persona office --compare table", (*READS, "seed"))
def simulate(
    options: Options,
    persona: Annotated[
        str | None, Option(metavar="NAME", help="responsive (the default), night-owl, office, picky, drifting or gone.")
    ] = None,
    days: Annotated[int | None, Option(metavar="N", help="30 if left out, or all of a replay.")] = None,
    activity: Annotated[str | None, Option(metavar="FILE", help="Replay these times, one a line.")] = None,
    policy: Annotated[str | None, Option(metavar="NAME", help="learned, table or score.")] = None,
    compare: Annotated[str | None, Option(metavar="POLICY|FILE", help="A second run, side by side.")] = None,
    schedule: Annotated[str, Option(metavar="CRON", help="When it ticks.")] = DEFAULT_SCHEDULE,
) -> Go:
    """Forecast the settings on a simulated user. The home stays untouched."""
    from heartbeat.cli.simulate import run_simulations

    return run_simulations(open_home(options), persona, days, activity, policy, compare, schedule)
