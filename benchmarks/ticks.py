"""a silent tick beside one proactive-gate decision, and commands beside an empty typer command"""

import json
import sys
from collections.abc import Callable
from functools import partial
from itertools import count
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


def _minute_tick(folder: Path) -> partial:
    home = new_home(folder, SETTINGS)
    events = ("interview", "exam", "operation", "driving test")
    for number in range(16):
        told = f"I have my {events[number % 4]} on April {number + 2} at 2pm"
        once([HEARTBEAT, "heard", told], home, f"2027-03-30 12:{number:02}", "event")
    for number in range(17):
        once([HEARTBEAT, "concern", "add", "approval", f"Quote {number}"], home, NIGHT)
        once([HEARTBEAT, "remind", f"friday at 5 job {number}"], home, NIGHT)
    return partial(once, ["/usr/bin/env", "HEARTBEAT_TICK=1m", HEARTBEAT, "run"], home, NIGHT, "HOLD quiet")


def _with_a_key(folder: Path) -> partial:
    (new_home(folder) / ".env").write_text("MODEL_KEY=made-up\n")
    return partial(once, [HEARTBEAT, "run"], folder, NIGHT, "HOLD quiet")


def _with_words(folder: Path, words: str) -> Callable[[], object]:
    """A tick that finds one new message, and has no model."""
    home = new_home(folder, f'{SETTINGS}[[sources]]\ntype = "jsonl"\npath = "chat.jsonl"\n')
    seconds = count()

    def tick() -> object:
        row = {"role": "user", "content": words, "timestamp": f"2027-03-08 12:00:{next(seconds):02}"}
        with (home / "chat.jsonl").open("a") as chat:
            print(json.dumps(row), file=chat)
        return once([HEARTBEAT, "run"], home, "2027-03-08 12:01", "HOLD idle")

    return tick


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
        "a tick a minute, 50 things waiting": _minute_tick(folder / "minute"),
        "run, with a key in .env": _with_a_key(folder / "key"),
        "python doing nothing": partial(once, [sys.executable, "-c", ""], folder),
    }
    costs = side_by_side(trials, 121)
    show((name, cost.time, cost.memory, cost.times(costs["proactive-gate"])) for name, cost in costs.items())
    print()
    said = {
        "chat, English": "I walked to the market for some vegetables.",
        "chat, Chinese": "中午去菜市场买了点青菜。",
        "a request, English": "remind me tomorrow at 9 to call the bank",
        "a request, Chinese": "明天九点提醒我给银行打电话",
    }
    trials = {name: _with_words(folder / name, words) for name, words in said.items()}
    costs = side_by_side({"proactive-gate": partial(once, peer, folder, expect="allowed:")} | trials, 11)
    show((name, cost.time, cost.memory, cost.times(costs["proactive-gate"])) for name, cost in costs.items())
    print()
    trials = {"empty typer command": partial(once, [sys.executable, "-c", EMPTY_TYPER], folder)}
    trials |= {
        name: partial(once, [HEARTBEAT, name], homes[0], "2027-03-20 22:50") for name in ("status", "why", "--help")
    }
    costs = side_by_side(trials, 21)
    show((name, cost.time, cost.times(costs["empty typer command"])) for name, cost in costs.items())
