import ast
import re
import subprocess
import sys

import pytest

from heartbeat.cli.app import MODULES, commands
from heartbeat.cli.registry import COMMANDS
from tests.support.command import PROJECT, SCRIPT

TOP_DOWN = [
    *("cli", "insight", "setup", "steps", "listen", "subjects", "compose", "channels"),
    *("store", "clients", "policy", "language", "settings", "core"),
]
SQL = re.compile(r"\b(?:SELECT .*FROM|INSERT (?:OR \w+ )?INTO|UPDATE \w+ SET|DELETE FROM|PRAGMA|ORDER BY|WHERE) ")


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_a_folder_imports_only_from_those_below_it():
    paths = [path for path in (PROJECT / "heartbeat").rglob("*.py") if path.parent.name != "heartbeat"]
    upward = [
        (path, name)
        for path in paths
        for name in imported_by(path)
        if name.startswith("heartbeat.")
        and TOP_DOWN.index(name.split(".")[1]) < TOP_DOWN.index(path.relative_to(PROJECT).parts[1])
    ]
    assert paths
    assert not upward


def test_policy_and_language_touch_no_clock_ledger_or_network():
    paths = [path for folder in ("policy", "language") for path in (PROJECT / "heartbeat" / folder).glob("*.py")]
    used = {name.split(".")[0] for path in paths for name in imported_by(path)}
    assert not used & {"time", "sqlite3", "httpx", "subprocess"}


def test_no_sql_stands_outside_the_store():
    package = PROJECT / "heartbeat"
    with_sql = {str(path.relative_to(package)) for path in package.rglob("*.py") if SQL.search(path.read_text())}
    hosts_databases = {"listen/sources/openclaw.py", "listen/sources/hermes.py"}
    assert {name for name in with_sql if not name.startswith("store/")} == hosts_databases


def test_every_declared_command_is_listed_under_its_module():
    listed = commands()
    assert len(listed) == len(COMMANDS)
    assert {command.words[0] for command in listed} == {name for names in MODULES.values() for name in names}


@pytest.mark.parametrize("waiting", [(), ("approval", "The roof quote"), ("alert", "The disk is full")])
def test_a_silent_tick_loads_no_composing_channel_or_command_line_code(hb, waiting):
    if waiting:
        hb("concern", "add", *waiting, now="2027-03-08 02:00", code=0)
    hb("run", now="2027-03-08 03:00", code=1)
    command = [sys.executable, "-X", "importtime", SCRIPT, "run"]
    ran = subprocess.run(command, env=hb.environment("2027-03-08 03:30"), capture_output=True, text=True)
    assert ran.stdout.startswith("HOLD quiet")
    assert "heartbeat.policy.gates" in ran.stderr
    for heavy in ("typer", "rich", "httpx", "heartbeat.compose", "heartbeat.channels", "heartbeat.language"):
        assert heavy not in ran.stderr


def test_the_chain_sends_and_logs_one_message(hb, webhook):
    hb.configure(webhook.settings)
    hb("roll", "--force", code=0)
    assert hb.chain(["topic", "dedup", "compose", "send", "record"]).code == 0
    (text,) = webhook.texts()
    (line,) = hb.log("sent_content")
    assert line.endswith(text)
