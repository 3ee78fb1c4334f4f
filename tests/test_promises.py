"""What was accepted is said: as written, on time, and beside whatever else is waiting."""

import json
import os

import pytest

from tests.support.command import ALWAYS
from tests.support.content import NO_DICE, events, held, march, said
from tests.support.server import Answer, completion


@pytest.fixture(autouse=True)
def settings(hb, webhook):
    def configure(more="", dice=NO_DICE):
        hb.configure(more + dice + webhook.settings)

    configure()
    return configure


def remind(hb, title, due, *options, **how):
    hb("concern", "add", "due", title, "--due", due, *options, code=0, **how)


def days_said(hb, webhook, title, days, time="10:15"):
    """On which of these days a tick named the title."""
    found = []
    for day in days:
        before = len(webhook.texts())
        hb("run", now=march(day, time))
        found += [day] * sum(title in text for text in webhook.texts()[before:])
    return found


@pytest.mark.parametrize(
    "title", ["Change password: PayPal", "Zoom call, passcode: 482193", "取快递，验证码：8842", "no reply", "NO_REPLY"]
)
def test_a_reminder_goes_out_as_written(hb, title):
    remind(hb, title, "17:15")
    assert title in said(hb)["text"]


def test_an_ordinary_word_in_the_settings_is_no_secret(hb, settings):
    settings('[topics.sport.subs.news]\nfeeds = ["http://127.0.0.1:1/rss?keywords=basketball"]\n')
    hb.configure("AUTHOR_NAME=Margarine\n", ".env")
    remind(hb, "Take Margarine to basketball", "17:15")
    assert "Take Margarine to basketball" in said(hb)["text"]
    hb("memory", "add", "I love basketball", code=0)
    assert "I love basketball" in hb("memory", "list").out


def test_a_model_never_words_a_reminder_or_an_alert(hb, settings, model):
    settings(model.settings)
    remind(hb, "Take the blue pill", "17:15")
    hb("concern", "add", "alert", "The disk is full", code=0)
    assert [said(hb)["text"], said(hb)["text"]] == ["Heads up: The disk is full.", "It's time: Take the blue pill."]
    assert not model.requests


@pytest.mark.parametrize(
    ("reply", "is_kept"),
    [
        ("Hope your afternoon is going well.", False),
        ("The gas bill is waiting for you.", False),
        ("The gas bill, $44.00, is wanted by 15:00.", False),
        ("The gas bill came to $44.00, whenever you have a moment.", True),
    ],
)
def test_a_models_wording_goes_only_if_it_keeps_the_facts(hb, settings, model, reply, is_kept):
    settings(model.settings)
    model.answer = completion(reply)
    hb("concern", "add", "payment", "The gas bill", "--amount", "4400", "--currency", "USD", code=0)
    text = said(hb)["text"]
    assert (reply in text, "The gas bill" in text, "$44.00" in text) == (is_kept, True, True)


def test_reminders_spend_neither_the_cap_nor_the_cooldown(hb, webhook):
    remind(hb, "Drink water", "10:15", "--every", "2h", now=march(8, "08:00"))
    for hour in range(10, 20, 2):
        assert "Drink water" in said(hb, now=march(8, f"{hour:02}:15"))["text"]
    hb("concern", "add", "payment", "The gas bill", now=march(8, "18:20"), code=0)
    assert "The gas bill" in said(hb, now=march(8, "18:45"))["text"]


def test_small_talk_keeps_clear_of_a_reminder_on_both_sides(hb, settings):
    settings(dice=ALWAYS)
    remind(hb, "Dentist", "17:25")
    assert held(hb) == "cooldown"
    said(hb, now=march(8, "17:25"))
    assert held(hb, now=march(8, "17:35")) == "cooldown"
    assert said(hb, now=march(8, "17:45"))["major"] != "concern"


def test_all_the_reminders_that_are_due_go_in_one_message(hb):
    titles = ["Feed the cat", "Call the bank", "Take out the bins"]
    for title in titles:
        remind(hb, title, march(9, "09:00"), "--key", title[:4])
    message = said(hb, now=march(9, "09:15"))
    assert [title for title in titles if title in message["text"]] == titles
    assert message["sub"] == "Feed"
    held(hb, now=march(9, "09:45"))


def test_each_task_arrives_with_its_own_detail_and_link(hb, webhook):
    hb("concern", "add", "approval", "The roof quote", code=0)
    hb("concern", "add", "failed", "The backup", "--detail", "Disk 2 is full", "--url", "https://example.com/log")
    assert "The backup" not in said(hb)["text"]
    second = said(hb, now=march(9))
    assert "Disk 2 is full" in second["text"]
    assert second["card"]["action"]["url"] == "https://example.com/log"
    assert "2 days" in said(hb, now=march(10))["text"]


def test_a_bill_is_said_again_on_the_day_before_its_deadline(hb, webhook):
    hb("concern", "add", "payment", "The rent", "--due", march(29, "12:00"), now=march(11, "09:00"), code=0)
    assert days_said(hb, webhook, "The rent", range(11, 31)) == [11, 12, 13, 28]


@pytest.mark.parametrize(
    ("times", "tick", "days"),
    [
        ({"due": "10:00", "every": "monthly"}, "10:15", [8]),
        ({"due": "in 2h"}, "10:15", [8]),
        ({"due": "22:50", "every": "daily"}, "10:15", [9, 10, 11]),
        ({"due": "tomorrow 9:00"}, "10:15", [9]),
    ],
)
def test_a_listed_reminder_keeps_the_time_that_it_was_first_given(hb, webhook, settings, times, tick, days):
    settings('[concerns]\ncommands = [["cat", "rows"]]\n')
    hb.configure(json.dumps({"kind": "due", "title": "The meter"} | times), "rows")
    held(hb, now=march(8, "08:00"))
    assert days_said(hb, webhook, "The meter", range(8, 12), tick) == days


def test_a_job_that_fails_on_three_nights_is_told_three_times(hb):
    for day in (8, 9, 10):
        hb("concern", "add", "failed", "The backup", "--key", "backup", now=march(day, "03:00"), code=0)
        assert said(hb, now=march(day, "09:15"))["sub"] == "backup"


def test_two_invoices_with_one_title_are_two_concerns(hb):
    for amount in ("1000", "2500", "2500"):
        hb("concern", "add", "payment", "Invoice due", "--amount", amount, "--currency", "USD", code=0)
    assert len(hb.json("concern", "list")["concerns"]) == 2
    assert [said(hb, now=march(day))["card"]["amount"] for day in (8, 9)] == ["$10.00", "$25.00"]


def test_closing_what_is_not_open_may_be_no_error(hb):
    assert hb("concern", "done", "backup").code
    hb("concern", "done", "backup", "--if-open", code=0)


def test_plain_alerts_do_not_use_up_the_urgent_ones_cap(hb):
    for number in range(6):
        hb("concern", "add", "alert", f"Disk {number} is full", code=0)
        hb("run", code=0 if number < 5 else 1)
    hb("concern", "add", "alert", "The cellar is flooding", "--urgent", code=0)
    assert "flooding" in said(hb)["text"]


class TestAnOpenBeat:
    @pytest.fixture(autouse=True)
    def open_beat(self, hb):
        hb.now = march(8, "03:00")
        hb("concern", "add", "alert", "Database server is down", "--urgent", code=0)
        hb("roll", code=0)
        self.beat = hb.json("topic")["beat"]

    def test_another_scripts_text_does_not_pass_for_it(self, hb, webhook):
        assert hb.json("send", "10 database tips", prepare=os.setsid)["reason"] == "quiet"
        assert hb.chain(["dedup", "compose", "send", "record"]).code == 0
        assert ["Database server is down" in text for text in webhook.texts()] == [True]

    @pytest.mark.parametrize("proof", ["session", "title", "id"])
    def test_its_own_wording_does(self, hb, proof):
        text = "Alas, database server is down." if proof == "title" else "Your data is out of reach."
        options = ["--beat", self.beat] if proof == "id" else []
        hb("send", text, *options, prepare=None if proof == "session" else os.setsid, code=0)
        assert held(hb, now=march(8, "03:30")) == "quiet"


def test_a_daily_reminder_survives_a_tick_with_the_clock_a_year_ahead(hb, webhook):
    remind(hb, "The pill", march(9, "10:00"), "--every", "daily")
    hb("run", now="2028-03-09 10:15")
    assert days_said(hb, webhook, "The pill", [9, 10, 11]) == [9, 10, 11]


def test_a_daily_reminder_keeps_its_hour_when_the_zone_changes(hb, settings):
    remind(hb, "The pill", "20:00", "--every", "daily")
    said(hb, now=march(8, "20:00"))
    settings('timezone = "Asia/Bangkok"\n')
    held(hb, now=march(9, "19:30"))
    assert said(hb, now=march(9, "20:00"))["text"] == "It's time: The pill."


def test_a_late_reminder_names_its_latest_occurrence(hb):
    remind(hb, "The pill", march(9, "15:00"), "--every", "daily")
    assert "yesterday at 15:00" in said(hb, now=march(22, "10:15"))["text"]
    held(hb, now=march(22, "10:45"))


@pytest.mark.parametrize(
    ("name", "content"),
    [("persona.md", "你是一个温柔的助手".encode("gbk")), ("memory/profile.md", b"- a line\n" * 3_000_000)],
    ids=["GBK persona", "huge page"],
)
@pytest.mark.parametrize("kind", ["alert", "approval"])
def test_a_page_that_cannot_be_read_stops_no_promise(hb, settings, model, name, content, kind):
    settings(model.settings)
    hb.configure("", name).write_bytes(content)
    hb("concern", "add", kind, "The roof", code=0)
    assert "The roof" in said(hb)["text"]
    assert name in hb("doctor").out


def test_status_shows_what_expired_unsaid(hb):
    hb("concern", "add", "completed", "The photo backup", "--key", "photos", code=0)
    held(hb, now=march(12))
    assert events(hb, "concern expired")
    assert "expired unsaid" in hb("status", now=march(12)).out


def test_a_safety_message_that_the_channel_refuses_holds_no_reminder(hb, webhook):
    webhook.answer = lambda request: Answer("no", 400) if "crisis" in request.json["text"] else {"ok": True}
    hb("heard", "I want to die", code=0)
    remind(hb, "The pill", "17:15")
    hb("run", code=3)
    assert "The pill" in said(hb)["text"]
    webhook.answer = {"ok": True}
    assert said(hb)["major"] == "safety"


def test_many_reminders_go_in_messages_that_no_channel_splits(hb, webhook):
    for number in range(12):
        remind(hb, f"Errand {number}: " + "a long walk " * 20, "17:15")
    while hb("run").code == 0:
        assert len(webhook.texts()[-1]) <= 2000
    assert "".join(webhook.texts()).count("Errand") == 12


def test_a_draft_of_a_concern_that_has_changed_is_not_sent(hb):
    hb("concern", "add", "approval", "The quote", "--key", "quote", "--detail", "It is 400", code=0)
    hb.chain(["roll", "topic", "compose"])
    hb("concern", "add", "approval", "The quote", "--key", "quote", "--detail", "It is 900", code=0)
    assert hb.json("send")["reason"] == "settled"
    assert "900" in said(hb)["text"]


def test_status_shows_the_last_occurrence_of_a_series_that_expired_unsaid(hb):
    remind(hb, "The pill", "17:15", "--every", "daily", "--expires", march(9, "18:00"))
    said(hb)
    held(hb, now=march(10))
    assert "expired unsaid" in hb("status", now=march(10)).out


def test_speaking_of_a_reminder_early_does_not_use_it_up(hb):
    remind(hb, "The pill", "20:00", "--key", "pill")
    hb("record", "concern", "pill", "I will remind you of the pill.", code=0)
    assert "The pill" in said(hb, now=march(8, "20:00"))["text"]


def test_an_urgent_alert_keeps_its_words_and_its_urgency(hb):
    hb.now = march(8, "03:00")
    hb("concern", "add", "alert", "Dr. Li called. Ring back!", "--key", "call", "--urgent", code=0)
    hb("concern", "add", "alert", "Dr. Li called. Ring back!", "--key", "call", code=0)
    assert "Dr. Li called. Ring back!" in said(hb)["text"]


def test_a_reminder_that_would_expire_before_its_time_is_refused(hb):
    assert "expires" in hb("concern", "add", "due", "The pill", "--due", "20:00", "--expires", "19:00", code=2).err
