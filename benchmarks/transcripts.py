"""a tick with a 200 MB transcript beside one with none"""

import json
from datetime import datetime
from functools import partial
from pathlib import Path
from random import Random
from string import ascii_lowercase

from benchmarks.measure import HEARTBEAT, NIGHT, SETTINGS, new_home, once, show, side_by_side, silent_tick
from heartbeat.core.clock import DAY

SIZE = 200_000_000
SOURCE = '[[sources]]\ntype = "jsonl"\npath = "chat.jsonl"\n'


def write_transcript(path: Path, days: int) -> None:
    """Short user turns, longer answers and tool results, spread evenly over the days before the tick."""
    dice, end = Random(1), datetime.fromisoformat(f"{NIGHT}+08:00").timestamp()
    words = ["".join(dice.choices(ascii_lowercase, k=dice.randint(2, 8))) for _ in range(5000)]
    with path.open("w") as file:
        while (written := file.tell()) < SIZE:
            at = end - days * DAY * (1 - written / SIZE)
            for role, length in (("user", 15), ("toolResult", 400), ("assistant", 120)):
                text = " ".join(dice.choices(words, k=length))
                file.write(json.dumps({"role": role, "content": text, "timestamp": at}) + "\n")


def run(folder: Path) -> None:
    trials, first = {"no transcript": silent_tick(folder)}, []
    for days in (365, 2):
        home = new_home(folder / str(days), SETTINGS + SOURCE)
        write_transcript(home / "chat.jsonl", days)
        trials[f"200 MB from {days} days"] = tick = partial(once, [HEARTBEAT, "run"], home, NIGHT, "HOLD quiet")
        cost = tick()
        first.append((f"200 MB from {days} days, first tick", cost.time, cost.memory, ""))
    costs = side_by_side(trials, 41)
    show(
        [*((name, cost.time, cost.memory, cost.times(costs["no transcript"])) for name, cost in costs.items()), *first]
    )
