"""Buttons, and words typed in the platform's own chat."""

import tomllib

import pytest

from tests.support.chat import SILENT
from tests.support.listening import at, verdict
from tests.support.platforms import Ntfy, Telegram


@pytest.fixture(params=[Ntfy, Telegram])
def platform(request, hb, serve):
    made = request.param(hb, serve).configure(f'{SILENT}[[sources]]\ntype = "{request.param.type}"\nanswer = true')
    hb("probe", now=at("08:00"), code=0)
    return made


def last(platform, time, day=0):
    platform.hb("run", now=at(time, day), code=0)
    return platform.shown[-1].text


def test_snooze_and_done_apply_to_all_in_the_message_and_end_no_series(hb, platform):
    hb("remind", "every day at 3pm stretch", now=at("12:00"), code=0)
    hb("remind", "at 3pm call the vet", now=at("12:00"), code=0)
    last(platform, "15:00")
    assert [label for label, _ in platform.shown[-1].buttons] == ["Done", "Snooze 30 min"]
    platform.press(1, at("15:02"))
    assert "15:32" in last(platform, "15:02")
    assert last(platform, "15:32").splitlines()[1:] == ["• stretch", "• call the vet"]
    platform.press(0, at("15:33"))
    assert last(platform, "15:33").startswith("Marked as done")
    assert [one["title"] for one in hb.json("concern", "list")["concerns"]] == ["stretch"]
    assert last(platform, "15:00", 1) == "It's time: stretch."


def test_a_snoozed_task_comes_back_although_the_days_task_message_has_gone(hb, platform):
    hb("concern", "add", "approval", "The roof quote", now=at("12:00"), code=0)
    last(platform, "12:00")
    platform.press(1, at("12:05"))
    last(platform, "12:05")
    assert "roof" in last(platform, "12:35")


def test_reminders_pass_the_pause_button(hb, platform):
    hb("run", "--force", now=at("12:00"), code=0)
    platform.press(2, at("12:01"))
    last(platform, "12:01")
    hb("remind", "at 3pm call the vet", now=at("12:02"), code=0)
    assert "vet" in last(platform, "15:00")
    assert verdict(hb, "18:00") == "paused"


def test_a_message_forwarded_in_telegram_is_not_the_users(hb, serve):
    telegram = Telegram(hb, serve).configure('[[sources]]\ntype = "telegram"')
    telegram.write("stop messaging me", at("12:00"))
    telegram.inbox[-1]["message"]["forward_origin"] = {"type": "hidden_user"}
    assert verdict(hb, "16:00") == "go"


def test_on_ntfy_words_under_the_message_are_heard(hb, serve):
    ntfy = Ntfy(hb, serve).configure('[[sources]]\ntype = "ntfy"\nanswer = true')
    hb("probe", now=at("08:00"), code=0)
    ntfy.write("remind me at 5 to cook", at("12:00"), topic="first")
    assert last(ntfy, "12:00") == "OK, today at 17:00: cook."


@pytest.mark.parametrize(("topic", "reminders"), [("my-heartbeat-notifications", 0), ("hb-7f3a9c2e41d8b6a0f5", 1)])
def test_on_an_open_ntfy_topic_only_quiet_and_risk_count(hb, serve, topic, reminders):
    ntfy = Ntfy(hb, serve)
    hb.configure(f'[channel]\ntype = "ntfy"\nbase_url = "{ntfy.url}"\ntopic = "{topic}"\n[[sources]]\ntype = "ntfy"')
    hb("probe", now=at("08:00"), code=0)
    ntfy.write("remind me at 5 to wire the money", at("12:00"), topic)
    ntfy.write("leave me alone until 4", at("12:01"), topic)
    assert verdict(hb, "15:00") == "paused"
    assert len(hb.json("concern", "list")["concerns"]) == reminders


def test_init_sets_replies_up_and_says_where_to_type(hb):
    printed = hb("init", "--channel", "ntfy", code=0).out
    settings = tomllib.loads((hb.home / "heartbeat.toml").read_text())
    assert settings["sources"] == [{"type": "ntfy", "answer": True}]
    assert len(settings["channel"]["topic"]) > 30 and settings["channel"]["topic"] in printed
