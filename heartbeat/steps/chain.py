"""The chain. A step's module is loaded when its turn comes, so a silent tick loads no composing or channel code."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any

from heartbeat.core.outcome import Go
from heartbeat.steps.upkeep import live_beat
from heartbeat.store.home import Home

STEPS = ("gate", "roll", "topic", "dedup", "compose", "send", "record")
_NEXT_FOR_STAGE = {"rolled": "topic", "chosen": "dedup", "composing": "send", "composed": "send"}


def is_tick(step_name: str) -> bool:
    return step_name in (*STEPS, "run")


@cache
def _function(name: str) -> Callable[..., Go]:
    function: Callable[..., Go] = getattr(import_module(f"heartbeat.steps.{name}"), name)
    return function


def step(home: Home, name: str, *arguments: Any) -> Go:
    home.begin(name)
    return _function(name)(home, *arguments)


def run(home: Home) -> Go:
    results = {name: step(home, name) for name in STEPS}
    rolled = {name: results["roll"].fields[name] for name in ("mode", "time_bucket", "probability", "random_roll")}
    return Go(results["send"].line, **rolled, style=results["topic"].fields["style"], **results["send"].fields)


def alone(home: Home, name: str, *arguments: Any) -> Go:
    """One step as a command. A dry run that needs a beat walks through the steps that would have made it."""
    if home.options.dry_run and name not in ("gate", "roll") and (not arguments or arguments[0] is None):
        beat = live_beat(home)
        home.previewing = True
        for earlier in STEPS[STEPS.index(_NEXT_FOR_STAGE[beat.stage]) if beat else 0 : STEPS.index(name)]:
            step(home, earlier)
        home.previewing = False
    return step(home, name, *arguments)
