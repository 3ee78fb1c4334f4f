"""The typer application. Only the command that was asked for is built, since each one costs start-up time."""

import os
import sys
from typing import Annotated

import typer

import heartbeat.cli.steps  # isort: split

import heartbeat.cli.listening  # isort: split

import heartbeat.cli.agenda  # isort: split

import heartbeat.cli.insight  # isort: split

import heartbeat.cli.setup  # noqa: F401 - importing registers the commands, in the order that --help lists them
from heartbeat.cli.registry import COMMANDS, COMMON_FLAGS, GROUPS, Finished, shielded

HELP = """Lets an AI assistant speak first, with tact.

Exit codes: 0 go on, 1 hold (a decision to stay silent), 2 wrong usage or settings, 3 failure.
Options go after the command's name."""


def invoke(arguments: list[str]) -> int:
    if arguments and arguments[0].partition("=")[0] in COMMON_FLAGS:
        print(f"heartbeat: options go after the command's name, as in: heartbeat run {arguments[0]}", file=sys.stderr)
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


def build(asked: str = "") -> typer.Typer:
    app = _typer(HELP)
    app.callback()(_main_options)
    names = list(dict.fromkeys(command.words[0] for command in COMMANDS))
    for name in [asked] if asked in names else names:
        members = [command for command in COMMANDS if command.words[0] == name]
        if asked in ("--help", "-h"):
            summary = GROUPS.get(name) or members[0].summary
            app.command(name, help=summary, rich_help_panel=members[0].purpose)(lambda: None)
        elif name in GROUPS:
            group = _typer(GROUPS[name])
            app.add_typer(group, name=name, rich_help_panel=members[0].purpose)
            for command in members:
                command.add_to(group)
        else:
            members[0].add_to(app)
    return app


def _typer(help_text: str) -> typer.Typer:
    return typer.Typer(
        help=help_text, pretty_exceptions_enable=False, context_settings={"help_option_names": ["-h", "--help"]}
    )


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"heartbeat {version('heartbeat-agent')}")
        raise typer.Exit


def _main_options(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    pass
