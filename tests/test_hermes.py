"""The Hermes source, its plugin, and the skill for any other agent."""

import json
import runpy
import sqlite3
import sys
import tomllib
from contextlib import closing
from types import SimpleNamespace

import pytest

from tests.support.listening import at, kept, last_heard, verdict
from tests.support.platforms import STRANGER, USER, epoch
from tests.support.programs import install

SCHEMA = """
CREATE TABLE IF NOT EXISTS sessions (id TEXT PRIMARY KEY, source TEXT, user_id TEXT, chat_type TEXT);
CREATE TABLE IF NOT EXISTS messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT, session_id TEXT, role TEXT, content TEXT, timestamp REAL);
"""


@pytest.fixture
def state(hb, webhook):
    hb.configure(webhook.settings)
    return hb.configure("model: any\n", hb.home.parent / ".hermes/config.yaml").parent


def write(state, content, time, role="user", source="telegram", user=USER, chat_type="dm"):
    session = (f"{source} {user} {chat_type}", source, user, chat_type)
    with closing(sqlite3.connect(state / "state.db")) as database, database:
        database.executescript(SCHEMA)
        database.execute("INSERT OR IGNORE INTO sessions VALUES (?, ?, ?, ?)", session)
        database.execute("INSERT INTO messages VALUES (NULL, ?, ?, ?, ?)", (session[0], role, content, epoch(at(time))))


def files(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_only_the_users_own_words_count(hb, state):
    hb("integrate", "hermes", code=0)
    assert last_heard(hb) is None
    write(state, "the otters were out", "09:00")
    write(state, "Check the feeds", "10:00", source="cron", user=None, chat_type=None)
    write(state, "[IMPORTANT: Background process 7 matched]", "11:00")
    write(state, "[CONTEXT COMPACTION] earlier turns", "12:00")
    write(state, "{}", "13:00", role="tool")
    write(state, "group gossip", "14:00", chat_type="group")
    assert last_heard(hb) == at("09:00") and not kept(hb, "gossip")


@pytest.mark.parametrize(
    "content",
    [
        "stop messaging me",
        '[Replying to your previous message: "Seen any [good] films?"]\n\nstop messaging me',
        "\0json:" + json.dumps([{"type": "text", "text": "stop messaging me"}, {"type": "image_url"}]),
    ],
)
def test_a_request_is_understood_in_each_of_its_wrappings(hb, state, content):
    hb("integrate", "hermes", code=0)
    write(state, content, "17:00")
    assert verdict(hb, "17:15") == "paused" and not kept(hb, "good] films")


def test_an_unknown_layout_is_a_failure(hb, state):
    hb("integrate", "hermes", code=0)
    with closing(sqlite3.connect(state / "state.db")) as database:
        database.execute("CREATE TABLE other (x)")
    assert "layout" in hb("probe", code=3).err


def test_a_dry_run_changes_nothing_and_undo_restores_everything(hb, state):
    calls = hb.home.parent / "calls"
    install(hb, "hermes", f'#!/bin/sh\necho "$HERMES_HOME $*" >> {calls}\n')
    before = files(state), (hb.home / "heartbeat.toml").read_text()
    assert "plugins/heartbeat" in hb("integrate", "hermes", "--dry-run", code=0).out
    assert files(state) == before[0] and not calls.exists()
    for _ in range(2):
        assert hb.json("integrate", "hermes", code=0)["enabled"]
    assert len(tomllib.loads((hb.home / "heartbeat.toml").read_text())["sources"]) == 1
    hb("integrate", "hermes", "--undo", code=0)
    assert (files(state), (hb.home / "heartbeat.toml").read_text().strip()) == (before[0], before[1].strip())
    assert calls.read_text().splitlines()[-1] == f"{state} --profile default plugins disable heartbeat"


def test_the_active_profile_is_used_and_a_missing_command_is_left_to_the_user(hb, state):
    (state / "active_profile").write_text("work\n")
    (state / "profiles/work").mkdir(parents=True)
    assert "hermes plugins enable heartbeat" in hb("integrate", "hermes", code=0).out
    assert (state / "profiles/work/plugins/heartbeat/plugin.yaml").exists()


@pytest.mark.parametrize(
    ("platform", "sender", "session", "is_told"),
    [
        ("telegram", USER, f"agent:main:telegram:dm:{USER}", True),
        ("cli", "", "", True),
        ("telegram", STRANGER, f"agent:main:telegram:dm:{STRANGER}", False),
        ("telegram", USER, f"agent:main:telegram:group:-1:{USER}", False),
        ("cron", "", "", False),
    ],
)
def test_the_plugin_tells_only_the_users_private_chat(hb, state, monkeypatch, platform, sender, session, is_told):
    hb("integrate", "hermes", code=0)
    write(state, "hello", "09:00")
    hb("send", "Rain at five.", code=0)
    monkeypatch.setenv("HEARTBEAT_NOW", hb.now)
    monkeypatch.setitem(sys.modules, "gateway.session_context", SimpleNamespace(get_session_env=lambda _: session))
    hooks = {}
    runpy.run_path(state / "plugins/heartbeat/__init__.py")["register"](
        SimpleNamespace(register_hook=hooks.__setitem__)
    )
    told = hooks["pre_llm_call"](platform=platform, sender_id=sender, user_message="What?")
    assert "Rain at five." in told["context"] if is_told else told is None


def test_the_skill_alone_is_installed_for_any_agent(hb, tmp_path):
    hb("integrate", "skill", "--dry-run", code=0)
    assert not (tmp_path / ".agents").exists()
    hb("integrate", "skill", code=0)
    assert str(hb.home) in (tmp_path / ".agents/skills/heartbeat/SKILL.md").read_text()
    hb("integrate", "skill", "--undo", code=0)
    assert not list((tmp_path / ".agents/skills").iterdir())
    mine = hb.configure("Mine.", tmp_path / "skills/heartbeat/SKILL.md")
    hb("integrate", "skill", tmp_path / "skills", code=2)
    hb("integrate", "skill", tmp_path / "skills", "--undo", code=0)
    assert mine.read_text() == "Mine."


def test_while_it_is_not_known_who_the_user_is_nobody_is_told(hb, state):
    hb("send", "Rain at five.", code=0)
    for sender in (USER, STRANGER):
        write(state, "hello", "09:00", user=sender)
    hb("integrate", "hermes", code=0)
    assert "sender" in hb("probe", code=3).err
    assert hb.json("context", "--for", STRANGER)["messages"] == []


def test_integrating_with_another_folder_clears_the_first(hb, state, tmp_path):
    before = files(state)
    hb("integrate", "hermes", code=0)
    (tmp_path / "other").mkdir()
    hb("integrate", "hermes", "--path", tmp_path / "other", code=0)
    assert files(state) == before
