"""Commands that look at a month, or into the future."""

from pathlib import Path
from random import randrange
from typing import Annotated

from typer import Option

from heartbeat.cli.given import parsed
from heartbeat.cli.progress import with_progress
from heartbeat.cli.registry import READS, command
from heartbeat.core.files import read_text, replace_file
from heartbeat.core.outcome import Go, UsageError
from heartbeat.core.parsing import parse_month, plain
from heartbeat.insight.forecasts import side_by_side
from heartbeat.insight.personas import PERSONAS, User, built_in_user, replayed_user
from heartbeat.insight.report import gather
from heartbeat.insight.report_page import as_page
from heartbeat.insight.report_text import as_text
from heartbeat.insight.simulation import forecast, tick_times
from heartbeat.settings.load import FILE, load
from heartbeat.settings.readers import choice, member_of
from heartbeat.settings.schema import Policy, Settings
from heartbeat.setup.schedule import HALF_HOURLY
from heartbeat.steps.attempt import Result, look
from heartbeat.steps.run import Options, Run, first_tick, open_home
from heartbeat.store.home import Home
from heartbeat.store.logs import month_of

DAYS, MOST_DAYS = 30, 3660


@command("report", "heartbeat report --html report.html", READS)
def report(
    options: Options,
    month: Annotated[str | None, Option(metavar="YYYY-MM", help="This month if left out.")] = None,
    html: Annotated[
        str | None, Option(metavar="FILE", help="Write it as one self-contained page.")
    ] = None,
) -> Result:
    """A month's messages, answers, topics, silences, tokens and tact."""

    def work(run: Run) -> Go:
        chosen = parsed("--month", parse_month, month) if month else month_of(run.tick.moment)
        found, language = gather(run, chosen), run.home.settings.language
        if not html:
            return Go(as_text(found, language), **found)
        if not options.dry_run:
            replace_file(Path(html), as_page(found, language))
        return Go(f"{'WOULD WRITE' if options.dry_run else 'WROTE'}: {html}", **found)

    return look(options, "report", work)


@command("simulate", "heartbeat simulate --persona office --compare table", (*READS, "seed"))
def simulate(
    options: Options,
    persona: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="responsive (the default), night-owl, office, picky, drifting or gone.",
        ),
    ] = None,
    days: Annotated[
        int | None, Option(metavar="N", help="30 if left out, or all of a replay.")
    ] = None,
    activity: Annotated[
        str | None, Option(metavar="FILE", help="Replay these times, one a line.")
    ] = None,
    policy: Annotated[str | None, Option(metavar="NAME", help="learned, table or score.")] = None,
    compare: Annotated[
        str | None, Option(metavar="POLICY|FILE", help="A second run, side by side.")
    ] = None,
    schedule: Annotated[str, Option(metavar="CRON", help="When it ticks.")] = HALF_HOURLY,
) -> Go:
    """Forecast the settings on a simulated user. The home stays untouched."""
    home, seed = open_home(options), options.chosen_seed()
    seed = randrange(1_000_000) if seed is None else seed
    today = first_tick(options, home).moment.date()
    if days is not None and not 1 <= days <= MOST_DAYS:
        raise UsageError(f"--days takes 1 to {MOST_DAYS}")
    if activity and persona:
        raise UsageError("give either --persona or --activity")

    def user_under(settings: Settings) -> User:
        if activity:
            user = replayed_user(Path(activity), settings.timezone)
            return user._replace(days=days or user.days)
        name = parsed("--persona", choice(*PERSONAS), persona or "responsive")
        return built_in_user(name, settings, today, days or DAYS, seed)

    runs = [(name, one, user_under(one)) for name, one in _to_compare(home, policy, compare)]
    forecasts = []
    for name, settings, user in runs:
        times = tick_times(schedule, user, settings)
        shown = with_progress(times, len(times), name)
        forecasts.append({"name": name} | forecast(home, settings, seed, user, shown))
    user = runs[0][2]
    about = {"persona": user.name, "favourites": user.favourites, "days": user.days, "seed": seed}
    compared = {"compared": forecasts[1]} if compare else {}
    return Go(side_by_side(user, seed, forecasts), **about, **forecasts[0], **compared)


def _to_compare(home: Home, policy: str | None, compare: str | None) -> list[tuple[str, Settings]]:
    """One or two sets of settings, each with its name."""
    settings = _with_policy(home.settings, policy)
    if not compare:
        return [(settings.timing.policy, settings)]
    if plain(compare) in list(Policy):
        other = _with_policy(settings, compare)
        return [(settings.timing.policy, settings), (other.timing.policy, other)]
    try:
        other = load(home.root, home.person, read_text(Path(compare))).settings
    except UsageError as error:
        raise UsageError(
            f"--compare {compare}, read in place of the home's file: {error}"
        ) from None
    return [(FILE, settings), (compare, _with_policy(other, policy))]


def _with_policy(settings: Settings, policy: str | None) -> Settings:
    chosen = parsed("--policy", member_of(Policy), policy or settings.timing.policy)
    return settings.replace(timing=settings.timing.replace(policy=chosen))
