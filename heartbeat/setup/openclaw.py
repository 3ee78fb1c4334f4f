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
_LEFT_OUT = "left out, since other people's chats would load it; the skill's `context` is the route"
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
    # The file is JSON5, and two keys are all that is needed from it.
    config = re.sub(r"(?m)^\s*//.*", "", read_text(os.path.join(state, "openclaw.json"), missing=""))
    workspace = _absolute(workspace or _configured_workspace(state, config))
    skill, context_file = _skill_path(workspace), os.path.join(workspace, CONTEXT_FILE)
    if os.path.exists(skill) and _SKILL.split("\n")[4] not in read_text(skill):
        raise UsageError(f"{skill} is another skill; move it away first")
    # Every direct chat loads the file, even where OpenClaw keeps people's histories apart.
    has_others = sender or any(one.type == "openclaw" and one.sender for one in home.settings.sources)
    is_shared = bool(has_others and _values(config, "dmScope") - {"main"})
    is_new_source = _source_number(home) is None
    changes = _source_changes(home, state if state_folder or is_new_source else None, sender)
    change_settings(home.options, [(("host", "context_file"), "" if is_shared else context_file), *changes])
    if not home.options.dry_run:
        if is_new_source:
            home.ledger.note(_SHELF, "source", "added")
        home.ledger.note(_SHELF, "workspace", workspace)
        where = f" --home {shlex.quote(home.root)}" + f" --person {home.options.person}" * bool(home.options.person)
        replace_file(skill, _SKILL.format(run=shlex.join(own_command()), where=where))
        write_block(context_file, None if is_shared else context_text(context(home)))
    parts = {"skill": skill, "source": state, "context_file": None if is_shared else context_file}
    lines = [f"  {name}: {path or _LEFT_OUT}" for name, path in parts.items()]
    return Go("\n".join(["WOULD INSTALL:" if home.options.dry_run else "INSTALLED:", *lines]), **parts)


def undo(home: Home) -> Go:
    done, number = home.ledger.notes(_SHELF), _source_number(home)
    if not (workspace := done.get("workspace") or os.path.dirname(home.settings.host["context_file"])):
        return Go("UNCHANGED: it was not integrated", changed=False)
    context_file, skill = os.path.join(home.path(workspace), CONTEXT_FILE), _skill_path(home.path(workspace))
    changes: list[Change] = [(("host",), None)]
    # A source that the user had set up themselves stays.
    if number and "source" in done:
        changes.append((("sources", str(number)) if len(home.settings.sources) > 1 else ("sources",), None))
    change_settings(home.options, changes)
    if not home.options.dry_run:
        for name in done:
            home.ledger.note(_SHELF, name, None)
        write_block(context_file, None)
        with suppress(OSError):
            os.unlink(skill)
            os.rmdir(os.path.dirname(skill))
    verdict = "WOULD REMOVE" if home.options.dry_run else "REMOVED"
    return Go(f"{verdict}: the skill, the source and the block in {context_file}", changed=True)


def _source_changes(home: Home, path: str | None, sender: str | None) -> list[Change]:
    keys = {key: value for key, value in {"path": path, "sender": sender}.items() if value}
    if number := _source_number(home):
        return [(("sources", str(number), key), value) for key, value in keys.items()]
    source, count = {"type": "openclaw"} | keys, len(home.settings.sources)
    return [(("sources", str(count + 1)), source) if count else (("sources",), [source])]


def _source_number(home: Home) -> int | None:
    return next((number for number, one in enumerate(home.settings.sources, 1) if one.type == "openclaw"), None)


def _skill_path(workspace: str) -> str:
    return os.path.join(workspace, "skills", "heartbeat", "SKILL.md")


def _values(config: str, key: str) -> set[str]:
    return set(re.findall(rf"""\b{key}["']?\s*:\s*["']([^"'\n]+)["']""", config))


def _configured_workspace(state: str, config: str) -> str:
    named = _values(config, "workspace")
    if len(named) > 1:
        raise UsageError("openclaw.json names several workspaces; give the main agent's with --workspace")
    return named.pop() if named else os.path.join(state, "workspace")


def _absolute(path: str) -> str:
    return os.path.abspath(os.path.expanduser(path))
