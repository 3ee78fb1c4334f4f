"""What follows a receipt: budgets, backing off, and nothing said twice or to someone else."""

import threading

import pytest

from tests.support.command import ALWAYS
from tests.support.platforms import STRANGER, USER, Telegram, Webhook
from tests.support.server import HANG, Answer

NO_COOLDOWN = '[limits]\ncooldown = "0m"\n'
TICKS = ["2027-03-08 17:15", "2027-03-08 17:45", "2027-03-08 18:15"]


@pytest.fixture
def channel(hb, serve):
    return Webhook(hb, serve).configure(ALWAYS)


def test_a_refusal_uses_no_budget_and_enters_no_history(hb, channel):
    channel.configure(ALWAYS + "[limits]\ndaily_cap = 1\n").next_faults = ["error"]
    hb("run", code=3)
    assert hb.json("context")["messages"] == []
    assert '"message_sent": false' in hb.log("probability")[0]
    hb("run", now=TICKS[1], code=0)
    assert len(channel.shown) == len(hb.log("sent_content")) == 1


def test_refused_messages_are_logged_but_do_not_count_as_ignored(hb, channel):
    hb("heard", "Back from the shops.", now="2027-03-08 09:00", code=0)
    channel.fault = "error"
    for now in ("2027-03-08 12:15", "2027-03-08 15:15"):
        hb("run", now=now, code=3)
    assert hb.json("status", now="2027-03-08 20:00")["posture"] == "daily"
    assert sum("receipt refused" in line for line in hb.log("events")) == 2


@pytest.mark.parametrize("fault", ["unavailable", "drop", None])
def test_a_reminder_arrives_exactly_once_whatever_became_of_the_first_try(hb, channel, fault):
    channel.configure("[limits]\nsmall_talk = false\n").next_faults = [fault]
    hb("concern", "add", "due", "Dentist", "--due", "17:10", now="2027-03-08 12:00", code=0)
    codes = [hb("run", now=now).code for now in TICKS]
    assert codes == ([3, 0, 1] if fault == "unavailable" else [0, 1, 1])
    assert ["Dentist" in text for text in channel.texts()] == [True]


def test_the_third_unknown_in_a_row_is_a_failure_but_still_counts_as_sent(hb, channel):
    channel.fault = "drop"
    assert [hb("send", f"Note {n}.", "--force").code for n in range(3)] == [0, 0, 3]
    assert len(channel.shown) == len(hb.log("sent_content")) == 3
    assert "did not confirm" in hb("status").out


@pytest.mark.parametrize(("fault", "code"), [("drop", 0), ("error", 3)])
def test_a_delivery_starts_the_count_again(hb, channel, fault, code):
    channel.next_faults = [fault, fault, None, fault, fault, None]
    assert [hb("send", f"Note {n}.", "--force").code for n in range(6)] == [code, code, 0] * 2


def test_a_channel_that_keeps_refusing_backs_off_with_no_model_calls_and_then_recovers(hb, channel, model):
    channel.configure(ALWAYS + model.settings).fault = "expired"
    for now in TICKS:
        hb("run", now=now, code=3)
    calls = len(model.requests)
    held = hb("run", "--json", now="2027-03-08 18:45", code=1)
    assert (held.json["reason"], held.err) == ("backoff", "")
    assert (len(model.requests), len(channel.attempts)) == (calls, 3) and calls
    status = hb("status", now="2027-03-08 18:45").out
    assert "backing off" in status and "401" in status
    channel.fault = None
    hb("run", now=held.json["until"], code=0)
    assert hb.json("status", now=held.json["until"])["channel_trouble"] is None


def test_a_concern_costs_no_model_call_while_the_channel_rests(hb, channel, model):
    channel.configure(model.settings).fault = "expired"
    for _ in range(3):
        hb("send", "Rain at five.", code=3)
    hb("concern", "add", "approval", "Approve the invoice", code=0)
    assert hb.json("run", now="2027-03-08 17:40")["reason"] == "backoff"
    assert not model.requests


def test_mending_the_settings_ends_the_back_off(hb, channel):
    channel.configure(token="mistyped")
    assert [hb("send", "Rain at five.").code for _ in range(4)] == [3, 3, 3, 1]
    channel.configure()
    hb("send", "Rain at five.", code=0)


@pytest.mark.parametrize(("kind", "fault"), [(Telegram, "limit"), (Webhook, Answer("", 429, {"Retry-After": "7200"}))])
def test_the_wait_that_a_platform_asks_for_is_kept(hb, serve, kind, fault):
    kind(hb, serve).configure(ALWAYS).next_faults = [fault]
    hb("run", code=3)
    assert hb.json("run", now=TICKS[2])["until"] == "2027-03-08T19:15:00+00:00"
    hb("run", now="2027-03-08 19:15", code=0)


def test_a_second_run_in_the_same_slot_sends_nothing(hb, channel):
    channel.configure(ALWAYS + NO_COOLDOWN)
    hb("run", code=0)
    assert hb.json("run", now="2027-03-08 17:25")["reason"] == "already_rolled"
    assert len(channel.shown) == 1


@pytest.fixture
def slow(webhook):
    """A channel that has read the message, and answers only once `release` is set."""
    webhook.arrived, webhook.release = threading.Event(), threading.Event()

    def answer(_):
        webhook.arrived.set()
        return {"ok": True} if webhook.release.wait(60) else HANG

    webhook.answer = answer
    yield webhook
    webhook.release.set()


@pytest.mark.parametrize("first_dies", [False, True])
def test_another_scheduler_does_not_repeat_a_slow_or_killed_delivery(hb, slow, first_dies):
    hb.configure("[limits]\nsmall_talk = false\n" + slow.settings)
    hb("concern", "add", "alert", "Disk is full", code=0)
    first = hb.start("run")
    assert slow.arrived.wait(60)
    if first_dies:
        first.kill()
    second = hb.start("run")
    slow.release.set()
    assert second.wait().code == 1
    assert first_dies or first.wait().code == 0
    hb("run", now=TICKS[1], code=1)
    assert len(slow.texts()) == len(hb.log("sent_content")) == 1


def test_a_message_goes_to_the_configured_chat_and_not_to_whoever_wrote_last(hb, serve):
    telegram = Telegram(hb, serve).configure('[[sources]]\ntype = "telegram"')
    telegram.write("Hello, who is this?", "2027-03-08 17:10", STRANGER)
    hb("send", "Dentist at six.", code=0)
    assert [one.to for one in telegram.shown] == [USER]


def test_each_person_gets_only_their_own_concerns(hb, serve):
    telegram = Telegram(hb, serve).configure("[limits]\nsmall_talk = false\n")
    hb.configure(telegram.settings(chat_id=STRANGER), "people/guest/heartbeat.toml")
    hb("concern", "add", "alert", "Disk is full", code=0)
    hb("concern", "add", "alert", "Parcel is lost", "--person", "guest", code=0)
    for now in TICKS[:2]:
        hb("run", "--all", now=now, code=0)
        hb("run", now=now)
    assert [(one.to, "Disk" in one.text) for one in telegram.shown] == [(STRANGER, False), (USER, True)]


def test_a_person_with_no_channel_does_not_borrow_the_owners(hb, channel):
    hb.configure("", "people/guest/heartbeat.toml")
    assert "Dentist at six." in hb("send", "Dentist at six.", "--person", "guest").out
    assert not channel.attempts
