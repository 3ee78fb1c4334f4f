"""The chain's commands."""

import sys
from typing import Annotated, Any

from typer import Argument, Option

from heartbeat.cli.given import look, parsed, standard_input
from heartbeat.cli.output import report
from heartbeat.cli.registry import READS, STEP, command
from heartbeat.core.outcome import Hold, UsageError
from heartbeat.core.typed import parse_duration
from heartbeat.settings.readers import choice
from heartbeat.steps import chain
from heartbeat.steps.attempt import Result, attempt
from heartbeat.store.home import Options

CHAIN = "The chain"
MAX_INPUT = 64 * 1024
Major = Annotated[str | None, Argument(help="The major topic.")]
Sub = Annotated[str | None, Argument(help="The sub-topic.")]


def _step(options: Options, name: str, *arguments: Any) -> Result:
    return attempt(options, name, lambda home: chain.alone(home, name, *arguments))


@command("run", CHAIN, "heartbeat run --dry-run", STEP)
def run(
    options: Options,
    everyone: Annotated[bool, Option("--all", help="One tick for each of the people.")] = False,
    deadline: Annotated[
        str | None, Option(metavar="DURATION", help="With --all, the time for the sweep (default limits.timeout).")
    ] = None,
    host: Annotated[str | None, Option(metavar="openclaw|hermes", help="Speak that scheduler's conventions.")] = None,
) -> Result | int:
    """All seven steps in one process."""
    if everyone and (host or options.person):
        raise UsageError("--all goes with neither --host nor --person")
    if everyone:
        from heartbeat.cli.sweep import run_all

        return run_all(options, parsed("--deadline", parse_duration, deadline) if deadline else None)
    if deadline:
        raise UsageError("--deadline goes with --all; for one tick, set limits.timeout")
    if host:
        from heartbeat.cli.hosts import run_for_host

        return run_for_host(options, parsed("--host", choice("openclaw", "hermes"), host))
    return attempt(options, "run", chain.run)


@command("gate", CHAIN, "heartbeat gate && heartbeat roll", STEP)
def gate(options: Options) -> Result:
    """Listen, then check off, paused, quiet, idle, cap and cooldown."""
    return _step(options, "gate")


@command("roll", CHAIN, "heartbeat roll warm", STEP)
def roll(
    options: Options, mode: Annotated[str | None, Argument(help="The emotion mode; inferred if left out.")] = None
) -> Result:
    """Check the gates, roll the dice and open the beat."""
    return _step(options, "roll", mode)


@command("topic", CHAIN, "heartbeat topic --json", STEP)
def topic(options: Options) -> Result:
    """Pick the one thing to say.

    It prints the major, the sub and the style, with tabs between them.
    """
    return _step(options, "topic")


@command("dedup", CHAIN, "heartbeat dedup culture films", STEP)
def dedup(options: Options, major: Major = None, sub: Sub = None) -> Result:
    """Hold if that topic went out today."""
    return _step(options, "dedup", major, sub)


@command("compose", CHAIN, "heartbeat compose culture films", STEP)
def compose(options: Options, major: Major = None, sub: Sub = None) -> Result:
    """Gather material, word the message and screen it."""
    return _step(options, "compose", major, sub)


@command("send", CHAIN, 'heartbeat send "Rain at five."', STEP)
def send(
    options: Options,
    text: Annotated[str | None, Argument(help="Your own text, or - for stdin; it is recorded too.")] = None,
) -> Result:
    """Gate again, screen, claim and deliver."""
    return _step(options, "send", standard_input(MAX_INPUT) if text == "-" else text)


@command("record", CHAIN, 'heartbeat record culture films "Seen any?"', STEP)
def record(
    options: Options,
    major: Major = None,
    sub: Sub = None,
    text: Annotated[str | None, Argument(help="What was sent some other way, or - for stdin.")] = None,
    mode: Annotated[str | None, Option(metavar="NAME", help="The emotion mode to log.")] = None,
) -> Result:
    """Append the sent line and close the beat."""
    return _step(options, "record", major, sub, standard_input(MAX_INPUT) if text == "-" else text, mode)


@command("screen", CHAIN, "heartbeat screen < reply.txt", READS)
def screen(
    options: Options,
    reply_to: Annotated[
        str | None, Option(metavar="TEXT", help="The user's words; a held reply becomes an acknowledgement.")
    ] = None,
) -> Result | int:
    """Screen a model's reply on stdin: print what to deliver, or hold."""
    from heartbeat.compose.replies import screen_alone

    reply = standard_input(MAX_INPUT)
    result = look(options, "screen", lambda home: screen_alone(home, reply, reply_to))
    if isinstance(hold := result.outcome, Hold) and not options.json:
        if sys.stderr.isatty():
            print(f"HOLD {hold.reason}: {hold.sentence}", file=sys.stderr)
        return 1
    return report(result, options)
