"""a silent tick beside one proactive-gate decision, and commands beside an empty typer command"""

import sys
from functools import partial
from pathlib import Path

from benchmarks.measure import HEARTBEAT, NIGHT, SETTINGS, missed_roll, new_home, once, show, side_by_side, silent_tick
from heartbeat.steps.chain import STEPS

PEER = """
import sys
from datetime import UTC, datetime
from proactive_gate import Candidate, EvaluateInput, Gate, SqliteStore, UserState, default_checks

gate = Gate(default_checks(daily_limit=5), SqliteStore(sys.argv[1]))
user = UserState(id="user", consent=True, timezone="Asia/Shanghai")
print("allowed:", gate.evaluate(EvaluateInput(user, Candidate(id="one", type="chat"), datetime.now(UTC))).allowed)
"""
EMPTY_TYPER = "import typer; typer.run(lambda: None)"


def run(folder: Path) -> None:
    chain = ["/bin/sh", "-c", " && ".join(f"{HEARTBEAT} {step}" for step in STEPS)]
    homes = [new_home(folder / name, f"{SETTINGS}timing.coefficient = 0\n") for name in ("run", "chain", "looks")]
    peer = [sys.executable, "-c", PEER, str(folder / "peer.db")]
    trials = {
        "proactive-gate": partial(once, peer, folder, expect="allowed:"),
        "run, held by a gate": silent_tick(folder),
        "run, missed roll": missed_roll(homes[0], [HEARTBEAT, "run"]),
        "chain, held by a gate": partial(once, chain, homes[2], NIGHT, "HOLD quiet"),
        "chain, missed roll": missed_roll(homes[1], chain),
        "python doing nothing": partial(once, [sys.executable, "-c", ""], folder),
    }
    costs = side_by_side(trials, 41)
    show((name, cost.time, cost.memory, cost.times(costs["proactive-gate"])) for name, cost in costs.items())
    print()
    trials = {"empty typer command": partial(once, [sys.executable, "-c", EMPTY_TYPER], folder)}
    trials |= {
        name: partial(once, [HEARTBEAT, name], homes[0], "2027-03-20 22:50") for name in ("status", "why", "--help")
    }
    costs = side_by_side(trials, 21)
    show((name, cost.time, cost.times(costs["empty typer command"])) for name, cost in costs.items())
