"""Adding, listing and removing further recipients."""

import os
import shutil
import time
from contextlib import suppress
from pathlib import Path

from heartbeat.core.files import make_folder
from heartbeat.core.outcome import Go, UsageError
from heartbeat.settings import readers
from heartbeat.settings.load import Document, given_document, load, people
from heartbeat.setup.edit import Change, change_settings
from heartbeat.steps.run import Options

_STARTER = """\
# Language, zone, limits, timing, modes, style, models and topics come from the home's
# heartbeat.toml unless they are set here. The owner's own interests do not.
enabled = true
"""


def add(options: Options, changes: list[Change]) -> Go:
    if os.path.lexists(options.folder):
        raise UsageError(
            f"{options.person} is there already; "
            f"`heartbeat config set --person {options.person}` edits"
        )
    change_settings(options, changes, _STARTER)
    first = (
        "\nFor cron to tick them, run `heartbeat cron install` again."
        if people(options.root) == [options.person]
        else ""
    )
    return Go(
        f"{'WOULD ADD' if options.dry_run else 'ADDED'}: {options.folder}{first}",
        person=options.person,
    )


def listed(root: Path) -> list[dict[str, object]]:
    parent = given_document(root)
    return [{"name": name} | _summary(root, name, parent) for name in people(root)]


def language_of(root: Path) -> str:
    """The owner's, whose other settings may be broken."""
    with suppress(ValueError):
        return str(readers.language(given_document(root).get("language", "en")))
    return "en"


def _summary(root: Path, name: str, parent: Document) -> dict[str, object]:
    try:
        settings = load(root, name, parent=parent).settings
    except UsageError as error:
        return {
            "state": "broken",
            "channel": "",
            "language": "",
            "timezone": "",
            "problem": str(error),
        }
    state = "on" if settings.enabled else "off"
    shown = {
        "channel": settings.channel.type,
        "language": settings.language,
        "timezone": str(settings.timezone),
    }
    return {"state": state, **shown, "problem": ""}


def remove(options: Options, delete: bool) -> Go:
    if options.person not in people(options.root):
        raise UsageError(
            f'there is no person "{options.person}"; `heartbeat people list` shows them'
        )
    kept_in = options.root / "removed" / f"{options.person}-{time.time_ns()}"
    if not options.dry_run:
        make_folder(kept_in.parent)
        options.folder.rename(kept_in)
        if delete:
            (os.unlink if kept_in.is_symlink() else shutil.rmtree)(kept_in)
    fate = "their files are erased" if delete else f"their files are in {kept_in}"
    line = f"{'WOULD REMOVE' if options.dry_run else 'REMOVED'}: {options.person}; {fate}"
    return Go(line, person=options.person, kept_in=None if delete else str(kept_in))
