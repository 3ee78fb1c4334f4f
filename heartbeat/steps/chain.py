"""The seven steps, in their order."""

from collections.abc import Callable, Iterator
from typing import Any

from heartbeat.core.outcome import Go
from heartbeat.steps.beat import live_beat
from heartbeat.steps.gate import gate
from heartbeat.steps.run import Push, Run
from heartbeat.store.beats import Stage

Step = Callable[..., Go]
STEPS = ("gate", "roll", "topic", "dedup", "compose", "send", "record")
_NEXT_STEP = {
    Stage.ROLLED: "topic",
    Stage.CHOSEN: "dedup",
    Stage.COMPOSING: "send",
    Stage.COMPOSED: "send",
}


def steps() -> Iterator[Step]:
    """A silent tick ends at one of the first two, and never loads those after it."""
    yield gate
    from heartbeat.steps.roll import roll

    yield roll
    from heartbeat.steps.speaking import SPEAKING

    yield from SPEAKING


def all_steps(run: Run) -> Go:
    done = {}
    for step in steps():
        done[step.__name__] = step(run.begin(step.__name__))
        run = run._replace(has_gathered=True)
    rolled, sent = done["roll"].fields, done["send"]
    shown = {name: rolled[name] for name in ("mode", "time_bucket", "probability", "random_roll")}
    return Go(sent.line, **shown, style=done["topic"].fields["style"], **sent.fields)


def alone(run: Run, name: str, *arguments: Any) -> Go:
    """One step as a command. A dry run that needs a beat first walks through the earlier steps."""
    if not run.home.keeps and not (arguments and arguments[0] is not None) and name != "roll":
        run = _walk_up_to(run, name)
    return _named(name)(run.begin(name), *arguments)


def is_tick(command: str) -> bool:
    return command in (*STEPS, "run")


def _walk_up_to(run: Run, name: str) -> Run:
    beat = live_beat(run)
    first = STEPS.index(_NEXT_STEP[beat.stage]) if beat else 0
    for earlier in STEPS[first : STEPS.index(name)]:
        _named(earlier)(
            run._replace(push=Push.FORCE if run.forced else Push.PREVIEW).begin(earlier)
        )
        run = run._replace(has_gathered=True)
    return run


def _named(name: str) -> Step:
    return next(step for step in steps() if step.__name__ == name)
