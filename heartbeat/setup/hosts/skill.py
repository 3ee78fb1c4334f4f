"""The skill: a page that tells any agent which commands to run for the user."""

import shlex
from contextlib import suppress
from pathlib import Path

from heartbeat.core.files import absolute, read_text, replace_file
from heartbeat.core.outcome import Go, UsageError
from heartbeat.setup.programs import own_command
from heartbeat.store.home import Home

SHARED_FOLDER = "~/.agents/skills"
_OURS = "A scheduled program sends the user messages in your name."


def integrate(home: Home, folder: str | None) -> Go:
    path = place_in(absolute(folder or SHARED_FOLDER))
    install(home, path)
    return Go(f"{'INSTALLED' if home.keeps else 'WOULD INSTALL'}: {path}", skill=str(path))


def undo(home: Home, folder: str | None) -> Go:
    path = _path(absolute(folder or SHARED_FOLDER))
    if not _is_ours(path):
        return Go(f"UNCHANGED: {path} is not heartbeat's skill, or is not there", changed=False)
    remove(home, path.parents[1])
    return Go(f"{'REMOVED' if home.keeps else 'WOULD REMOVE'}: {path}", changed=True)


def place_in(skills: Path) -> Path:
    if (path := _path(skills)).exists() and not _is_ours(path):
        raise UsageError(f"{path} is another skill; move it away first")
    return path


def install(home: Home, path: Path) -> None:
    if home.keeps:
        template = Path(__file__).with_name("skill.md").read_text(encoding="utf-8")
        run, where = shlex.join(own_command()), shlex.join(home_options(home))
        replace_file(path, template.format(run=run, where=f" {where}"))


def remove(home: Home, skills: Path) -> None:
    if home.keeps and _is_ours(path := _path(skills)):
        path.unlink()
        with suppress(OSError):
            path.parent.rmdir()


def home_options(home: Home) -> list[str]:
    return ["--home", str(home.root), *(("--person", home.person) if home.person else ())]


def _path(skills: Path) -> Path:
    return skills / "heartbeat" / "SKILL.md"


def _is_ours(path: Path) -> bool:
    return _OURS in read_text(path, missing="")
