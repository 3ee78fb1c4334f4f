"""Fitting into OpenClaw: a skill, the source, and a block in a file that it loads on every turn."""

from pathlib import Path

from heartbeat.core.outcome import Go, UsageError
from heartbeat.listen.sources.openclaw import DEFAULT_PATH
from heartbeat.settings.sources import OpenClawSource
from heartbeat.setup.edit import change_settings
from heartbeat.setup.hosts import integration, skill
from heartbeat.setup.hosts.integration import Wanted
from heartbeat.setup.hosts.openclaw_layout import find_layout
from heartbeat.steps.run import Options, Run
from heartbeat.store import notes
from heartbeat.store.host_context import context_text, write_block

# AGENTS.md would do too, but group chats load that, and what was sent is private.
CONTEXT_FILE = "MEMORY.md"
HOST = OpenClawSource.type
_LEFT_OUT = "left out, since other people's chats would load it; the skill's `context` is the route"


def integrate(run: Run, options: Options, wanted: Wanted) -> Go:
    home, source = run.home, integration.source_of(run.home, HOST)
    earlier = notes.integration(home.ledger, HOST)
    names_a_place = wanted.workspace or wanted.agent or wanted.state_folder
    if isinstance(source, OpenClawSource):  # What it names already stands, unless a flag differs.
        path = source.path and str(home.path(source.path))
        agent = vars(source).get("agent")
        wanted = wanted._replace(
            state_folder=wanted.state_folder or path, agent=wanted.agent or agent
        )
    layout = find_layout(wanted)
    has_moved = earlier and Path(earlier.workspace) != layout.workspace
    if earlier and has_moved and not names_a_place:
        raise UsageError(
            f"it was integrated with {earlier.workspace}, but OpenClaw's settings give"
            f" {layout.workspace}; say which with --workspace"
        )
    skill_file, context_file = (
        skill.place_in(layout.workspace / "skills"),
        layout.workspace / CONTEXT_FILE,
    )
    # Every direct chat loads the file, even where OpenClaw keeps people's histories apart.
    is_shared = layout.keeps_people_apart and bool(wanted.sender or (source and source.sender))
    shown_in = None if is_shared else str(context_file)
    is_usual = layout.agent == OpenClawSource.agent and not wanted.agent
    keys = {"path": str(layout.state), "agent": None if is_usual else layout.agent}
    if source and home.path(getattr(source, "path", "") or DEFAULT_PATH) == layout.state:
        del keys["path"]  # Another spelling would start its reading afresh.
    changes = integration.source_changes(home, HOST, keys | {"sender": wanted.sender})
    change_settings(options, [(("host", "context_file"), shown_in or ""), *changes])
    if home.keeps:
        if earlier and has_moved:
            _clear(run, Path(earlier.workspace))
        integration.note_done(home, HOST, layout.workspace)
        skill.install(home, skill_file)
        write_block(context_file, None if is_shared else context_text(home, run.tick))
    parts = {"skill": str(skill_file), "source": str(layout.state), "agent": layout.agent}
    lines = [
        f"  {name}: {value}"
        for name, value in (parts | {"context_file": shown_in or _LEFT_OUT}).items()
    ]
    verdict = "INSTALLED:" if home.keeps else "WOULD INSTALL:"
    return Go("\n".join([verdict, *lines]), **parts, context_file=shown_in)


def undo(run: Run, options: Options) -> Go:
    home, done = run.home, notes.integration(run.home.ledger, HOST)
    if not done and not home.settings.host.context_file:
        return integration.NOT_INTEGRATED
    workspace = Path(done.workspace) if done else home.path(home.settings.host.context_file).parent
    change_settings(options, [(("host",), None), *integration.source_removal(home, HOST)])
    if home.keeps:
        notes.forget_integration(home.ledger, HOST)
        _clear(run, workspace)
    verdict = "REMOVED" if home.keeps else "WOULD REMOVE"
    line = f"{verdict}: the skill, the source and the block in {workspace / CONTEXT_FILE}"
    return Go(line, changed=True)


def _clear(run: Run, workspace: Path) -> None:
    write_block(workspace / CONTEXT_FILE, None)
    skill.remove(run.home, workspace / "skills")
