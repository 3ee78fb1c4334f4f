"""a tick that finds 100 new turns, with 5,000 memories beside 500"""

import json
import shutil
from functools import partial
from pathlib import Path
from random import Random
from string import ascii_lowercase

from benchmarks.measure import HEARTBEAT, SETTINGS, Cost, new_home, once, show, side_by_side
from benchmarks.transcripts import SOURCE

DICE = Random(1)
WORDS = ["".join(DICE.choices(ascii_lowercase, k=DICE.randint(4, 8))) for _ in range(3000)]
# Half last until they are forgotten, and half are renewed by a mention.
TAILS = ("added by hand, 2027-01-08", "said in chat, 2027-01-08; until 2027-07-01T12:00:00+08:00")


def sentence(length: int) -> str:
    return " ".join(DICE.choices(WORDS, k=length))


def prepared(path: Path, memories: int) -> Path:
    """Every tenth turn states a fact."""
    home = new_home(path, SETTINGS + SOURCE)
    (home / "memory").mkdir()
    lines = (f"- I keep {sentence(3)} (source: {TAILS[number % 2]})\n" for number in range(memories))
    (home / "memory/profile.md").write_text("".join(lines))
    (home / "chat.jsonl").touch()
    once([HEARTBEAT, "probe"], home, "2027-03-08 08:00")
    texts = (sentence(12) if number % 10 else f"I'm allergic to {sentence(1)}" for number in range(100))
    rows = (
        {"role": "user", "content": text, "timestamp": f"2027-03-08 {10 + number // 60}:{number % 60:02}"}
        for number, text in enumerate(texts)
    )
    (home / "chat.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return home


def tick(home: Path) -> Cost:
    shutil.rmtree(copy := home.with_name("copy"), ignore_errors=True)
    return once([HEARTBEAT, "run"], shutil.copytree(home, copy), "2027-03-08 12:00", "HOLD idle")


def run(folder: Path) -> None:
    trials = {f"{count:,} memories": partial(tick, prepared(folder / str(count), count)) for count in (500, 5000)}
    costs = side_by_side(trials, 5)
    show((name, cost.time, cost.memory, cost.times(costs["500 memories"])) for name, cost in costs.items())
