"""Where OpenClaw keeps an agent's state and workspace, found by its own rules."""

import os
from collections.abc import Iterator
from functools import reduce
from pathlib import Path
from typing import Any, NamedTuple

import json5

from heartbeat.core.files import absolute, read_text
from heartbeat.core.outcome import UsageError
from heartbeat.setup.hosts.integration import Wanted

DEFAULT_AGENT = "main"
DEEPEST_INCLUDE = 10
MOST_INCLUDES = 200

Table = dict[str, Any]


class Layout(NamedTuple):
    state: Path
    agent: str
    workspace: Path
    keeps_people_apart: bool  # each person's direct chat has a history of its own


def state_folder(given: str | None = None) -> Path:
    profile = os.environ.get("OPENCLAW_PROFILE", "").strip()
    suffix = f"-{profile}" if profile.lower() not in ("", "default") else ""
    return _path(given or os.environ.get("OPENCLAW_STATE_DIR") or f"~/.openclaw{suffix}")


def find_layout(wanted: Wanted) -> Layout:
    if not (state := state_folder(wanted.state_folder)).is_dir():
        fix = "run OpenClaw once, or give its state folder with --path"
        raise UsageError(f"{state} is not there; {fix}")
    named = None if wanted.state_folder else os.environ.get("OPENCLAW_CONFIG_PATH")
    config = _table(_Includes().read(_path(named) if named else state / "openclaw.json"))
    agents = _table(config.get("agents"))
    roster = _roster(agents)
    agent = _chosen_agent(roster, wanted.agent)
    workspace = wanted.workspace or _workspace(state, agents, roster, agent)
    scopes = set(_values(config, "dmScope")) - {"main"}
    return Layout(state, agent, absolute(workspace), bool(scopes))


def _roster(agents: Table) -> dict[str, Table]:
    listed = agents.get("list")
    entries = (
        {str(_table(one).get("id")): one for one in listed} if isinstance(listed, list) else {}
    )
    entries = _table(agents.get("entries")) or entries or {DEFAULT_AGENT: {}}
    return {name.strip().lower(): _table(entry) for name, entry in entries.items()}


def _default_agent(roster: dict[str, Table]) -> str | None:
    marked = [name for name, entry in roster.items() if entry.get("default") or len(roster) == 1]
    return marked[0] if len(marked) == 1 else None


def _chosen_agent(roster: dict[str, Table], given: str | None) -> str:
    """What was sent is private, so with several agents and no default it does not guess."""
    agent, names = (given or "").strip().lower() or _default_agent(roster), ", ".join(roster)
    if not agent:
        raise UsageError(f"OpenClaw has several agents ({names}); name yours with --agent")
    if agent not in roster:
        raise UsageError(f'OpenClaw has no agent "{agent}"; use one of: {names}')
    return agent


def _workspace(state: Path, agents: Table, roster: dict[str, Table], agent: str) -> str:
    own, shared = roster[agent].get("workspace"), _table(agents.get("defaults")).get("workspace")
    if "${" in str(own or shared) or not str(own or shared or "/").startswith(("/", "~")):
        fix = "give the folder with --workspace"
        raise UsageError(
            f'the workspace "{own or shared}" depends on how OpenClaw is started; {fix}'
        )
    if own:
        return str(_path(own))
    if agent == _default_agent(roster):
        return str(_path(shared or os.environ.get("OPENCLAW_WORKSPACE_DIR") or state / "workspace"))
    return str(_path(shared) / agent if shared else state / f"workspace-{agent}")


def _path(given: str | Path) -> Path:
    """OPENCLAW_HOME stands in for ~."""
    text, home = str(given).strip(), os.environ.get("OPENCLAW_HOME")
    return absolute(home + text[1:] if home and text.partition("/")[0] == "~" else text)


class _Includes:
    """Reads a file with each $include put in its place."""

    def __init__(self) -> None:
        self.count = 0

    def read(self, path: Path, depth: int = 0) -> Any:
        self.count += 1
        if depth > DEEPEST_INCLUDE or self.count > MOST_INCLUDES:
            raise UsageError(f"{path} is included too deeply or too often")
        text = read_text(path, missing=None if depth else "").strip()
        try:
            return self._resolved(json5.loads(text or "{}"), path.parent, depth)
        except (ValueError, RecursionError) as error:
            raise UsageError(f"{path} is not valid JSON5: {error}") from None

    def _resolved(self, value: Any, folder: Path, depth: int) -> Any:
        if isinstance(value, list):
            return [self._resolved(item, folder, depth) for item in value]
        if not isinstance(value, dict):
            return value
        own = {key: self._resolved(item, folder, depth) for key, item in value.items()}
        named = own.pop("$include", [])
        names = named if isinstance(named, list) else [named]
        included = [self.read(folder / str(name), depth + 1) for name in names]
        return reduce(_merged, [*included, own] if own or not included else included)


def _merged(under: Any, over: Any) -> Any:
    if isinstance(under, list) and isinstance(over, list):
        return under + over
    if isinstance(under, dict) and isinstance(over, dict):
        return under | {key: _merged(under.get(key), item) for key, item in over.items()}
    return over


def _table(value: Any) -> Table:
    return value if isinstance(value, dict) else {}


def _values(config: Any, key: str) -> Iterator[str]:
    """The texts under this key, at any depth."""
    if isinstance(_table(config).get(key), str):
        yield config[key]
    for inner in config if isinstance(config, list) else _table(config).values():
        yield from _values(inner, key)
