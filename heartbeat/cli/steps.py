"""The chain's commands."""

import json
import sys
from collections import Counter
from enum import StrEnum, auto
from typing import Annotated, Any

from typer import Argument, Option

from heartbeat.cli.given import parsed, standard_input
from heartbeat.cli.output import as_json, complain, exit_code, report
from heartbeat.cli.progress import with_progress
from heartbeat.cli.registry import STEP, command
from heartbeat.core.outcome import Go, Hold, UsageError
from heartbeat.core.parsing import parse_duration
from heartbeat.language.screen import MAX_BYTES
from heartbeat.settings.channels import ConsoleChannel
from heartbeat.settings.load import people
from heartbeat.settings.readers import member_of
from heartbeat.steps import chain
from heartbeat.steps.attempt import Result, attempt
from heartbeat.steps.run import Options
from heartbeat.steps.sweep import sweep
from heartbeat.store.sent_lines import one_line

Major = Annotated[str | None, Argument(help="The major topic.")]
Sub = Annotated[str | None, Argument(help="The sub-topic.")]


class Scheduler(StrEnum):
    OPENCLAW = auto()
    HERMES = auto()


@command("run", "heartbeat run --dry-run", STEP)
def run(
    options: Options,
    everyone: Annotated[bool, Option("--all", help="One tick for each of the people.")] = False,
    deadline: Annotated[
        str | None,
        Option(
            metavar="DURATION", help="With --all, the time for the sweep (default limits.timeout)."
        ),
    ] = None,
    host: Annotated[
        str | None, Option(metavar="openclaw|hermes", help="Speak that scheduler's conventions.")
    ] = None,
) -> Result | int:
    """All seven steps in one process."""
    if everyone and (host or options.person):
        raise UsageError("--all goes with neither --host nor --person")
    if everyone:
        return _run_all(
            options, parsed("--deadline", parse_duration, deadline) if deadline else None
        )
    if deadline:
        raise UsageError("--deadline goes with --all; for one tick, set limits.timeout")
    if host:
        return _run_for_host(options, parsed("--host", member_of(Scheduler), host))
    return attempt(options, "run", chain.all_steps)


@command("gate", "heartbeat gate && heartbeat roll", STEP)
def gate(options: Options) -> Result:
    """Read new messages, then check whether anything may be said now."""
    return _step(options, "gate")


@command("roll", "heartbeat roll warm", STEP)
def roll(
    options: Options,
    mode: Annotated[str | None, Argument(help="The emotion mode; inferred if left out.")] = None,
) -> Result:
    """Decide whether to speak: by the dice, unless something is due."""
    return _step(options, "roll", mode)


@command("topic", "heartbeat topic --json", STEP)
def topic(options: Options) -> Result:
    """Pick the one thing to say.

    It prints the major, the sub and the style, with tabs between them.
    """
    return _step(options, "topic")


@command("dedup", "heartbeat dedup culture films", STEP)
def dedup(options: Options, major: Major = None, sub: Sub = None) -> Result:
    """Hold if that topic went out today."""
    return _step(options, "dedup", major, sub)


@command("compose", "heartbeat compose culture films", STEP)
def compose(options: Options, major: Major = None, sub: Sub = None) -> Result:
    """Gather material, word the message and screen it."""
    return _step(options, "compose", major, sub)


@command("send", 'heartbeat send "Rain at five."', STEP)
def send(
    options: Options,
    text: Annotated[
        str | None, Argument(help="Your own text, or - for stdin; it is recorded too.")
    ] = None,
    beat: Annotated[
        int | None, Option(metavar="ID", help="The beat that the text words, from `topic --json`.")
    ] = None,
) -> Result:
    """Check everything once more, and deliver the message."""
    if beat is not None and text is None:
        raise UsageError("--beat goes with a text of your own")
    return _step(options, "send", standard_input(MAX_BYTES) if text == "-" else text, beat)


@command("record", 'heartbeat record culture films "Seen any?"', STEP)
def record(
    options: Options,
    major: Major = None,
    sub: Sub = None,
    text: Annotated[
        str | None, Argument(help="What was sent some other way, or - for stdin.")
    ] = None,
    mode: Annotated[str | None, Option(metavar="NAME", help="The emotion mode to log.")] = None,
) -> Result:
    """Write the message to the sent log."""
    text = standard_input(MAX_BYTES) if text == "-" else text
    return _step(options, "record", major, sub, text, mode)


def _step(options: Options, name: str, *arguments: Any) -> Result:
    return attempt(options, name, lambda run: chain.alone(run, name, *arguments))


def _run_for_host(options: Options, host: Scheduler) -> int:
    """A host's scheduler passes what is printed on to the user, and any exit but 0 as an error.

    So a failure is left to the log and the doctor.
    """
    result = attempt(options, "run", chain.all_steps)
    code = exit_code(result.outcome)
    # The console has printed the message. After any other channel, the host has nothing to deliver.
    by_console = result.run and isinstance(result.run.home.settings.channel, ConsoleChannel)
    if options.json or options.dry_run or (code > 1 and sys.stderr.isatty()):
        report(result, options)
        return 0 if code == 1 else code
    if host is Scheduler.HERMES and not (code == 0 and by_console):
        print('{"wakeAgent": false}')
    return 0


def _run_all(options: Options, seconds: float | None) -> int:
    count = len(people(options.root))
    if not count:
        raise UsageError("there are no people to sweep; add one with `heartbeat people add NAME`")
    outcomes = dict(sorted(with_progress(sweep(options, seconds), count, "Sweeping")))
    sent = sum(isinstance(outcome, Go) for outcome in outcomes.values())
    held = Counter(outcome.reason for outcome in outcomes.values() if isinstance(outcome, Hold))
    failed = {name: one for name, one in outcomes.items() if not isinstance(one, Go | Hold)}
    for name, failure in failed.items():
        complain(options, one_line(f"{name}: {failure}"))
    if options.json:
        verdict = {"outcome": "failed" if failed else "go", "reason": "people" if failed else None}
        counts = {"sent": sent, "held": held.total(), "failed": len(failed), "reasons": held}
        each = {name: as_json(Result(outcome)) for name, outcome in outcomes.items()}
        print(json.dumps(verdict | counts | {"people": each}, ensure_ascii=False))
    else:
        reasons = ", ".join(f"{reason} {times}" for reason, times in held.most_common())
        went = f"{sent} {'would be sent' if options.dry_run else 'sent'}"
        stayed = f"{held.total()} held ({reasons})" if reasons else "0 held"
        print(f"SWEPT {count}: {went}, {stayed}, {len(failed)} failed")
    return 3 if failed else 0
