"""From the options of `simulate` to its one or two runs."""

from random import randrange

from heartbeat.cli.given import parsed
from heartbeat.cli.progress import with_progress
from heartbeat.core.files import read_text
from heartbeat.core.outcome import Go, UsageError
from heartbeat.core.typed import plain
from heartbeat.insight.forecasts import side_by_side
from heartbeat.insight.personas import PERSONAS, User, built_in_user, replayed_user
from heartbeat.insight.simulation import simulate, tick_times
from heartbeat.settings.load import FILE, load
from heartbeat.settings.readers import choice
from heartbeat.settings.schema import POLICIES, Settings
from heartbeat.store.home import Home

DAYS, MOST_DAYS = 30, 3660


def run_simulations(
    home: Home,
    persona: str | None,
    days: int | None,
    activity: str | None,
    policy: str | None,
    compare: str | None,
    schedule: str,
) -> Go:
    seed = randrange(1_000_000) if home.seed is None else home.seed
    settings = _with_policy(home.settings, policy)
    runs = [(settings.timing.policy, settings)]
    if compare and plain(compare) in POLICIES:
        runs.append((plain(compare), _with_policy(settings, compare)))
    elif compare:
        runs = [(FILE, settings), (compare, _with_policy(_from_file(home, compare), policy))]
    users = [_user(home, one, persona, days, activity, seed) for _, one in runs]
    forecasts = []
    for (name, one), user in zip(runs, users, strict=True):
        times = tick_times(schedule, user, one)
        forecast = simulate(home.options._replace(seed=seed), one, user, with_progress(times, len(times), name))
        forecasts.append({"name": name} | forecast)
    about = {"persona": users[0].name, "favourites": users[0].favourites, "days": users[0].days, "seed": seed}
    compared = {"compared": forecasts[1]} if compare else {}
    return Go(side_by_side(users[0], seed, forecasts), **about, **forecasts[0], **compared)


def _with_policy(settings: Settings, policy: str | None) -> Settings:
    chosen = parsed("--policy", choice(*POLICIES), policy or settings.timing.policy)
    return settings._replace(timing=settings.timing._replace(policy=chosen))


def _from_file(home: Home, path: str) -> Settings:
    try:
        return load(home.root, home.options.person, read_text(path))
    except UsageError as error:
        raise UsageError(f"--compare {path}, read in place of the home's file: {error}") from None


def _user(
    home: Home, settings: Settings, persona: str | None, days: int | None, activity: str | None, seed: int
) -> User:
    if days is not None and not 1 <= days <= MOST_DAYS:
        raise UsageError(f"--days takes 1 to {MOST_DAYS}")
    if activity and persona:
        raise UsageError("give either --persona or --activity")
    if activity:
        user = replayed_user(activity, settings.timezone)
        return user._replace(days=days or user.days)
    name = parsed("--persona", choice(*PERSONAS), persona or "responsive")
    return built_in_user(name, settings, home.moment.date(), days or DAYS, seed)
