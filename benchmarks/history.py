"""every command on ten years of history beside none, then report and simulate in silent ticks"""

import shlex
import shutil
from datetime import date
from functools import partial
from pathlib import Path

from benchmarks.measure import HEARTBEAT, NIGHT, SETTINGS, Cost, middle, new_home, once, show, side_by_side, silent_tick
from heartbeat.core.clock import FOREVER
from heartbeat.core.tick import Tick
from heartbeat.insight.personas import built_in_user
from heartbeat.insight.simulation import EmptyHome, Nobody, play, tick_times
from heartbeat.settings.load import load
from heartbeat.setup.schedule import HALF_HOURLY
from heartbeat.steps.run import Run
from heartbeat.store.home import Home
from heartbeat.store.journal import Journal
from heartbeat.store.logs import Log, Logs

ROUNDS = 7
# In this order, on one copy of the home. The silent tick before them does the day's upkeep.
COMMANDS = (
    *("gate", "roll --force", "topic", "dedup", "compose", "send", "record", "run --force", "run --dry-run --force"),
    *("status", "why", "report", "probe", "context", "questions", "interests", "screen", "feedback up"),
    *("heard 'a quiet evening'", "concern add alert Rain", "concern list", "memory add Bees", "memory list"),
    *("memory forget Bees", "pause 1h", "resume", "config show", "config set limits.daily_cap 4", "cron print"),
)


def ten_years(path: Path) -> Path:
    """Lived through by the real steps, with their logs, up to the last day of a month."""
    loaded, first_day = load(new_home(path)), date(2017, 3, 31)
    settings = loaded.settings
    user = built_in_user("responsive", settings, first_day, (date(2027, 3, 31) - first_day).days, seed=1)
    home = EmptyHome(Home(path, "", loaded), settings)
    home.logs = Logs(path / "logs", keep=True)
    tick = Tick(0, home.zone, FOREVER, "1", is_fixed=True)
    play(Run(home, tick, Journal(home, "run", tick), Nobody()), user, tick_times(HALF_HOURLY, user, settings))
    home.ledger.run("VACUUM INTO ?", (str(path / "state.db"),))
    return path


def one_round(original: Path, copy: Path) -> dict[str, Cost]:
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(original, copy)
    once([HEARTBEAT, "run"], copy, "2027-03-31 08:45")
    costs = {"run, silent": once([HEARTBEAT, "run"], copy, "2027-03-31 08:46", "HOLD quiet")}
    for command in COMMANDS:
        now, expect = "2027-03-31 09:00", "" if command != "record" else "RECORDED"
        costs[command] = once([HEARTBEAT, *shlex.split(command)], copy, now, expect, stdin="Rain at five.")
    return costs


def run(folder: Path) -> None:
    homes = {"none": new_home(folder / "none"), "ten years": ten_years(folder / "old")}
    sent = sum(
        len(Logs(folder / "old/logs", False).read(Log.SENT, path.name[23:30]))
        for path in (folder / "old/logs").glob("heartbeat_sent*")
    )
    print(f"{sent:,} messages, a ledger of {(folder / 'old/state.db').stat().st_size / 1e6:.1f} MB\n")
    rounds = [[one_round(home, folder / "copy") for home in homes.values()] for _ in range(ROUNDS)]
    costs = {name: [middle(pair[side][name] for pair in rounds) for side in (0, 1)] for name in rounds[0][0]}
    show([("", *homes, ""), *((name, new.time, old.time, old.times(new)) for name, (new, old) in costs.items())])
    print()
    year = [HEARTBEAT, "simulate", "--days", "365"]
    trials = {
        "silent tick": silent_tick(folder),
        "report, a full month": partial(once, [HEARTBEAT, "report"], folder / "old", NIGHT),
        "report --html": partial(once, [HEARTBEAT, "report", "--html", str(folder / "page")], folder / "old", NIGHT),
        "simulate, a year": partial(once, year, new_home(folder / "year", SETTINGS), expect="365 days"),
    }
    found = side_by_side(trials, ROUNDS)
    show((name, cost.time, cost.times(found["silent tick"])) for name, cost in found.items())
