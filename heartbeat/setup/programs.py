"""Where this program is, and the others that the settings name."""

import os
import shutil
import sys

from heartbeat.settings.schema import Settings


def own_command() -> list[str]:
    script = os.path.abspath(sys.argv[0])
    return [script] if os.path.basename(script) == "heartbeat" else [sys.executable, "-m", "heartbeat"]


def programs_of(settings: Settings) -> list[str]:
    subs = [sub for topic in settings.topics.values() for sub in topic.subs.values()]
    holders = [settings.channel, settings.voice, *settings.sources, *settings.models.values(), *subs]
    commands = [*(getattr(holder, "command", ()) for holder in holders), *settings.concerns["commands"]]
    if settings.channel.type == "openclaw" and not settings.channel.command:
        commands += [("openclaw",)]
    return list(dict.fromkeys(command[0] for command in commands if command))


def locate(program: str, folder: str) -> str | None:
    return shutil.which(os.path.join(folder, os.path.expanduser(program)) if "/" in program else program)
