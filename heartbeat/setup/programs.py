"""Where this program is, and the others that the settings name."""

import os
import shutil
import sys
from pathlib import Path

from heartbeat.settings.schema import Settings


def own_command() -> list[str]:
    script = os.path.abspath(sys.argv[0])
    return (
        [script] if os.path.basename(script) == "heartbeat" else [sys.executable, "-m", "heartbeat"]
    )


def programs_of(settings: Settings) -> list[str]:
    return list(dict.fromkeys(command[0] for command in settings.commands))


def locate(program: str, folder: Path) -> str | None:
    return shutil.which(str(folder / os.path.expanduser(program)) if "/" in program else program)
