"""run --all, with 1,000 silent recipients and with 100 who all send"""

import time
from functools import partial
from pathlib import Path

from benchmarks.measure import HEARTBEAT, NIGHT, SETTINGS, missed_roll, new_home, once, show, side_by_side, silent_tick
from tests.support.server import Server, completion

SWEEP = [HEARTBEAT, "run", "--all"]


def crowd(path: Path, size: int, shared: str, own: str = "enabled = true\n") -> Path:
    new_home(path, SETTINGS + shared)
    for number in range(size):
        new_home(path / "people" / f"p{number}", own)
    return path


def run(folder: Path) -> None:
    silent = crowd(folder / "silent", 1000, "timing.coefficient = 0\n")
    trials = {
        "one tick, held by a gate": silent_tick(folder),
        "1,000 held by a gate": partial(once, SWEEP, silent, NIGHT, "(quiet 1000)"),
        "1,000 missed rolls": missed_roll(
            crowd(folder / "rolls", 1000, "timing.coefficient = 0\n"), SWEEP, "(dice 1000)"
        ),
    }
    costs = side_by_side(trials, 7)
    rows = [
        (name, cost.time, cost.memory, cost.times(costs["one tick, held by a gate"])) for name, cost in costs.items()
    ]
    model, chat = Server(lambda _: time.sleep(1) or completion("A walk might be nice.")), Server({"ok": True})
    shared = f'timing.coefficient = 10\n[models.default]\nbase_url = "{model.url}"\nname = "slow"\n'
    home = crowd(folder / "sending", 100, shared, f'[channel]\ntype = "webhook"\nurl = "{chat.url}"\n')
    cost = once(SWEEP, home, expect="100 sent")
    show([*rows, (f"{len(chat.requests)} sent, with a model that takes 1 s", cost.time, cost.memory, "")])
