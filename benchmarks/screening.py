"""the screen and the signal rules on long, repetitive text: four times the size should take four times as long"""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from benchmarks.measure import show
from heartbeat.core.outcome import Hold
from heartbeat.language.screen import screen_reply
from heartbeat.language.signals import read_signal
from heartbeat.language.tact import ScreenContext

UNITS = (
    "a",
    "a ",
    " \n",
    "<think>",
    "<",
    "[",
    "(*",
    "1.",
    "/a",
    "http://a",
    "NO_REPLY ",
    "token=",
    '"',
    "我",
    "不要，",
    "i want to ",
    "你 ",
)


def seconds(work: Callable[[str], object], unit: str, size: int) -> float:
    text = "So " + unit * (size // len(unit.encode())) + " then"
    began = time.perf_counter()
    with suppress(Hold):
        work(text)
    return time.perf_counter() - began


def run(_: Path) -> None:
    rows = [("", "slowest text", "16 KB", "64 KB", "")]
    for name, work in {
        "screen": lambda text: screen_reply(text, (), 300, ScreenContext()),
        "signals": read_signal,
    }.items():
        seconds(work, "預熱 warm ", 100)
        large, small, unit = max((seconds(work, unit, 64_000), seconds(work, unit, 16_000), unit) for unit in UNITS)
        rows.append((name, repr(unit), f"{small * 1000:.0f} ms", f"{large * 1000:.0f} ms", f"{large / small:.1f}×"))
    show(rows)
