"""The command that fits it into a host assistant."""

from enum import StrEnum, auto
from typing import Annotated

from typer import Argument, Option

from heartbeat.cli.given import parsed
from heartbeat.cli.registry import command
from heartbeat.core.outcome import Go, UsageError
from heartbeat.settings.readers import member_of
from heartbeat.setup.hosts import hermes, openclaw, skill
from heartbeat.setup.hosts.integration import Wanted
from heartbeat.steps.attempt import Result, attempt
from heartbeat.steps.run import Options, Run


class Host(StrEnum):
    OPENCLAW = auto()
    HERMES = auto()
    SKILL = auto()


@command("integrate", "heartbeat integrate openclaw --dry-run")
def integrate(
    options: Options,
    host: Annotated[
        str,
        Argument(
            metavar="openclaw|hermes|skill",
            help="The host, or the skill alone for any other agent.",
        ),
    ],
    folder: Annotated[
        str | None,
        Argument(
            metavar="[DIR]", help="For skill: the folder of skills (default ~/.agents/skills)."
        ),
    ] = None,
    path: Annotated[
        str | None, Option(metavar="DIR", help="The host's own folder, if it is not the usual one.")
    ] = None,
    agent: Annotated[str | None, Option(metavar="ID", help="Which of OpenClaw's agents.")] = None,
    workspace: Annotated[str | None, Option(metavar="DIR", help="That agent's workspace.")] = None,
    sender: Annotated[
        str | None, Option(metavar="ID", help="Your id, if others write to it too.")
    ] = None,
    undo: Annotated[bool, Option("--undo", help="Take it all out again.")] = False,
) -> Result:
    """Let a host assistant know what was sent, and hear you through it."""
    chosen, wanted = (
        parsed("integrate", member_of(Host), host),
        Wanted(path, workspace, sender, agent),
    )
    if any(wanted) if chosen is Host.SKILL else folder:
        raise UsageError(
            "`integrate skill` takes only a folder, and a host takes its folder by --path"
        )

    def work(run: Run) -> Go:
        if chosen is Host.SKILL:
            return (skill.undo if undo else skill.integrate)(run.home, folder)
        module = hermes if chosen is Host.HERMES else openclaw
        done: Go = module.undo(run, options) if undo else module.integrate(run, options, wanted)
        return done

    return attempt(options, "integrate", work)
