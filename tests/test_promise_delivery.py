"""A promise meets a channel in trouble. It arrives, or `status` and `doctor` say why not."""

import pytest

from tests.support.command import ALWAYS
from tests.support.content import NO_DICE, NO_QUESTIONS, march
from tests.support.server import DROP, Answer

HALF_HOURS = [f"{hour:02}:{minute}" for hour in range(9, 23) for minute in (15, 45)]


@pytest.fixture
def channel(hb, webhook):
    """`trouble` maps a request's body to an answer, or to None. `arrived` is what got through."""
    hb.configure(NO_DICE + webhook.settings)
    hb.now = march(8, "09:00")
    webhook.trouble, webhook.arrived = lambda body: None, []

    def answer(request):
        if trouble := webhook.trouble(request.body.decode()):
            return trouble
        webhook.arrived.append(request.json["text"])
        return {"ok": True}

    webhook.answer = answer
    return webhook


def remind(hb, title, *options, due="09:00"):
    hb("concern", "add", "due", title, "--key", title, "--due", due, *options, code=0)


def tick(hb, times, day=8):
    for time in times:
        hb.now = march(day, time)
        hb("run")


def undelivered(hb):
    return {one["key"]: one["state"] for one in hb.json("status")["undelivered"]}


def times_named(channel, title):
    return sum(title in text for text in channel.arrived)


def test_a_message_that_is_refused_for_its_link_goes_without_it(hb, channel):
    channel.trouble = lambda body: "example.com" in body and Answer("no links", 400)
    remind(hb, "Renew", "--url", "https://example.com/renew")
    tick(hb, HALF_HOURS[:2])
    assert (times_named(channel, "Renew"), undelivered(hb)) == (1, {})


def test_a_message_that_is_always_refused_holds_no_other_and_is_set_aside(hb, channel):
    channel.trouble = lambda body: "Forbidden" in body and Answer("not that word", 400)
    for title in ("Forbidden", "Dentist", "Laundry"):
        remind(hb, title)
    tick(hb, HALF_HOURS[:8])
    assert [times_named(channel, title) for title in ("Dentist", "Laundry")] == [1, 1]
    assert undelivered(hb) == {"Forbidden": "set_aside"}
    tried = len(channel.requests)
    tick(hb, HALF_HOURS[8:12])
    assert len(channel.requests) == tried
    assert "Forbidden" in hb("doctor").out


@pytest.mark.parametrize("is_mended", [False, True])
def test_a_refused_task_gives_way_to_small_talk_only_until_some_gets_through(hb, channel, is_mended):
    hb.configure(NO_QUESTIONS + ALWAYS + channel.settings)
    channel.trouble = lambda body: "Forbidden" in body and Answer("not that word", 400)
    hb("concern", "add", "failed", "Forbidden", "--key", "Forbidden", code=0)
    tick(hb, HALF_HOURS[:3])
    tick(hb, ["17:15"])
    assert (len(channel.arrived), times_named(channel, "Forbidden")) == (1, 0)
    if is_mended:
        channel.trouble = lambda body: None
    tick(hb, ["17:15"], day=9)
    assert times_named(channel, "Forbidden") == is_mended
    assert undelivered(hb) == ({} if is_mended else {"Forbidden": "set_aside"})


@pytest.mark.parametrize("status", [500, 502, 504])
def test_reminders_outlast_a_broken_server(hb, channel, status):
    channel.trouble = lambda body: Answer("", status)
    titles = [f"Errand{number}" for number in range(5)]
    for title in titles:
        remind(hb, title)
    tick(hb, HALF_HOURS[:4])
    assert undelivered(hb) == dict.fromkeys(titles, "unconfirmed")
    channel.trouble = lambda body: None
    tick(hb, HALF_HOURS[4:12])
    (text,) = channel.arrived
    assert all(title in text for title in titles)
    assert "You may have had this already" in text
    assert undelivered(hb) == {}


def test_a_broken_server_is_tried_twice_more_at_most(hb, channel):
    channel.trouble = lambda body: Answer("", 502)
    remind(hb, "Dentist")
    tick(hb, HALF_HOURS)
    assert (len(channel.requests), undelivered(hb)) == (3, {"Dentist": "unconfirmed"})


def test_there_is_no_second_try_once_the_user_has_answered(hb, channel):
    channel.trouble = lambda body: Answer("", 502)
    remind(hb, "Dentist")
    tick(hb, HALF_HOURS[:1])
    hb("heard", "On my way", now=march(8, "09:20"), code=0)
    tick(hb, HALF_HOURS[1:3])
    assert (len(channel.requests), undelivered(hb)) == (1, {})


def test_with_no_answer_at_all_it_goes_once_and_is_shown(hb, channel):
    channel.trouble = lambda body: DROP
    remind(hb, "Dentist")
    tick(hb, HALF_HOURS[:3])
    assert (len(channel.requests), undelivered(hb)) == (1, {"Dentist": "unconfirmed"})


def test_after_a_long_outage_a_reminder_goes_within_half_an_hour(hb, channel):
    channel.trouble = lambda body: Answer("", 503)
    remind(hb, "Dentist")
    tick(hb, HALF_HOURS[:20])
    assert undelivered(hb) == {"Dentist": "refused"}
    channel.trouble = lambda body: None
    tick(hb, HALF_HOURS[20:21])
    assert times_named(channel, "Dentist") == 1


def test_a_client_that_cannot_be_built_has_sent_nothing(hb, channel):
    # The same server, by an address for which the environment's proxy counts.
    hb.configure(NO_DICE + channel.settings.replace("127.0.0.1", "0.0.0.0"))
    hb("concern", "add", "alert", "The disk is full", code=0)
    failed = hb("run", "--json", env={"http_proxy": "ftp://127.0.0.1"}, code=3)
    assert (failed.json["reason"], hb.log("sent_content")) == ("refused", [])
    tick(hb, HALF_HOURS[:1])
    assert times_named(channel, "The disk is full") == 1
