"""Adding, listing and removing further recipients."""

import os
import shutil
import time

from heartbeat.core.outcome import Go, UsageError
from heartbeat.settings.load import Document, given_document, load
from heartbeat.setup.edit import Change, change_settings
from heartbeat.steps.sweep import people
from heartbeat.store.home import Options

_STARTER = """\
# Language, zone, limits, timing, modes, style, models and topics come from the home's heartbeat.toml unless set here.
enabled = true
"""


def add(options: Options, changes: list[Change]) -> Go:
    if os.path.lexists(options.folder):
        raise UsageError(f"{options.person} is there already; `heartbeat config set --person {options.person}` edits")
    change_settings(options, changes, _STARTER)
    first = "\nFor cron to tick them, run `heartbeat cron install` again." * (people(options.root) == [options.person])
    return Go(f"{'WOULD ADD' if options.dry_run else 'ADDED'}: {options.folder}{first}", person=options.person)


def listed(root: str) -> list[dict[str, object]]:
    parent = given_document(root)
    return [{"name": name} | _summary(root, name, parent) for name in people(root)]


def _summary(root: str, name: str, parent: Document) -> dict[str, object]:
    try:
        settings = load(root, name, parent=parent)
    except UsageError as error:
        return {"state": "broken", "channel": "", "language": "", "timezone": "", "problem": str(error)}
    state = "on" if settings.enabled else "off"
    shown = {"channel": settings.channel.type, "language": settings.language, "timezone": str(settings.timezone)}
    return {"state": state, **shown, "problem": ""}


def remove(options: Options, delete: bool) -> Go:
    if options.person not in people(options.root):
        raise UsageError(f'there is no person "{options.person}"; `heartbeat people list` shows them')
    kept_in = os.path.join(options.root, "removed", f"{options.person}-{time.time_ns()}")
    if not options.dry_run:
        os.makedirs(os.path.dirname(kept_in), 0o700, exist_ok=True)
        os.rename(options.folder, kept_in)
        if delete:
            (os.unlink if os.path.islink(kept_in) else shutil.rmtree)(kept_in)
    fate = "their files are erased" if delete else f"their files are in {kept_in}"
    line = f"{'WOULD REMOVE' if options.dry_run else 'REMOVED'}: {options.person}; {fate}"
    return Go(line, person=options.person, kept_in=None if delete else kept_in)
