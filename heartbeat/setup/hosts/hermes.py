"""Fitting into Hermes: a skill, the source, and a plugin that tells its agent what was sent."""

import json
import os
import shutil
from contextlib import suppress
from pathlib import Path

from heartbeat.clients import process
from heartbeat.clients.trouble import NoAnswer, NotSent
from heartbeat.core.files import absolute, read_text, replace_file
from heartbeat.core.outcome import Go, UsageError
from heartbeat.core.values import Place
from heartbeat.listen.sources.hermes import DEFAULT_PATH
from heartbeat.settings.sources import HermesSource
from heartbeat.setup.edit import change_settings
from heartbeat.setup.hosts import integration, skill
from heartbeat.setup.hosts.integration import Wanted
from heartbeat.setup.programs import own_command
from heartbeat.steps.run import Options, Run
from heartbeat.store import notes
from heartbeat.store.home import Home

HOST = HermesSource.type
NAME = "heartbeat"
PATIENCE = 60
_MANIFEST = f"""\
name: {NAME}
version: "1"
description: Tells the agent which messages heartbeat sent in its name.
provides_hooks: [pre_llm_call]
"""


def state_folder(given: str | None = None) -> Path:
    """That of the active profile."""
    root = absolute(given or os.environ.get("HERMES_HOME") or DEFAULT_PATH)
    profile = "" if given else read_text(root / "active_profile", missing="").strip()
    return root if profile in ("", "default") else root / "profiles" / profile


def integrate(run: Run, options: Options, wanted: Wanted) -> Go:
    if wanted.workspace or wanted.agent:
        raise UsageError(
            "--workspace and --agent are OpenClaw's; name a Hermes profile with --path"
        )
    home, known = run.home, getattr(integration.source_of(run.home, HOST), "path", "")
    state = state_folder(wanted.state_folder or (known and str(home.path(known))))
    if not state.is_dir():
        raise UsageError(f"{state} is not there; run Hermes once, or give its folder with --path")
    skill_file, plugin = skill.place_in(state / "skills"), state / "plugins" / NAME
    if plugin.exists() and not _is_ours(plugin):
        raise UsageError(f"{plugin} is another plugin; move it away first")
    keys = {
        "path": None if known and not wanted.state_folder else str(state),
        "sender": wanted.sender,
    }
    change_settings(options, integration.source_changes(home, HOST, keys))
    parts = {"skill": str(skill_file), "source": str(state), "plugin": str(plugin)}
    lines = ["INSTALLED:" if home.keeps else "WOULD INSTALL:"]
    lines += [f"  {name}: {path}" for name, path in parts.items()]
    if not home.keeps:
        return Go("\n".join(lines), **parts, enabled=False)
    if (earlier := notes.integration(home.ledger, HOST)) and Path(earlier.workspace) != state:
        _clear(home, Path(earlier.workspace))
    integration.note_done(home, HOST, state)
    skill.install(home, skill_file)
    command = [*own_command(), "context", *skill.home_options(home)]
    replace_file(plugin / "plugin.yaml", _MANIFEST)
    replace_file(plugin / "__init__.py", Path(__file__).with_name("hermes_plugin.py").read_bytes())
    replace_file(plugin / "command.json", json.dumps(command))
    is_enabled = _switch(state, "enable", NAME, "--no-allow-tool-override")
    by_hand = "" if is_enabled else f"Run `hermes plugins enable {NAME}`. "
    lines.append(f"{by_hand}Restart Hermes's gateway, so that it loads the plugin.")
    return Go("\n".join(lines), **parts, enabled=is_enabled)


def undo(run: Run, options: Options) -> Go:
    home = run.home
    if not (done := notes.integration(home.ledger, HOST)):
        return integration.NOT_INTEGRATED
    state = Path(done.workspace)
    change_settings(options, integration.source_removal(home, HOST))
    if home.keeps:
        notes.forget_integration(home.ledger, HOST)
        _clear(home, state)
    verdict = "REMOVED" if home.keeps else "WOULD REMOVE"
    return Go(f"{verdict}: the skill, the source and the plugin in {state}", changed=True)


def _clear(home: Home, state: Path) -> None:
    skill.remove(home, state / "skills")
    if _is_ours(plugin := state / "plugins" / NAME):
        _switch(state, "disable", NAME)
        shutil.rmtree(plugin)


def _is_ours(plugin: Path) -> bool:
    return read_text(plugin / "plugin.yaml", missing="") == _MANIFEST


def _switch(state: Path, *arguments: str) -> bool:
    """Hermes's own command edits its config.yaml. False if it is not on the PATH, or fails."""
    if not shutil.which("hermes"):
        return False
    # Without a profile named, it would follow the active one, wherever --path points.
    profile = state.name if state.parent.name == "profiles" else "default"
    command = ("hermes", "--profile", profile, "plugins", *arguments)
    place = Place(None, os.environ | {"HERMES_HOME": str(state)})
    with suppress(NotSent, NoAnswer):
        return process.run(command, place, PATIENCE).code == 0
    return False
