"""The typer application. Only the command that was asked for is loaded and built."""

import os
import sys
from importlib import import_module
from itertools import groupby
from typing import Annotated

import typer

from heartbeat.cli.help_pages import PlainGroup
from heartbeat.cli.registry import COMMANDS, COMMON_FLAGS, GROUPS, Command, Finished, shielded

# Each module of this folder that holds commands. Loading one declares them.
MODULES = {
    "steps": ("run", "gate", "roll", "topic", "dedup", "compose", "send", "record"),
    "screen": ("screen",),
    "requests": ("remind", "heard"),
    "listening": ("probe", "pause", "resume", "feedback", "memory"),
    "subjects": ("concern", "questions", "interests", "context"),
    "status": ("status", "why"),
    "insight": ("report", "simulate"),
    "setup": ("init", "config", "import", "cron", "doctor", "people"),
    "hosts": ("integrate",),
}
# The sections of --help, in their order.
PURPOSES = {
    "Day to day": ("status", "why", "remind", "pause", "resume", "report"),
    "The chain": ("run", "gate", "roll", "topic", "dedup", "compose", "send", "record"),
    "Setting up": ("init", "doctor", "config", "cron", "integrate", "people", "import", "simulate"),
    "What it knows": ("memory", "interests", "questions", "feedback"),
    "For scripts and hosts": ("concern", "heard", "probe", "context", "screen"),
}
PURPOSE_OF = {name: purpose for purpose, names in PURPOSES.items() for name in names}
HELP = """Lets an AI assistant speak first, with tact.

Exit codes: 0 go on, 1 hold (a decision to stay silent), 2 wrong usage or settings, 3 failure.
Options go after the command's name."""


def invoke(arguments: list[str]) -> int:
    if arguments and arguments[0].partition("=")[0] in COMMON_FLAGS:
        print(
            f"heartbeat: options go after the command's name, as in: heartbeat run {arguments[0]}",
            file=sys.stderr,
        )
        return 2
    try:
        is_completing = "_HEARTBEAT_COMPLETE" in os.environ
        arguments = arguments or ([] if is_completing else ["--help"])
        build(arguments[0] if arguments else "")(shielded(arguments), prog_name="heartbeat")
    except Finished as finished:
        return finished.code
    except SystemExit as ended:
        # typer's own 1 (an abort, a closed pipe) must not pass for a hold.
        return 3 if ended.code == 1 else int(ended.code or 0)
    return 0


def commands(asked: str = "") -> list[Command]:
    """The one of that name with its subcommands, or all if there is none."""
    homes = {name: module for module, names in MODULES.items() for name in names}
    names = [asked] if asked in homes else list(PURPOSE_OF)
    for name in names:
        import_module(f"heartbeat.cli.{homes[name]}")
    return [command for name in names for command in COMMANDS if command.words[0] == name]


def build(asked: str = "") -> typer.Typer:
    app = _typer(HELP)
    app.callback()(_main_options)
    for name, grouped in groupby(commands(asked), lambda command: command.words[0]):
        members = list(grouped)
        if asked in ("--help", "-h"):
            summary = GROUPS.get(name) or members[0].summary
            app.command(name, help=summary, rich_help_panel=PURPOSE_OF[name])(lambda: None)
        elif name in GROUPS:
            group = _typer(GROUPS[name])
            app.add_typer(group, name=name)
            for command in members:
                command.add_to(group)
        else:
            members[0].add_to(app)
    return app


def _typer(help_text: str) -> typer.Typer:
    return typer.Typer(
        cls=PlainGroup,
        help=help_text,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version  # Only --version needs it.

        print(f"heartbeat {version('heartbeat-agent')}")
        raise typer.Exit


def _main_options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    pass
