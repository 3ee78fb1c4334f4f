"""Telegram's one queue for each bot, and the replies that are no plain text."""

import pytest

from tests.support.content import NO_DICE
from tests.support.listening import at, kept, last_heard, verdict
from tests.support.platforms import STRANGER, USER, Feishu, Telegram, epoch
from tests.support.server import Answer

REPLIES = '[[sources]]\ntype = "telegram"\n'
GUESTS = {"first": "111", "second": "222", "third": "333"}


@pytest.fixture
def bot(hb, serve):
    return Telegram(hb, serve).configure(NO_DICE + REPLIES)


@pytest.fixture
def shared(hb, bot):
    for name, chat in GUESTS.items():
        hb.configure(REPLIES + bot.settings(chat_id=chat), f"people/{name}/heartbeat.toml")
    return bot


def reads(bot):
    return [one for one in bot.server.requests if one.path.endswith("getUpdates")]


def test_the_owners_reading_leaves_each_person_their_own_words(hb, shared):
    shared.write("stop messaging me", at("17:00"), GUESTS["first"])
    shared.write("the otters were out", at("17:01"), GUESTS["second"])
    shared.write("a stranger's secret", at("17:02"), STRANGER)
    assert last_heard(hb) is None and not shared.inbox
    assert hb.json("gate", "--person", "first")["reason"] == "paused"
    assert [name for name in kept(hb, "otters") if not name.startswith("people/second/")] == []
    assert hb.json("probe", "--person", "second")["lastUserMessageAt"] == at("17:01")
    assert kept(hb, "stranger's") == []


def test_a_sweep_reads_the_bot_once_and_the_owner_misses_nothing(hb, shared):
    hb("run", "--all", now=at("16:00"), code=0)
    assert len(reads(shared)) == 1
    shared.write("stop messaging me", at("17:00"))
    hb("run", "--all", code=0)
    assert verdict(hb, "17:15") == "paused"


def test_a_failed_reading_does_not_stand_for_the_others(hb, shared):
    shared.read_fault = Answer("Bad Gateway", 502)
    ran = hb("run", "--all", "--json", code=3)
    assert ran.json["failed"] == len(GUESTS) and "check token" not in ran.err


def test_a_dry_run_takes_nothing_off_the_queue(hb, shared):
    shared.write("hello", at("17:00"))
    shared.write("hello", at("17:00"), GUESTS["first"])
    assert hb.json("gate", "--dry-run")["reason"] == "idle" and len(shared.inbox) == 2


def test_a_request_behind_many_other_updates_is_heard_on_the_same_tick(hb, bot):
    for _ in range(250):
        bot.write("noise", at("16:00"), STRANGER)
    bot.write("stop messaging me", at("17:00"))
    assert verdict(hb, "17:15") == "paused"


@pytest.mark.parametrize(("emoji", "marks"), [("👍", "answered, up"), ("👎", "answered, down"), ("🤔", "answered)")])
def test_a_reaction_is_an_answer(hb, bot, emoji, marks):
    sent = hb.json("run", "--force", now=at("12:00"), code=0)
    chat, user, added = {"id": int(USER)}, {"id": int(USER)}, [{"type": "emoji", "emoji": emoji}]
    reaction = {"chat": chat, "user": user, "date": epoch(at("12:10")), "new_reaction": added}
    bot.update("message_reaction", reaction | {"message_id": int(sent["message_id"])})
    assert last_heard(hb) == at("12:10") and marks in hb("why").out


@pytest.mark.parametrize(
    ("kind", "content"),
    [
        ("message", {"location": {}}),
        ("message", {"dice": {}}),
        ("edited_message", {"date": 1, "edit_date": epoch(at("17:00")), "text": "mended"}),
    ],
)
def test_other_signs_of_life_count(hb, bot, kind, content):
    bot.update(kind, {"date": epoch(at("17:00")), "chat": {"id": int(USER)}, "from": {"id": int(USER)}} | content)
    assert last_heard(hb) == at("17:00")


def test_a_forum_topic_is_written_to_and_heard_alone(hb, bot):
    bot.configure(f'{REPLIES}sender = "{USER}"\n', chat_id="@Walkers", message_thread_id=7)
    hb("send", "Rain at five.", now=at("12:00"), code=0)
    assert bot.attempts[0].json["message_thread_id"] == 7
    for time, thread in (("13:00", 7), ("14:00", 8)):
        chat = {"id": -100, "username": "walkers"}
        message = {"date": epoch(at(time)), "chat": chat, "from": {"id": int(USER)}, "text": "hi"}
        bot.update("message", message | {"message_thread_id": thread})
    assert last_heard(hb) == at("13:00")


def test_a_group_by_its_name_needs_a_sender_too(hb, bot):
    bot.configure(REPLIES, chat_id="@walkers")
    assert "sender" in hb("probe", code=2).err


def test_a_reply_in_a_feishu_thread_is_heard(hb, serve):
    feishu = Feishu(hb, serve).configure('[[sources]]\ntype = "feishu"\n')
    feishu.write("Morning", at("09:00"), thread="omt_1")
    feishu.write("Lunch?", at("12:00"))
    assert last_heard(hb, now=at("12:30")) == at("12:00")
    feishu.write("stop messaging me", at("13:00"), thread="omt_1")
    assert verdict(hb, "17:15") == "paused"
    feishu.read_fault = feishu.faults["limit"]
    assert "permission" not in hb("probe", code=3).err


@pytest.mark.parametrize("broken", ["heartbeat.toml", "state.db"])
def test_words_wait_for_a_broken_home_to_be_mended(hb, shared, broken):
    settings = (hb.home / "people/first/heartbeat.toml").read_text()
    hb.configure("this is no good", f"people/first/{broken}")
    shared.write("stop messaging me", at("17:00"), GUESTS["first"])
    shared.write("a stranger's secret", at("17:00"), STRANGER)
    hb("probe", now=at("17:01"), code=0)
    assert not shared.inbox
    (hb.home / "people/first" / broken).unlink()
    hb.configure(settings, "people/first/heartbeat.toml")
    assert hb.json("gate", "--person", "first")["reason"] == "paused"
    assert kept(hb, "stranger's") == []


def test_each_feishu_thread_is_read_from_where_it_was_left(hb, serve):
    feishu = Feishu(hb, serve).configure('[[sources]]\ntype = "feishu"\n')
    for thread, time in (("omt_1", "09:00"), ("omt_2", "09:05"), ("omt_2", "13:01")):
        feishu.write("Hello", at(time), thread=thread)
    hb("probe", now=at("13:02"), code=0)
    feishu.write("stop messaging me", at("13:00"), thread="omt_1")  # It came while the other was being read.
    assert verdict(hb, "17:15") == "paused"


def test_words_wait_for_a_broken_home_no_longer_than_a_day(hb, shared):
    hb.configure("this is no good", "people/first/heartbeat.toml")
    shared.write("the otters were out", at("17:00"), GUESTS["first"])
    hb("probe", now=at("17:01"), code=0)
    assert kept(hb, "otters")
    hb("probe", now=at("17:02", 1), code=0)
    assert kept(hb, "otters") == []


def test_one_persons_broken_ledger_stops_nobody_else(hb, shared):
    hb.configure("not a ledger", "people/first/state.db")
    shared.write("hello", at("17:00"), GUESTS["first"])
    shared.write("hello", at("17:01"))
    assert last_heard(hb) == at("17:01") and not shared.inbox


@pytest.mark.parametrize(
    ("edited", "title", "time"), [("6pm to call mum", "call mum", "18:00"), ("5pm to call dad", "call dad", "17:00")]
)
def test_editing_a_request_replaces_its_reminder(hb, bot, edited, title, time):
    hb("probe", code=0)
    bot.write("remind me tomorrow at 5pm to call mum", at("17:00"))
    message = {"chat": {"id": int(USER)}, "from": {"id": int(USER)}, "edit_date": epoch(at("17:01"))}
    bot.update("edited_message", message | {"text": f"remind me tomorrow at {edited}"})
    hb("probe", code=0)
    assert [(one["title"], one["at"]) for one in hb.json("status")["reminders"]] == [(title, at(time, 1))]
