"""Things that people say over a month, in their own loose words. Day 0 is Monday 8 March."""

import re

import pytest

from tests.support.chat import Chat
from tests.support.content import prompt_of
from tests.support.listening import NO_QUESTIONS, at, eager, kept, tell, verdict
from tests.support.server import completion


@pytest.fixture
def chat(hb, webhook):
    return Chat(hb, webhook)


def memories(hb, time="20:00"):
    return [one["text"] for one in hb.json("memory", "list", now=at(time))["memories"]]


@pytest.mark.parametrize(
    ("words", "reminders"),
    [
        ("train's thursday at 7am so wake me at 4:30", [("train's thursday at 7am", at("04:30", 3))]),
        (
            "remind me to take my pills at 8am and 8pm for the next 5 days",
            [("take my pills", at("20:00")), ("take my pills", at("08:00", 1))],
        ),
        ("remind me at 6pm to put the oven on", [("put the oven on", at("18:00"))]),
        ("remnid me tmrw at 8 to take the parcel", [("take the parcel", at("08:00", 1))]),
        ("my mate keeps saying remind me to buy milk at 5 as a joke", []),
        ("明天10点和下午3点都提醒我滴眼药水", [("滴眼药水", at("10:00", 1)), ("滴眼药水", at("15:00", 1))]),
        ("我要睡个回笼觉，过一个半小时喊我", [("起床", at("13:30"))]),
        ("明晚7点提醒我收拾行李，9点提醒我给相机充电", [("收拾行李", at("19:00", 1)), ("给相机充电", at("21:00", 1))]),
        ("护照快过期了，20号提醒我去换", [("去换", at("09:00", 12))]),
        ("下班提醒我买牛奶，五点半左右", [("买牛奶", at("17:30"))]),
        ("dont let me forget to buy milk, about 5:30", [("buy milk", at("17:30"))]),
        ("明天早上提行我带伞", [("带伞", at("09:00", 1))]),
        ("半个钟后提我一下收衣服", [("收衣服", at("12:30"))]),
        ("帮我把这句翻译成英文：明天三点提醒我开会", []),
    ],
)
def test_a_loose_request_sets_what_was_meant(chat, words, reminders):
    chat.say(words, "12:00")
    assert chat.reminders("12:01") == reminders


@pytest.mark.parametrize(
    ("first", "then", "left"),
    [
        (
            "remind me every tuesday at 7pm to do the bins",
            "move the bins reminder to wednesdays from now on",
            [at("19:00", 2)],
        ),
        ("remind me every tuesday at 7pm to do the bins", "skip the bins this week", [at("19:00", 8)]),
        ("remind me wednesday at 3pm about the dentist", "dentist moved it to thursday same time", [at("15:00", 3)]),
        ("remind me wednesday at 3pm about the dentist", "my sister moved to friday", [at("15:00", 2)]),
        ("remind me every day at 8am to take my vitamins", "can you make the vitamins 9am instead", [at("09:00", 1)]),
        ("remind me at 5:30pm to buy milk", "nvm about the milk, already got some", []),
        (
            "remind me every day at 9am to take pills",
            "change the pills reminder to every day at 8am and 8pm",
            [at("20:00"), at("08:00", 1)],
        ),
        ("remind me every day at 8pm to take pills", "change the pills reminder to every day at 9", [at("21:00")]),
        (
            "remind me every weekday at 7pm to practise cello",
            "the cello reminder is a bit much, make it tuesdays and thursdays only",
            [at("19:00", 1)],
        ),
        ("每天晚上七点提醒我练琴", "练琴那个提醒太频繁了，改成每周三", [at("19:00", 2)]),
        ("remind me every day at 7pm to practise cello", "pause the cello ones this week", [at("19:00", 7)]),
        ("每天晚上七点提醒我练琴", "练琴的提醒这周也先停一下", [at("19:00", 7)]),
        ("每月15号提醒我还花呗", "花呗那个改成每月10号", [at("09:00", 2)]),
        ("晚上八点提醒我给我妈打电话", "给我妈打电话那个不用了，我刚打过了", []),
        ("每天下午四点提醒我起来活动", "活动那个提醒今天就算了", [at("16:00", 1)]),
    ],
)
def test_a_change_of_mind_is_followed(chat, first, then, left):
    chat.say(first, "09:00")
    chat.say(then, "12:00")
    assert [when for _, when in chat.reminders("12:01")] == left


@pytest.mark.parametrize(
    ("request_", "answer", "left"),
    [
        ("remind me at 2pm to pay the gas bill", "snooze 10", [at("14:15")]),
        ("remind me at 2pm to pay the gas bill", "not yet, tomorrow", [at("09:00", 1)]),
        ("remind me at 2pm to pay the gas bill", "not now, remind me again at 4", [at("16:00")]),
        ("下午两点提醒我报销", "现在没空，下午四点再提醒我", [at("16:00")]),
        ("remind me at 2pm to pay the gas bill", "give me 10 more", [at("14:15")]),
        ("remind me at 2pm to pay the gas bill", "another ten", [at("14:15")]),
        ("remind me at 2pm to pay the gas bill", "gas bill sorted", []),
        ("下午两点提醒我报销", "再等十分钟", [at("14:15")]),
        ("下午两点提醒我报销", "再过十分钟再提醒我", [at("14:15")]),
        ("下午两点提醒我报销", "三点再提醒我一次", [at("15:00")]),
        ("每天下午两点提醒我起来活动", "这个以后别提醒了，烦", []),
    ],
)
def test_an_answer_to_a_reminder_is_about_that_reminder(chat, request_, answer, left):
    chat.say(request_, "09:00")
    assert chat.tick("14:00")
    assert re.search("gas bill|报销|起来活动", chat.say(answer, "14:05"))
    assert [when for _, when in chat.reminders("14:06")] == left


@pytest.mark.parametrize("when", ["on the 1st of every month", "on friday at 5pm"])
def test_a_cancelled_reminder_can_be_kept_after_all(chat, when):
    chat.say(f"remind me {when} to pay the rent", "09:00")
    before = chat.reminders("09:01")
    assert "Cancelled" in chat.say("cancel the rent reminder", "12:00")
    assert "pay the rent" in chat.say("oops no keep it", "12:01")
    assert chat.reminders("12:02") == before


def test_words_about_a_reminder_that_came_to_nothing_are_never_met_with_silence(chat):
    for time in ("12:00", "13:00"):
        assert "no reminder was set" in chat.say("the reminder thing, do the usual", time)
    assert "no reminder was set" in chat.say("清明节前一天提醒我买青团", "14:00")
    assert chat.say("我现在都有啥提醒", "15:00") == "You have no reminders coming up."


@pytest.mark.parametrize(
    ("words", "leaves", "is_back"),
    [
        ("off to Lisbon on thursday for a week, dont message me till im back on the 17th", 3, 10),
        ("I'm on holiday from thursday until sunday, no messages please", 3, 7),
        ("we're away skiing from tuesday to saturday so don't text me", 1, 6),
        ("away friday to monday, no messages please", 4, 8),
        ("周五到周一我出差，别给我发消息", 4, 8),
        ("我下周四到周日去大理玩，那几天别给我发消息哈", 10, 14),
    ],
)
def test_quiet_for_a_holiday_covers_the_holiday(hb, words, leaves, is_back):
    tell(hb, words, "09:00")
    days = (leaves - 1, leaves, is_back - 1, is_back)
    assert [verdict(hb, "12:00", day) == "paused" for day in days] == [False, True, True, False]


def test_coming_back_early_ends_it(hb):
    tell(hb, "on holiday until the 20th", "09:00")
    tell(hb, "im back! had a great time", "09:00", 5)
    assert verdict(hb, "12:00", 5) == "go"


def test_going_back_to_normal_undoes_a_slower_pace(hb):
    tell(hb, "message me less", "09:00")
    tell(hb, "sorry, was in a mood. you can go back to normal", "10:00")
    assert hb.json("status")["chat"]["pace"] == 1


@pytest.mark.parametrize(
    ("words", "muted"),
    [
        ("not really into football anymore tbh, stop sending me that stuff", "football"),
        ("我不追足球了，退坑了", "足球"),
    ],
)
def test_the_topic_that_is_named_is_the_one_that_is_muted(hb, words, muted):
    hb("record", "sports", "running", "Been out for a run?", now=at("11:00"), code=0)
    tell(hb, words, "11:05")
    assert hb.json("interests")["muted"] == [muted]


def test_forgetting_a_thing_by_its_name_acts_only_on_what_is_kept(hb):
    tell(hb, "remember that my bike lock is the red one", "09:00")
    assert tell(hb, "forget the weather", "10:00")["understood"] == []
    tell(hb, "forget the bike lock thing", "11:00")
    assert not kept(hb, "red one")


def test_a_fact_goes_when_it_no_longer_holds(hb):
    tell(hb, "I'm vegetarian and I've got a dog called Biscuit", "09:00")
    tell(hb, "I'm not vegetarian anymore btw, ate so much fish", "10:00")
    assert memories(hb) == ["I've got a dog called Biscuit"]
    tell(hb, "our dog died this morning", "11:00")
    assert memories(hb) == []


@pytest.mark.parametrize(
    "words",
    [
        "早啊，今天又是不想上班的一天",
        "周四下午两点有个面试，有点慌",
        "job interview tuesday at 2, so nervous",
        "好多了，昨天就是有点emo",
        "现在没空，下午两点再说",
    ],
)
def test_a_grumble_or_nerves_get_no_pity(hb, webhook, words):
    chat = Chat(hb, webhook)
    chat.say(words, "09:00")
    assert chat.tick("17:00") == ""


def test_annoyance_gets_an_apology_and_no_list_of_features(chat):
    assert chat.say("why do you keep sending me this crap", "12:00").startswith("Sorry about that")


def test_there_is_no_trivia_in_the_hours_before_an_event(hb):
    hb.configure(eager(NO_QUESTIONS))
    tell(hb, "I have a job interview tomorrow at 2", "09:00")
    assert [verdict(hb, "12:40", day, "run") for day in (0, 1)] == ["go", "occupied"]


def test_a_correction_to_a_reminder_moves_no_event(hb):
    tell(hb, "周四下午两点有个面试", "09:00")
    hb("remind", "明早八点半带作品集", now=at("18:30", 2), code=0)
    tell(hb, "算了改成八点吧", "18:32", 2)
    assert [one["at"] for one in hb.json("memory", "list", now=at("18:33", 2))["events"]] == [at("14:00", 3)]


def test_the_day_of_a_check_in_has_no_follow_up(chat):
    chat.say("I have a job interview today at 2", "09:00")
    chat.say("唉 猫查出来肾不太好，要住院，我哭了一晚上", "09:30")
    assert chat.tick("16:30") and chat.tick("19:30") == ""
    assert len(chat.hb.json("memory", "list", now=at("19:31"))["events"]) == 1


def test_what_was_confided_is_not_put_before_the_model_for_small_talk(hb, model):
    hb.configure(NO_QUESTIONS + model.settings)
    tell(hb, "I had a biopsy last week, havent told anyone", "09:00")
    model.answer = completion("A slow walk might be nice this week.")
    hb("run", "--force", code=0)
    assert "biopsy" not in prompt_of(model.requests[-1])


@pytest.mark.parametrize(("task", "answer"), [("do the bins", "bins are out"), ("pack", "all packed")])
def test_a_short_report_finishes_the_reminder(chat, task, answer):
    chat.say(f"remind me at 2pm to {task}", "09:00")
    chat.tick("14:00")
    assert chat.say(answer, "14:05") == f"Marked as done: {task}."


@pytest.mark.parametrize(
    ("event", "request_"),
    [
        ("dentist appointment thursday 10am", "remind me an hour before"),
        ("周四上午10点有个面试", "提前一小时提醒我"),
        ("周四上午10点有个面试", "面试提前一小时提醒我"),
    ],
)
def test_an_hour_before_is_before_the_event_that_was_just_told_of(chat, event, request_):
    chat.say(event, "10:00")
    chat.say(request_, "10:01")
    assert [when for _, when in chat.reminders()] == [at("09:00", 3)]


@pytest.mark.parametrize(
    "words",
    ["and skip the vitamins while I'm away", "and pause the vitamin ones while I'm away", "vitamins这几天也先不用提醒"],
)
def test_a_series_can_rest_for_a_holiday(chat, words):
    chat.say("remind me every day at 8am to take my vitamins", "09:00")
    chat.say("I'm on holiday from tomorrow until thursday, no messages please", "12:00")
    chat.say(words, "12:02")
    assert [when for _, when in chat.reminders()] == [at("08:00", 4)]


def test_a_rescheduled_series_keeps_its_end_and_all_that_were_cancelled_together_come_back(hb, chat):
    chat.say("remind me every monday at 9am to water the plants until March 31", "10:00")
    chat.say("move it to wednesdays", "10:01")
    assert hb.json("concern", "list")["concerns"][0]["expires"]
    chat.say("remind me on friday at 5pm to call the bank", "10:02")
    chat.say("cancel all reminders", "10:03")
    chat.say("undo", "10:04")
    assert len(chat.reminders()) == 2


def test_a_series_asked_for_on_the_stroke_of_its_hour_begins_the_next_day(chat):
    chat.say("remind me every day at 9am to take pills", "09:00")
    assert chat.reminders() == [("take pills", at("09:00", 1))]


def test_a_rule_for_weekends_is_no_pause(hb):
    assert [one["act"] for one in tell(hb, "周末10点前别给我发消息", "15:30")["understood"]] == ["hours"]


def test_grave_news_drops_no_fact_that_merely_shares_a_word(hb):
    tell(hb, "I live in Berlin", "09:00")
    tell(hb, "my aunt in Berlin died today", "10:00")
    assert memories(hb) == ["I live in Berlin"]


def test_no_trivia_follows_a_follow_up_that_is_still_unanswered(hb):
    hb.configure(eager())
    tell(hb, "I have a job interview today at 2", "09:00")
    assert [verdict(hb, time, command="run") for time in ("16:05", "19:30")] == ["go", "cooldown"]


@pytest.mark.parametrize(
    ("words", "title"),
    [
        ("remind me on thanksgiving at 3pm to call dad", "call dad"),
        ("remind me at 9am on mum's birthday to send flowers", "send flowers"),
        ("on payday at 10 remind me to move some savings", "move some savings"),
        ("清明节提醒我给爷爷扫墓", "给爷爷扫墓"),
        ("除夕那天下午三点提醒我贴春联", "贴春联"),
        ("正月十五早上提醒我煮汤圆", "煮汤圆"),
    ],
)
def test_a_day_whose_date_is_not_known_is_asked_about(chat, words, title):
    assert title in chat.say(words, "12:00") and not chat.reminders()
    chat.say("March 20 at 3pm", "12:01")
    assert chat.reminders() == [(title, at("15:00", 12))]


@pytest.mark.parametrize(
    "words",
    [
        "remind me tomorrow at 3pm to buy easter eggs",
        "remind me tomorrow at 3pm to work on birthday cards",
        "明天下午三点提醒我订中秋月饼",
        "remind me tomorrow at 3pm to congratulate Tom on his birthday",
        "明天下午三点提醒我订妈妈生日那天的餐厅",
        "明天下午三点提醒我订除夕晚上的年夜饭",
        "明天生日那天下午三点提醒我取蛋糕",
    ],
)
def test_a_feast_beside_a_known_day_changes_nothing(chat, words):
    chat.say(words, "12:00")
    assert [when for _, when in chat.reminders()] == [at("15:00", 1)]


@pytest.mark.parametrize(
    "words",
    [
        "上班时间别发，中午可以",
        "工作时间别找我，12点到1点除外",
        "don't message me at work, except at lunch",
        "no messages during work hours, lunchtime is fine",
    ],
)
def test_a_break_in_the_working_day_stays_open(hb, words):
    tell(hb, words, "07:00")
    assert [verdict(hb, time) == "quiet" for time in ("11:15", "12:15", "15:15")] == [True, False, True]


def test_putting_a_reminder_off_asks_for_no_quiet(hb, chat):
    chat.say("下午两点提醒我起床", "09:00")
    chat.tick("14:00")
    assert [one["act"] for one in tell(hb, "过20分钟再叫我", "14:01")["understood"]] == ["move"]


def test_asking_what_is_coming_up_lists_the_reminders(chat):
    chat.say("remind me on friday at 5pm to call the bank", "10:00")
    assert "call the bank" in chat.say("what have I got coming up?", "11:00")


def test_words_of_risk_finish_no_reminder(hb, chat):
    chat.say("remind me at 2pm to take my pills", "09:00")
    chat.tick("14:00")
    heard = tell(hb, "I took all my pills and I want to die", "14:05")
    assert (heard["signal"], heard["understood"]) == ("risk", [])
