"""One gateway serves every test, since it is slow to start. Each test has a home of its own."""

import sqlite3
from contextlib import closing
from datetime import datetime

import pytest

from tests.support.real_openclaw import GROUP, GUEST, TOKEN, USER, OpenClaw
from tests.support.real_programs import Installed
from tests.support.server import free_port

pytestmark = pytest.mark.full


@pytest.fixture(scope="module")
def openclaw(tmp_path_factory):
    with OpenClaw(tmp_path_factory.mktemp("openclaw")).started() as started:
        started.turn("Hello there.")
        yield started


@pytest.fixture
def hb(openclaw, tmp_path):
    hb = Installed(tmp_path / "home")
    hb.now = ""
    hb.variables |= openclaw.variables
    hb.configure(f'[channel]\ntype = "openclaw"\nchannel = "telegram"\ntarget = "{USER}"\n')
    hb("integrate", "openclaw", "--sender", USER, code=0)
    yield hb
    hb("integrate", "openclaw", "--undo", code=0)


def last_heard(hb):
    return datetime.fromisoformat(hb.json("probe", code=0)["lastUserMessageAt"]).timestamp()


def test_the_private_chat_knows_each_message_on_every_later_turn_and_a_group_never(hb, openclaw):
    hb("run", "--force", code=0)
    first = openclaw.telegram.texts()[-1]
    (line,) = hb.log("sent_content")
    assert line.endswith(first)
    assert first in openclaw.turn("Oh, what made you think of that?")[1]

    second = "The tide tables for the weekend are out."
    hb("send", second, "--force", code=0)
    assert openclaw.telegram.texts().count(second) == 1
    for words in ("Which weekend?", "And where do I find them?"):
        _, prompt = openclaw.turn(words)
        assert first in prompt
        assert second in prompt

    for sender in (GUEST, USER):
        _, prompt = openclaw.turn(f"Anything new for {sender}?", GROUP, sender)
        assert first not in prompt
        assert second not in prompt
    assert sum("delivered" in line for line in hb.log("events")) == 2


def test_the_model_sees_the_skill_and_the_message_only_until_undo(hb, openclaw):
    text, skill = "The library has longer hours this month.", "skills/heartbeat/SKILL.md"
    hb("send", text, "--force", code=0)
    _, prompt = openclaw.turn("Good to know.")
    assert text in prompt
    assert skill in prompt

    hb("integrate", "openclaw", "--undo", code=0)
    assert text not in openclaw.turn("What did you say just now?")[1]
    assert not (openclaw.state / "workspace" / skill).exists()


def test_the_user_is_heard_and_nobody_else_counts_as_them(hb, openclaw):
    at, _ = openclaw.turn("I am repotting the ferns.")
    assert last_heard(hb) == at
    hb("config", "set", "limits.active_hours", "00:00-24:00", code=0)
    assert hb.json("gate", code=1)["reason"] == "idle"

    hb("send", "The bakery on the corner has reopened.", "--force", code=0)
    assert last_heard(hb) == at
    openclaw("agent", "--agent", "main", "--message", "Summarise the day.", "--json")
    assert last_heard(hb) == at
    assert openclaw.turn("Is anyone here?", GROUP, GUEST)[0] > at
    assert last_heard(hb) == at

    later, _ = openclaw.turn("The ferns are done.")
    assert last_heard(hb) == later > at


def test_a_long_message_is_heard_although_openclaw_compresses_it(hb, openclaw):
    def compressed():
        database = openclaw.state / "agents/main/agent/openclaw-agent.sqlite"
        query = (
            """SELECT count(*) FROM transcript_events WHERE event_zstd NOTNULL AND navigation_json LIKE '%"user"%'"""
        )
        with closing(sqlite3.connect(f"file:{database}?mode=ro", uri=True)) as connection:
            return connection.execute(query).fetchone()[0]

    before = compressed()
    # Over the 1 KiB at which it compresses, and under the source's max_chars.
    at, _ = openclaw.turn("The garden needs weeding and the shed needs paint. " * 27 + "That is all.")
    assert compressed() > before
    assert last_heard(hb) == at


def test_a_gateway_named_by_address_takes_only_the_right_address_and_token(hb, openclaw):
    text = "The ferry runs late today."
    for port, token, complaint in ((free_port(), TOKEN, "not reachable"), (openclaw.port, "wrong", "unauthorized")):
        hb("config", "set", "channel.base_url", f"ws://127.0.0.1:{port}", "channel.token", token, code=0)
        assert complaint in hb("send", text, "--force", code=3).err
        assert not hb.log("sent_content")
    hb("config", "set", "channel.token", TOKEN, code=0)
    hb("send", text, "--force", code=0)
    assert openclaw.telegram.texts().count(text) == 1


def test_a_message_that_telegram_rejects_is_unknown_since_openclaw_queues_it(hb):
    hb("config", "set", "channel.target", "999", code=0)
    hb("send", "The market opens early.", "--force", code=0)
    (receipt,) = (line for line in hb.log("events") if " receipt " in line)
    assert " unknown " in receipt
    assert "chat not found" in receipt


def test_text_survives_its_markdown(hb, openclaw):
    text = "Run rm *.tmp and *.bak in __init__, then 2*3*4 and `ls`"
    hb("send", text, "--force", code=0)
    assert openclaw.telegram.texts()[-1] == text
