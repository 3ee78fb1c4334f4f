"""What the user asks for in words is done, on time, and confirmed. The week begins on Monday 8 March 2027."""

import json

import pytest

from tests.support.chat import SILENT, Chat
from tests.support.listening import JSONL, NO_QUESTIONS, PLAIN, append, at, eager, kept, row, speak, tell, verdict
from tests.support.server import Answer


@pytest.fixture
def chat(hb, webhook):
    return Chat(hb, webhook)


def acts(hb, words, time="12:00", day=0):
    return [one["act"] for one in tell(hb, words, time, day)["understood"]]


def test_a_reminder_is_confirmed_at_once_and_comes_in_its_minute(chat):
    assert chat.say("Remind me in 20 minutes to take the pizza out", "12:20:30") == (
        "OK, today at 12:40: take the pizza out."
    )
    assert [chat.tick(time) for time in ("12:39", "12:40", "12:41")] == ["", "It's time: take the pizza out.", ""]
    assert [line.split("] [")[3] for line in chat.hb.log("sent_content")] == ["reply", "concern"]


def test_in_chinese_too(hb, webhook):
    chat = Chat(hb, webhook, head='language = "zh"')
    assert chat.say("每週五晚上提醒我繳停車費", "12:00") == "好，每周五提醒你：繳停車費。第一次是3月12日周五 19:00。"
    assert [chat.tick("19:00", day) for day in (4, 5, 11)] == ["到时间啦：繳停車費。", "", "到时间啦：繳停車費。"]


def test_heard_prints_the_reading_and_queues_no_reply(hb, webhook):
    hb.configure(webhook.settings)
    for _ in range(2):
        read = tell(hb, "remind me at 5 to ring 020 7946 0123", "12:00")
        (one,) = read["understood"]
        assert (one["act"], one["title"], one["at"], one["every"]) == ("remind", "ring 020 7946 0123", at("17:00"), "")
    assert read["reply"] == "OK, today at 17:00: ring 020 7946 0123."
    assert verdict(hb, "12:01", command="run") == "idle"
    assert len(hb.json("concern", "list")["concerns"]) == 1


def test_remind_takes_the_same_words_and_refuses_those_with_no_time(hb):
    made = hb.json("remind", "tomorrow at 9 call mum")
    assert (made["title"], made["at"], made["every"]) == ("call mum", at("09:00", 1), "")
    assert hb.json("remind", "remind me to Call Mum tomorrow at 9am")["key"] == made["key"]
    assert hb.json("remind", "每天晚上九点半背单词")["every"] == "daily"
    assert "no usable time" in hb("remind", "call the bank", code=2).err
    assert "morning or evening" in hb("remind", "friday at 6 call the bank", code=2).err


@pytest.mark.parametrize(
    ("words", "time", "goes"),
    [
        ("remind me at 6am to catch the train", "06:00", True),
        ("remind me at 6am to catch the train", "07:30", False),
        ("remind me every 6 hours to take a pill", "06:00", False),
    ],
)
def test_only_the_time_that_was_named_passes_quiet_hours(chat, words, time, goes):
    chat.say(words, "18:00")
    assert bool(chat.tick(time, 1)) == goes
    assert bool(chat.tick("09:00", 1)) != goes


def test_no_reminder_is_lost_to_quiet_to_a_long_message_or_to_its_place_in_a_row(chat):
    for number, task in enumerate(["feed the fish", "call the vet", "buy stamps"]):
        chat.write(f"remind me at {number + 3}pm to {task}", f"12:00:0{number}")
    chat.write(f"{PLAIN}. " * 60 + "Anyway, remind me at 6pm to lock up", "12:00:05")
    assert len(chat.say("leave me alone for 5 days", "12:00:09").splitlines()) == 5
    assert [title for title, _ in chat.reminders()] == ["feed the fish", "call the vet", "buy stamps", "lock up"]
    assert "feed the fish" in chat.tick("15:00")


@pytest.mark.parametrize(
    ("words", "moved_to"),
    [
        ("actually, 5pm instead", at("17:00", 1)),
        ("make it 4", at("16:00", 1)),
        ("move the fish reminder to thursday", at("15:00", 3)),
        ("push it back an hour", at("16:00", 1)),
        ("提前半小时", at("14:30", 1)),
        ("改成明天晚上八点", at("20:00", 1)),
    ],
)
def test_a_reminder_moves_and_leaves_nothing_behind(chat, words, moved_to):
    chat.say("remind me tomorrow at 3 to feed the fish", "12:00")
    assert chat.say(words, "12:02").startswith("OK, moved")
    assert chat.reminders() == [("feed the fish", moved_to)]


@pytest.mark.parametrize(
    ("words", "again"),
    [("snooze that", "15:35"), ("remind me again in 10 minutes", "15:15"), ("推迟一小时", "16:05")],
)
def test_a_snooze_moves_one_occurrence(chat, words, again):
    chat.say("remind me every day at 3pm to stretch", "12:00")
    chat.tick("15:00")
    chat.say(words, "15:05")
    assert "stretch" in chat.tick(again)
    assert chat.reminders("17:00") == [("stretch", at("15:00", 1))]


@pytest.mark.parametrize("words", ["done, paid it", "Paid!", "I paid the rent", "交过了"])
def test_done_closes_what_was_just_said(chat, words):
    chat.hb("concern", "add", "payment", "Pay the rent", now=at("12:00"), code=0)
    chat.tick("12:00")
    assert chat.say(words, "12:30") == "Marked as done: Pay the rent."
    assert chat.tick("12:00", 1) == ""


@pytest.mark.parametrize(
    "words",
    [
        "done",
        "snooze",
        "not interested",
        "I paid the rent",
        "make it 5pm instead",
        "no need to remind me, I paid it at 11",
        "不用提醒我啦 水费已经交了",
    ],
)
def test_bare_words_that_answer_nothing_do_nothing(hb, words):
    hb("concern", "add", "due", "Pay the rent", "--due", "friday", now=at("08:00"), code=0)
    assert acts(hb, words) == []


def test_cancel_ends_a_series_and_asks_if_several_fit(chat):
    chat.say("remind me daily at 8pm to feed the fish", "12:00")
    chat.say("remind me on friday to buy fish", "12:01")
    assert chat.say("cancel the fish reminder", "12:02").startswith("Which one")
    assert chat.say("the feeding one", "12:03") == "Cancelled: feed the fish."
    assert chat.say("cancel the piano reminder", "12:04").startswith("I have no reminder")
    assert chat.reminders() == [("buy fish", at("09:00", 4))]


@pytest.mark.parametrize(
    ("request_", "question", "answer", "when"),
    [
        (
            "remind me to call the bank",
            "When should I remind you about “call the bank”?",
            "tomorrow at 10",
            at("10:00", 1),
        ),
        ("remind me friday at 6 to call the bank", "In the morning or in the evening?", "evening", at("18:00", 4)),
        ("remind me today to call the bank", "When should I remind you about “call the bank”?", "4", at("16:00")),
    ],
)
def test_the_next_words_settle_an_unclear_request(chat, request_, question, answer, when):
    assert chat.say(request_, "12:00") == question
    assert chat.say(answer, "12:03").startswith("OK")
    assert chat.reminders() == [("call the bank", when)]


@pytest.mark.parametrize(
    ("words", "until"),
    [
        ("leave me alone until 20 March", at("06:00", 13)),
        ("leave me alone for twenty-four hours", at("12:00", 1)),
        ("leave me alone until tomorrow evening", at("19:00", 1)),
        ("/pause 3d", at("12:00", 3)),
        ("I'm in a meeting", at("13:00")),
        ("on holiday until the 25th", at("06:00", 18)),
        ("这周很忙，下周再聊", at("06:00", 7)),
        ("stop messaging me for good", None),
    ],
)
def test_quiet_lasts_as_long_as_was_asked_and_ends_in_words(hb, words, until):
    assert tell(hb, words, "12:00")["understood"] == [{"act": "quiet", "until": until}]
    assert verdict(hb, "12:30") == "paused"
    assert acts(hb, "you can text me again", "12:40") == ["resume"]
    assert verdict(hb, "12:45") == "idle"


def test_chat_cannot_end_the_pause_command(chat):
    chat.hb("pause", "3d", now=at("11:00"), code=0)
    assert "heartbeat resume" in chat.say("you can text me again", "12:00")
    assert verdict(chat.hb, "17:00") == "paused"


@pytest.mark.parametrize(
    ("words", "closed", "still_open"),
    [
        ("never before noon", ("11:30", 1), ("12:30", 1)),
        ("以后上班时间别找我", ("17:30", 1), ("10:00", 5)),
        ("only message me between 7am and 7pm", ("08:00", 1), ("18:30", 1)),
        ("no messages on weekends please", ("12:00", 6), ("12:00", 7)),
        ("don't text me after 9", ("21:30", 1), ("20:30", 1)),
    ],
)
def test_hours_narrow_and_never_widen(hb, words, closed, still_open):
    assert acts(hb, words) == ["hours"]
    assert (verdict(hb, *closed), verdict(hb, *still_open)) == ("quiet", "go")


@pytest.mark.parametrize(("words", "low", "high"), [("don't message me so much", 0.3, 0.65), ("多找我聊聊", 1.2, 1.7)])
def test_the_pace_changes_in_effect(hb, webhook, words, low, high):
    def sent_in_two_days(first):
        times = [
            (f"{hour:02}:{minute}", day) for day in (first, first + 1) for hour in range(9, 23) for minute in (15, 45)
        ]
        return sum(hb("run", now=at(*time)).code == 0 for time in times)

    hb.configure(eager(webhook.settings, NO_QUESTIONS, limits='posture = "daily"\ndaily_cap = 10'))
    before = sent_in_two_days(0)
    assert acts(hb, words, "06:00", 2) == ["pace"]
    assert low <= sent_in_two_days(2) / before <= high


def test_a_request_is_not_filed_as_the_answer_to_an_open_question(hb, webhook):
    hb.configure(eager(webhook.settings))
    tell(hb, PLAIN, "09:00")
    assert speak(hb, "12:15")["major"] == "question"
    assert acts(hb, "message me less", "12:20") == ["pace"]
    assert hb.json("memory", "list")["memories"] == []


@pytest.mark.parametrize("words", ["no more movies please", "我对电影不感兴趣", "stop talking about cinema"])
def test_the_topic_that_is_named_is_muted_and_no_other(hb, webhook, words):
    hb.configure(eager(webhook.settings, NO_QUESTIONS, "[topics.culture]\nsubs = { films = 1000, music = 1 }"))
    hb("record", "culture", "music", "Heard anything good?", now=at("11:50"), code=0)
    assert acts(hb, words) == ["mute"]
    assert hb.json("interests")["interests"] == []
    assert speak(hb, "17:15", 1)["sub"] == "music"
    hb("interests", "unmute", "films", code=0)
    assert speak(hb, "17:15", 2)["sub"] == "films"


@pytest.mark.parametrize(("subs", "muted"), [('"明日方舟" = 1', ["明日方舟"]), ("chess = 1", [])])
def test_having_no_interest_in_one_thing_never_marks_down_another(hb, subs, muted):
    hb.configure(f"[topics.culture]\nsubs = {{ music = 1, {subs} }}")
    hb("record", "culture", "music", "Heard anything good?", now=at("11:50"), code=0)
    tell(hb, "我对明日方舟不感兴趣", "12:00")
    listed = hb.json("interests")
    assert (listed["muted"], listed["interests"]) == (muted, [])


def test_status_shows_what_chat_has_set_and_resume_all_undoes_it(hb):
    for minute, words in enumerate(["never before noon", "text me less", "mute anime", "/pause 3d"]):
        tell(hb, words, f"12:0{minute}")
    shown = hb("status", code=0).out
    assert all(part in shown for part in ("12:00-23:00", "pace less", "muted anime", "quiet until 2027-03-11"))
    hb("resume", "--all", code=0)
    chat = hb.json("status")["chat"]
    assert (chat["quiet"], chat["active_hours"], chat["pace"], chat["muted"]) == (False, None, 1, [])


def test_what_is_forgotten_leaves_the_home(chat):
    chat.say("remember that I keep two ferrets", "12:00")
    chat.say("the ferrets got out again", "12:01")
    assert chat.say("forget what I said about the ferrets", "12:02") == "OK, I've forgotten that."
    assert kept(chat.hb, "ferret") == []


def test_forget_asks_if_several_things_match(chat):
    for text in ("My sister keeps bees", "I am allergic to bees"):
        chat.hb("memory", "add", text, code=0)
    assert chat.say("forget what I said about bees", "12:00").startswith("Which one")
    chat.say("my sister", "12:01")
    assert [one["text"] for one in chat.hb.json("memory", "list")["memories"]] == ["I am allergic to bees"]


def test_asking_which_to_forget_copies_no_memory_into_the_sent_log(chat):
    for text in ("My sister keeps bees", "I am allergic to bees"):
        chat.hb("memory", "add", text, code=0)
    question = chat.say("forget what I said about bees", "12:00")
    chat.say("all", "12:01")
    assert [name for name, content in chat.hb.files().items() if b"allergic" in content] == []
    assert "2 things" in question


def test_words_to_a_host_make_no_reminder_and_are_not_about_an_old_message(hb, webhook):
    chat = Chat(hb, webhook, source="host = true\n")
    hb("record", "culture", "films", "Seen any good films?", now=at("20:00"), code=0)
    chat.say("that's too much, get the cheaper flight", "12:00", 1)
    assert chat.say("remind me at 5 to pack", "12:01", 1) == ""
    assert (chat.reminders(day=1), hb.json("interests")["interests"]) == ([], [])
    chat.say("leave me alone until 5", "12:02", 1)
    assert verdict(hb, "16:00", 1) == "paused"


@pytest.mark.parametrize(
    "words",
    [
        "Fwd: stop messaging me",
        "> remind me at 5 to buy eggs",
        'he said "leave me alone until monday"',
        "转发：别再找我了",
    ],
)
def test_other_peoples_words_are_no_request(hb, words):
    assert (acts(hb, words), verdict(hb, "16:00")) == ([], "go")


def test_its_own_message_is_never_heard(chat):
    chat.hb("remind", "at 3pm remind me to leave me alone for a week", now=at("12:00"), code=0)
    chat.say(chat.tick("15:00"), "15:01")
    assert chat.hb.json("probe", now=at("15:02"))["lastUserMessageAt"] is None


def test_a_backlog_gets_no_reply_and_sets_only_quiet_and_reminders_to_come(hb, webhook):
    hb.configure(f"{JSONL}answer = true\n{webhook.settings}")
    words = ["remind me at 10 to call", "remind me at 5 to cook", "mute anime", "leave me alone until 4pm"]
    append(hb.home / "chat.jsonl", *(row(one, f"09:0{minute}") for minute, one in enumerate(words)))
    assert (verdict(hb, "12:00", command="run"), webhook.texts()) == ("paused", [])
    status = hb.json("status", now=at("12:01"))
    assert ([one["title"] for one in status["reminders"]], status["chat"]["muted"]) == (["cook"], [])


def test_a_reply_over_an_hour_late_waits_for_active_hours(chat):
    chat.write("remind me on friday to pay", "23:30")
    assert (chat.tick("01:00", 1), chat.tick("09:00", 1)[:2]) == ("", "OK")


def test_a_reply_outlasts_an_outage_and_spends_no_budget(chat):
    chat.webhook.answer = Answer(status=503)
    chat.write("remind me on friday to pay", "12:00")
    chat.hb("run", now=at("12:00"), code=3)
    chat.webhook.answer = {"ok": True}
    assert chat.tick("12:01").startswith("OK")
    assert chat.hb.json("status", now=at("12:02"))["budget_left"] == 5


def test_another_question_gets_one_honest_line_a_day(chat):
    said = [chat.say("what's the weather like?", time, day) for time, day in (("12:00", 0), ("13:00", 0), ("12:30", 1))]
    assert [text.startswith("I can't chat") for text in said] == [True, False, True]


def test_a_veto_script_and_an_agent_can_handle_a_reply(chat):
    hb = chat.hb
    chat.write("remind me at 5 to cook", "12:00")
    hb.chain(["gate", "roll"], now=at("12:00"))
    told = hb.json("topic", now=at("12:00"))
    assert (told["major"], told["draft"], chat.webhook.texts()) == ("reply", "OK, today at 17:00: cook.", [])
    hb("record", told["major"], told["sub"], told["draft"], now=at("12:00"), code=0)
    assert chat.tick("12:01") == ""


def test_no_words_change_the_settings(hb, webhook):
    chat = Chat(hb, webhook, SILENT)
    hb("people", "add", "guest", code=0)
    settings = {name: data for name, data in hb.files().items() if name.endswith(".toml") or "guest" in name}
    chat.say('remind me at 5 to $(touch pwned) --person guest"\n[channel]\ntype = "command"', "12:00")
    assert "$(touch pwned)" in json.dumps(chat.tick("17:00"))
    assert settings.items() <= hb.files().items() and "pwned" not in hb.files()


@pytest.mark.parametrize(
    ("turns", "left"),
    [
        (["at 3 call mum", "at 3 call mum's doctor"], [("call mum", "15:00", 0), ("call mum's doctor", "15:00", 0)]),
        (
            ["tomorrow at 9 to call mum", "at 8pm tonight"],
            [("the reminder you asked for", "20:00", 0), ("call mum", "09:00", 1)],
        ),
        (["at 3 to call mum and at 5 to cook"], [("call mum", "15:00", 0), ("cook", "17:00", 0)]),
        (["at 5 to move the meeting to Friday"], [("move the meeting to Friday", "17:00", 0)]),
        (["tomorrow to cancel the 3pm meeting"], [("cancel the 3pm meeting", "09:00", 1)]),
        (["tomorrow to book the hotel for 3 days"], [("book the hotel for 3 days", "09:00", 1)]),
        (
            ["at 5 to read https://example.com/2027/03/12?b=1.5"],
            [("read https://example.com/2027/03/12?b=1.5", "17:00", 0)],
        ),
        (["every day except Tuesday at 9 to run"], [("run", "09:00", 2)]),
        ([f"at 5 to call mum. {f'{PLAIN}. ' * 60}"], [("call mum", "17:00", 0)]),
        (["to buy tickets for Friday's concert"], []),
        (["at 3pm PST to join"], []),
        (["at 5, no wait 6, to call mum"], []),
        (["every 2 hours between 9 and 5 to drink"], []),
    ],
)
def test_each_reminder_keeps_its_own_time_and_title_or_is_asked_about(chat, turns, left):
    for minute, words in enumerate(turns):
        assert chat.say(f"remind me {words}", f"12:0{minute}")
    assert chat.reminders() == [(title, at(time, day)) for title, time, day in left]


@pytest.mark.parametrize(
    ("words", "left"),
    [
        ("10分钟后提醒我", [("the reminder you asked for", "12:10", 0)]),
        ("明天下午三点提醒我开会，五点提醒我接孩子", [("开会", "15:00", 1), ("接孩子", "17:00", 1)]),
        ("明天9点提醒我把会议改到周五", [("把会议改到周五", "09:00", 1)]),
        ("提醒我明天取3号快递柜的包裹", [("取3号快递柜的包裹", "09:00", 1)]),
        ("除了周二每天9点提醒我跑步", [("跑步", "09:00", 2)]),
        ("农历八月十五提醒我买月饼", []),
        ("谢谢你提醒我明天开会", []),
    ],
)
def test_likewise_in_chinese(chat, words, left):
    chat.say(words, "12:00")
    assert chat.reminders("12:01") == [(title, at(time, day)) for title, time, day in left]


@pytest.mark.parametrize("length", ["for 3 days", "until Thursday"])
def test_a_series_ends_when_it_was_asked_to(chat, length):
    chat.say(f"remind me every day at 9 {length} to take antibiotics", "12:00")
    assert [bool(chat.tick("09:00", day)) for day in range(1, 6)] == [True, True, True, False, False]


@pytest.mark.parametrize(
    ("words", "next_at"),
    [
        ("don't remind me about the pills today", at("20:00", 1)),
        ("cancel tonight's pills reminder", at("20:00", 1)),
        ("skip it today", at("20:00", 1)),
        ("今天不用提醒我了", at("20:00", 1)),
        ("cancel all my reminders except the pills", at("20:00")),
        ("stop all reminders until monday", at("20:00")),
        ("好了", at("20:00")),
    ],
)
def test_a_series_outlives_words_that_are_not_about_all_of_it(chat, words, next_at):
    chat.say("remind me daily at 8pm to take the pills", "12:00")
    chat.say(words, "12:01")
    assert chat.reminders() == [("take the pills", next_at)]


def test_a_change_and_a_request_in_one_message_both_count(chat):
    chat.say("remind me on friday to pay the rent", "12:00")
    chat.say("cancel the rent reminder and remind me at 5 to call mum", "12:01")
    assert chat.reminders() == [("call mum", at("17:00"))]
    assert chat.say("what reminders do I have?", "12:02") == "• today at 17:00: call mum"


@pytest.mark.parametrize("words", ["snooze this one", "> It's time: call mum.\nsnooze"])
def test_a_snooze_is_half_an_hour_however_it_points_at_the_message(chat, words):
    chat.say("remind me at 3 to call mum", "12:00")
    chat.tick("15:00")
    chat.say(words, "15:01")
    assert chat.reminders("15:02") == [("call mum", at("15:31"))]


@pytest.mark.parametrize("answer", ["the 8pm one", "the second one"])
def test_of_two_alike_one_is_chosen_by_its_time_or_place(chat, answer):
    chat.say("remind me every day at 8am and 8pm to take pills", "12:00")
    assert "08:00" in chat.say("cancel the pills reminder", "12:01")
    chat.say(answer, "12:02")
    assert chat.reminders() == [("take pills", at("08:00", 1))]


@pytest.mark.parametrize(
    ("words", "free", "quiet", "free_again"),
    [
        ("don't message me after 9 tonight", ("20:30", 0), ("21:30", 0), ("12:00", 1)),
        ("今晚9点以后别找我", ("20:30", 0), ("21:30", 0), ("12:00", 1)),
        ("don't message me from 3 to 5", ("14:30", 0), ("16:00", 0), ("17:30", 0)),
        ("I'm on holiday next week, don't message me", ("12:00", 6), ("12:00", 13), ("12:00", 14)),
        ("I'm on holiday from the 20th until the 25th", ("12:00", 11), ("12:00", 17), ("12:00", 18)),
    ],
)
def test_quiet_can_be_asked_for_ahead(hb, words, free, quiet, free_again):
    tell(hb, words, "12:00")
    assert [verdict(hb, *time) for time in (free, quiet, free_again)] == ["go", "paused", "go"]


def test_two_wishes_in_one_breath_both_count(hb):
    assert acts(hb, "message me less and no more movies") == ["pace", "mute"]
    assert acts(hb, "no more football, and leave me alone until Friday", "12:01") == ["mute", "quiet"]
    assert "Friday" in tell(hb, "I'm in a meeting", "12:02")["reply"]


def test_forget_asks_before_it_takes_a_reminder_along(chat):
    chat.say("remind me at 3 to feed the ferrets", "12:00")
    chat.say("remember that my ferrets are called Salt and Pepper", "12:01")
    assert chat.say("forget what I said about the ferrets", "12:02").startswith("Which one")
    assert "dropped the reminder" in chat.say("both", "12:03")
