"""Timing commands in turn, so that a change in the machine's load falls on all alike."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from itertools import count
from pathlib import Path
from statistics import median
from typing import NamedTuple

from heartbeat.insight.columns import columns

HEARTBEAT = str(Path(sys.executable).with_name("heartbeat"))
NIGHT, EVENING = "2027-03-31 03:15", "2027-03-31 19:15"
SETTINGS = 'timezone = "Asia/Shanghai"\n'

# A child starts with its parent's peak memory, so a small process does the starting.
_LAUNCHER = """
import os, sys, time
began = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(f"\\n{time.perf_counter() - began} {usage.ru_maxrss} {os.waitstatus_to_exitcode(status)}")
"""


class Cost(NamedTuple):
    seconds: float
    mebibytes: float

    @property
    def time(self) -> str:
        return f"{self.seconds * 1000:.0f} ms" if self.seconds < 2 else f"{self.seconds:.1f} s"

    @property
    def memory(self) -> str:
        return f"{self.mebibytes:.0f} MiB"

    def times(self, other: Cost) -> str:
        return f"{self.seconds / other.seconds:.2f}×"


Trial = Callable[[], Cost]


def once(command: Sequence[str], home: Path, now: str = EVENING, expect: str = "", stdin: str = "") -> Cost:
    """`expect` must be in what it prints, so that the wrong thing is never timed."""
    variables = {"PATH": os.defpath, "HEARTBEAT_HOME": str(home), "HEARTBEAT_NOW": now, "HEARTBEAT_SEED": "1"}
    launch = [sys.executable, "-SI", "-c", _LAUNCHER, *command]
    ran = subprocess.run(launch, env=variables, input=stdin, capture_output=True, text=True, check=True)
    printed, _, figures = ran.stdout.rstrip().rpartition("\n")
    seconds, peak, code = figures.split()
    if code not in ("0", "1") or ran.stderr or expect not in printed:
        raise SystemExit(f"{command} exited with {code}: {printed[-500:]} {ran.stderr}")
    return Cost(float(seconds), int(peak) / (1024**2 if sys.platform == "darwin" else 1024))


def side_by_side(trials: dict[str, Trial], rounds: int) -> dict[str, Cost]:
    """Medians, after one round of warming up."""
    costs = [{name: trial() for name, trial in trials.items()} for _ in range(rounds + 1)][1:]
    return {name: middle(each[name] for each in costs) for name in trials}


def middle(costs: Iterable[Cost]) -> Cost:
    return Cost(*map(median, zip(*costs, strict=True)))


def new_home(path: Path, settings: str = SETTINGS) -> Path:
    path.mkdir(parents=True)
    (path / "heartbeat.toml").write_text(settings)
    return path


def silent_tick(folder: Path) -> Trial:
    """The unit that other costs are given in."""
    home = new_home(folder / "unit")
    return lambda: once([HEARTBEAT, "run"], home, NIGHT, "HOLD quiet")


def missed_roll(home: Path, command: Sequence[str], expect: str = "HOLD dice") -> Trial:
    """Each in a new slot, so that it writes the ledger and two logs. The home's coefficient must be 0."""
    slots = (f"2027-03-{20 + n // 28} {9 + n % 28 // 2:02}:{15 + n % 2 * 30}" for n in count())
    return lambda: once(command, home, next(slots), expect)


def show(rows: Iterable[Sequence[object]]) -> None:
    print(columns(rows), flush=True)
