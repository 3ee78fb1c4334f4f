"""Replies on the channel's own platform as a source. Only the recipient's words count."""

import pytest

from tests.support.command import ALWAYS
from tests.support.platforms import BOT, PAGE, SECRET, STRANGER, USER, Feishu, Ntfy, OneBot, Telegram
from tests.support.programs import Crontab
from tests.support.server import Answer, completion

EVERY = [Ntfy, OneBot, Feishu, Telegram]
EARLIER, JUST_NOW, SOON, LATER = "2027-03-08 12:00", "2027-03-08 17:05", "2027-03-08 17:20", "2027-03-08 20:15"


def listening(hb, serve, kind, keys="", more=""):
    return kind(hb, serve).configure(f'{ALWAYS}{more}[[sources]]\ntype = "{kind.type}"\n{keys}')


def minutes_since_heard(hb, **how):
    return hb("probe", "--json", code=0, **how).json["lastUserMessageAgeMinutes"]


@pytest.mark.parametrize("kind", EVERY)
def test_a_reply_is_heard_at_the_time_it_was_written_and_holds_small_talk(hb, serve, kind):
    platform = listening(hb, serve, kind)
    platform.write("Morning!", EARLIER)
    assert minutes_since_heard(hb) == 315
    platform.write("Back from the shops.", JUST_NOW)
    assert hb.json("run")["reason"] == "idle"
    assert minutes_since_heard(hb) == 10


@pytest.mark.parametrize("kind", EVERY)
def test_leave_me_alone_pauses_and_is_not_heard_again_after_resume(hb, serve, kind):
    listening(hb, serve, kind).write("别烦我", EARLIER)
    assert hb.json("gate")["reason"] == "paused"
    hb("resume", code=0)
    hb("gate", code=0)


def test_the_next_prompt_holds_what_was_sent_and_what_they_answered(hb, serve, model):
    platform = listening(hb, serve, Telegram, more=model.settings)
    hb("send", "Did the parcel turn up?", code=0)
    platform.write("Yes, it was a teapot", SOON)
    model.answer = completion("A slow walk might be nice this week.")
    hb("run", "--force", now=LATER, code=0)
    prompt = str(model.requests[-1].json["messages"])
    assert "Did the parcel turn up?" in prompt and "it was a teapot" in prompt


@pytest.mark.parametrize("kind", [OneBot, Feishu, Telegram])
def test_the_bots_own_messages_are_not_the_user_speaking(hb, serve, kind):
    where = {"chat": USER} if kind is Telegram else {}
    listening(hb, serve, kind).write("Rain at five.", JUST_NOW, BOT, **where)
    assert minutes_since_heard(hb) is None


@pytest.mark.parametrize(
    ("kind", "keys", "where"),
    [
        (Telegram, "", {}),
        (Telegram, f'chat_id = -100777\nsender = "{USER}"', {"chat": -100777}),
        (OneBot, f'group_id = 777\nsender = "{USER}"', {}),
        (Feishu, f'sender = "{USER}"', {}),
    ],
)
def test_someone_elses_words_change_nothing_and_are_not_kept(hb, serve, kind, keys, where):
    platform = listening(hb, serve, kind, keys)
    platform.write("Morning!", EARLIER, **where)
    platform.write("Leave me alone, zebra", JUST_NOW, STRANGER, **where)
    hb("gate", code=0)
    assert minutes_since_heard(hb) == 315
    assert not any(b"zebra" in data for data in hb.files().values())


def test_a_feishu_chat_with_several_people_needs_a_sender(hb, serve):
    feishu = listening(hb, serve, Feishu)
    feishu.write("Morning!", EARLIER)
    feishu.write("Hello all", JUST_NOW, STRANGER)
    assert "sender" in hb("run", code=3).err
    assert not feishu.shown


@pytest.mark.parametrize(
    ("kind", "keys", "named"),
    [(Telegram, "chat_id = -100777", "sender"), (Ntfy, 'topic = "first"', "topic")],
)
def test_a_source_that_would_hear_the_wrong_people_is_a_settings_error(hb, serve, kind, keys, named):
    listening(hb, serve, kind, keys)
    assert named in hb("gate", code=2).err


@pytest.mark.parametrize(("kind", "minutes"), [(OneBot, 10), (Feishu, 10), (Telegram, 10), (Ntfy, None)])
def test_a_picture_shows_that_they_were_there_and_an_empty_post_does_not(hb, serve, kind, minutes):
    listening(hb, serve, kind).write("", JUST_NOW)
    assert minutes_since_heard(hb) == minutes


@pytest.mark.parametrize("kind", EVERY)
@pytest.mark.parametrize("fault", [PAGE, Answer({"error": SECRET}, 401)], ids=["page", "401"])
def test_replies_that_cannot_be_read_are_a_failure_and_not_silence(hb, serve, kind, fault):
    platform = listening(hb, serve, kind)
    platform.read_fault = fault
    ran = hb("run", "--json", code=3)
    assert ran.json["reason"] == "source" and not platform.shown
    assert SECRET not in ran.out + ran.err + str(hb.log("events"))


def test_a_telegram_bot_that_another_program_polls_is_explained(hb, serve):
    telegram = listening(hb, serve, Telegram)
    telegram.read_fault = Answer(telegram.error("Conflict: terminated by other getUpdates request", 409), 409)
    assert "another program" in hb("gate", code=3).err


def test_looking_does_not_use_up_telegrams_updates(hb, serve):
    Crontab(hb)
    listening(hb, serve, Telegram).write("Leave me alone", EARLIER)
    hb("run", "--dry-run", code=1)
    hb("doctor", code=0)
    assert hb.json("gate")["reason"] == "paused"


def test_telegram_is_polled_without_waiting(hb, serve):
    telegram = listening(hb, serve, Telegram)
    telegram.write("Morning!", EARLIER)
    assert [minutes_since_heard(hb) for _ in range(2)] == [315, 315]
    assert telegram.inbox == []
    assert not any(one.json.get("timeout") for one in telegram.server.requests)


@pytest.mark.parametrize("kind", [Feishu, Telegram])
def test_the_latest_words_are_heard_behind_a_full_page_of_older_ones(hb, serve, kind):
    platform = listening(hb, serve, kind)
    for number in range(110):
        platform.write(f"Line {number}", f"2027-03-08 09:{number // 60:02}:{number % 60:02}")
    platform.write("Back from the shops.", JUST_NOW)
    assert hb.json("run")["reason"] == "idle"


def test_a_onebot_history_in_cq_strings_is_read_as_words(hb, serve):
    onebot = listening(hb, serve, OneBot)
    onebot.write("", EARLIER)
    onebot.inbox[0]["message"] = "[CQ:reply,id=701]别烦我[CQ:face,id=14]"
    assert hb.json("gate")["reason"] == "paused"


@pytest.mark.parametrize(("place", "label", "interest"), [(0, "👍", 2), (1, "👎", -3)])
def test_an_ntfy_button_rates_its_message_once(hb, serve, place, label, interest):
    ntfy = listening(hb, serve, Ntfy)
    sent = hb.json("run")
    assert ntfy.shown[0].buttons[place][0] == label
    for at in (SOON, "2027-03-08 17:21"):
        ntfy.press(place, at)
        hb("probe", now="2027-03-08 17:45", code=0)
    assert [(one["sub"], one["interest"]) for one in hb.json("interests")["interests"]] == [(sent["sub"], interest)]


def test_a_late_press_rates_the_message_it_was_on_and_not_the_last(hb, serve):
    ntfy = listening(hb, serve, Ntfy)
    first, buttons = hb.json("run"), ntfy.actions
    hb("run", now=LATER, code=0)
    ntfy.write(buttons[1]["body"], "2027-03-08 20:20")
    hb("probe", now="2027-03-08 20:45", code=0)
    assert [one["sub"] for one in hb.json("interests")["interests"]] == [first["sub"]]


def test_the_ntfy_pause_button_pauses_until_resume(hb, serve):
    ntfy = listening(hb, serve, Ntfy)
    hb("run", code=0)
    ntfy.press(2, SOON)
    assert hb.json("gate", now=LATER)["reason"] == "paused"
    hb("resume", now=LATER, code=0)
    hb("gate", now=LATER, code=0)


def test_with_nothing_to_hear_them_ntfy_shows_no_feedback_buttons(hb, serve):
    ntfy = Ntfy(hb, serve).configure(ALWAYS)
    hb("run", code=0)
    assert ntfy.shown[0].buttons == ()
