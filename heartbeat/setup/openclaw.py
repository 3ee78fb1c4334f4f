"""Fitting into OpenClaw: a skill, the source, and a block in a file that it loads on every turn."""

import os
import shlex
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import json5

from heartbeat.core.files import absolute, read_text, replace_file
from heartbeat.core.outcome import Go, UsageError
from heartbeat.listen.sources.openclaw import DEFAULT_PATH
from heartbeat.settings.sources import OpenClawSource
from heartbeat.setup.edit import Change, change_settings
from heartbeat.setup.programs import own_command
from heartbeat.steps.run import Options, Run
from heartbeat.store import notes
from heartbeat.store.home import Home
from heartbeat.store.host_context import context_text, write_block

# AGENTS.md would do too, but group chats load that, and what was sent is private.
CONTEXT_FILE = "MEMORY.md"
HOST = "openclaw"
_LEFT_OUT = "left out, since other people's chats would load it; the skill's `context` is the route"
_OUR_SKILL = "A scheduled program sends the user messages in your name."
_SKILL = Path(__file__).with_name("skill.md")


class Wanted(NamedTuple):
    """The options of `integrate`."""

    state_folder: str | None
    workspace: str | None
    sender: str | None


def integrate(run: Run, options: Options, wanted: Wanted) -> Go:
    home, number = run.home, _source_number(run.home)
    state = absolute(wanted.state_folder or os.environ.get("OPENCLAW_STATE_DIR") or DEFAULT_PATH)
    if not state.is_dir():
        fix = "run OpenClaw once, or give its state folder with --path"
        raise UsageError(f"{state} is not there; {fix}")
    config = _read_config(state / "openclaw.json")
    workspace = absolute(wanted.workspace or _configured_workspace(state, config))
    skill, context_file = _skill_path(workspace), workspace / CONTEXT_FILE
    if skill.exists() and _OUR_SKILL not in read_text(skill):
        raise UsageError(f"{skill} is another skill; move it away first")
    # Every direct chat loads the file, even where OpenClaw keeps people's histories apart.
    has_others = wanted.sender or (number and home.settings.sources[number - 1].sender)
    is_shared = bool(has_others and set(_values(config, "dmScope")) - {"main"})
    path = str(state) if wanted.state_folder or not number else None
    shown_in = None if is_shared else str(context_file)
    changes = _source_changes(home, path, wanted.sender)
    change_settings(options, [(("host", "context_file"), shown_in or ""), *changes])
    if home.keeps:
        earlier = notes.integration(home.ledger, HOST)
        added = not number or bool(earlier and earlier.added_source)
        notes.save_integration(home.ledger, notes.Integration(HOST, str(workspace), added))
        replace_file(skill, skill_text(home))
        write_block(context_file, None if is_shared else context_text(home, run.tick))
    parts = {"skill": str(skill), "source": str(state), "context_file": shown_in}
    lines = [f"  {name}: {path or _LEFT_OUT}" for name, path in parts.items()]
    return Go("\n".join(["INSTALLED:" if home.keeps else "WOULD INSTALL:", *lines]), **parts)


def undo(home: Home, options: Options) -> Go:
    done, number = notes.integration(home.ledger, HOST), _source_number(home)
    if not done and not home.settings.host.context_file:
        return Go("UNCHANGED: it was not integrated", changed=False)
    workspace = Path(done.workspace) if done else home.path(home.settings.host.context_file).parent
    context_file, skill = workspace / CONTEXT_FILE, _skill_path(workspace)
    changes: list[Change] = [(("host",), None)]
    if number and done and done.added_source:  # One that the user had set up themselves stays.
        is_only = len(home.settings.sources) == 1
        changes.append((("sources",) if is_only else ("sources", str(number)), None))
    change_settings(options, changes)
    if home.keeps:
        notes.forget_integration(home.ledger, HOST)
        write_block(context_file, None)
        with suppress(OSError):
            skill.unlink()
            skill.parent.rmdir()
    verdict = "REMOVED" if home.keeps else "WOULD REMOVE"
    return Go(f"{verdict}: the skill, the source and the block in {context_file}", changed=True)


def skill_text(home: Home) -> str:
    person = f" --person {home.person}" if home.person else ""
    where = f" --home {shlex.quote(str(home.root))}{person}"
    return _SKILL.read_text(encoding="utf-8").format(run=shlex.join(own_command()), where=where)


def _source_changes(home: Home, path: str | None, sender: str | None) -> list[Change]:
    keys = {key: value for key, value in {"path": path, "sender": sender}.items() if value}
    if number := _source_number(home):
        return [(("sources", str(number), key), value) for key, value in keys.items()]
    source, count = {"type": "openclaw"} | keys, len(home.settings.sources)
    return [(("sources", str(count + 1)), source) if count else (("sources",), [source])]


def _source_number(home: Home) -> int | None:
    numbered = enumerate(home.settings.sources, 1)
    return next((number for number, one in numbered if isinstance(one, OpenClawSource)), None)


def _skill_path(workspace: Path) -> Path:
    return workspace / "skills" / "heartbeat" / "SKILL.md"


def _read_config(path: Path) -> Any:
    try:
        return json5.loads(read_text(path, missing="").strip() or "{}")
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} is not valid JSON5: {error}") from None


def _values(config: Any, key: str) -> Iterator[str]:
    """The texts under this key, at any depth."""
    if isinstance(config, dict) and isinstance(config.get(key), str):
        yield config[key]
    for inner in (
        config.values() if isinstance(config, dict) else config if isinstance(config, list) else ()
    ):
        yield from _values(inner, key)


def _configured_workspace(state: Path, config: Any) -> str:
    named = set(_values(config, "workspace"))
    if len(named) > 1:
        fix = "give the main agent's with --workspace"
        raise UsageError(f"openclaw.json names several workspaces; {fix}")
    return named.pop() if named else str(state / "workspace")
