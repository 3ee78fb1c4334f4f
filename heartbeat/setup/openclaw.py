"""Fitting into OpenClaw: a skill, the source, and a block in a workspace file that it loads on every turn."""

import os
import re
import shlex
from contextlib import suppress

from heartbeat.agenda.context import context, context_text, write_block
from heartbeat.core.files import read_text, replace_file
from heartbeat.core.outcome import Go, UsageError
from heartbeat.listen.sources.openclaw import DEFAULT_PATH
from heartbeat.setup.edit import Change, change_settings
from heartbeat.setup.programs import own_command
from heartbeat.store.home import Home

# AGENTS.md would do too, but group chats load that, and what was sent is private.
CONTEXT_FILE = "MEMORY.md"
_SHELF = "integrate openclaw"
_SKILL = """\
---
name: heartbeat
description: Pause, resume or explain the messages you send first; set reminders; see what you sent unprompted.
---
A scheduled program sends the user messages in your name. Use it only for that user, in their private chat.
Run it with `exec`, passing the user's words as single quoted arguments. Exit 1 means "stay silent", not an error.

| The user wants | Run |
|---|---|
| to know what you sent, or answers something you do not see | `{run} context{where}` |
| quiet for a while, or to end it | `{run} pause 3d{where}`, `{run} resume{where}` |
| more or less of the last topic | `{run} feedback up{where}`, or `down` |
| a reminder | `{run} concern add due 'TITLE' --due 'tomorrow 9:00'{where}`; add `--every friday` to repeat |
| to know why you spoke or did not | `{run} why{where}`, `{run} status{where}` |
| something remembered or forgotten | `{run} memory add 'FACT'{where}`, `{run} memory forget 'WORDS'{where}` |
"""


def integrate(home: Home, state_folder: str | None, workspace: str | None, sender: str | None) -> Go:
    state = _absolute(state_folder or os.environ.get("OPENCLAW_STATE_DIR") or DEFAULT_PATH)
    if not os.path.isdir(state):
        raise UsageError(f"{state} is not there; run OpenClaw once, or give its state folder with --path")
    workspace = _absolute(workspace or _configured_workspace(state))
    skill, context_file = _skill_path(workspace), os.path.join(workspace, CONTEXT_FILE)
    if os.path.exists(skill) and _SKILL.split("\n")[4] not in read_text(skill):
        raise UsageError(f"{skill} is another skill; move it away first")
    changes: list[Change] = [(("host", "context_file"), context_file)]
    number, count = _source_number(home), len(home.settings.sources)
    source = ({"path": state} if state_folder or not number else {}) | ({"sender": sender} if sender else {})
    if number:
        changes += [(("sources", str(number), key), value) for key, value in source.items()]
    else:
        source = {"type": "openclaw"} | source
        changes.append((("sources", str(count + 1)), source) if count else (("sources",), [source]))
    change_settings(home.options, changes)
    if not home.options.dry_run:
        if not number:
            home.ledger.note(_SHELF, "source", "added")
        where = f" --home {shlex.quote(home.root)}" + f" --person {home.options.person}" * bool(home.options.person)
        replace_file(skill, _SKILL.format(run=shlex.join(own_command()), where=where))
        write_block(context_file, context_text(context(home)))
    verdict = "WOULD INSTALL" if home.options.dry_run else "INSTALLED"
    parts = {"skill": skill, "source": state, "context_file": context_file}
    return Go("\n".join([f"{verdict}:", *(f"  {name}: {path}" for name, path in parts.items())]), **parts)


def undo(home: Home) -> Go:
    if not (given := home.settings.host["context_file"]):
        return Go("UNCHANGED: it was not integrated", changed=False)
    context_file, number = home.path(given), _source_number(home)
    changes: list[Change] = [(("host",), None)]
    # A source that the user had set up themselves stays.
    if number and home.ledger.notes(_SHELF):
        changes.append((("sources", str(number)) if len(home.settings.sources) > 1 else ("sources",), None))
    change_settings(home.options, changes)
    if not home.options.dry_run:
        home.ledger.note(_SHELF, "source", None)
        write_block(context_file, None)
        skill = _skill_path(os.path.dirname(context_file))
        with suppress(OSError):
            os.unlink(skill)
            os.rmdir(os.path.dirname(skill))
    verdict = "WOULD REMOVE" if home.options.dry_run else "REMOVED"
    return Go(f"{verdict}: the skill, the source and the block in {context_file}", changed=True)


def _source_number(home: Home) -> int | None:
    return next((number for number, one in enumerate(home.settings.sources, 1) if one.type == "openclaw"), None)


def _skill_path(workspace: str) -> str:
    return os.path.join(workspace, "skills", "heartbeat", "SKILL.md")


def _configured_workspace(state: str) -> str:
    # The file is JSON5, and one key is all that is needed from it.
    text = read_text(os.path.join(state, "openclaw.json"), missing="")
    text = re.sub(r"(?m)^\s*//.*", "", text)
    named = set(re.findall(r"""\bworkspace["']?\s*:\s*["']([^"'\n]+)["']""", text))
    if len(named) > 1:
        raise UsageError("openclaw.json names several workspaces; give the main agent's with --workspace")
    return named.pop() if named else os.path.join(state, "workspace")


def _absolute(path: str) -> str:
    return os.path.abspath(os.path.expanduser(path))
