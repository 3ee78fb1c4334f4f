"""Tracked questions: their life cycle, what counts as an answer, and the bank."""

import json
import re
from itertools import pairwise

import pytest

from heartbeat.language.phrases import table
from heartbeat.policy.questions import Question, question_state
from tests.support.listening import LOW, PLAIN, RISK, at, eager, kept, speak, tell

HOUR = 3600
TEA = ["So I can picture your breaks: which tea do you drink?", "Out of curiosity, what is in your teapot most days?"]
ANSWER = "I like oolong tea best"


def direction(name, wordings, page="preferences"):
    return f'[questions.extra."{name}"]\nask = {json.dumps(wordings)}\npage = "{page}"\n'


def listed(hb, time, day=0):
    return [(one["direction"], one["state"]) for one in hb.json("questions", now=at(time, day))["questions"]]


def tick(hb, time, day):
    """A tick for a user who is around, and so is not hushed, but never answers."""
    tell(hb, PLAIN, "07:00", day)
    return speak(hb, time, day)


@pytest.fixture
def asked(hb):
    hb.configure(eager(direction("tea", TEA), "[style]\nask = 1000\nshare = 1"))
    return tick(hb, "12:15", 0)


@pytest.mark.parametrize(
    ("age", "times", "state"),
    [
        (0, 1, "open"),
        (24 * HOUR - 1, 1, "open"),
        (24 * HOUR, 1, "stale"),
        (48 * HOUR, 1, "stale"),
        (48 * HOUR + 1, 1, "unanswered"),
        (0, 2, "open"),
        (24 * HOUR - 1, 2, "open"),
        (24 * HOUR + 1, 2, "unanswered"),
        (48 * HOUR + 1, 2, "unanswered"),
    ],
)
def test_the_state_follows_age_and_askings_unless_it_was_answered(age, times, state):
    question = Question("tea", TEA[0], asked_at=1000, times=times)
    assert question_state(question, 1000 + age) == state
    assert question_state(question._replace(answered_at=1000), 1000 + age) == "answered"


def test_a_question_is_sent_logged_and_pending(hb, asked):
    assert (asked["major"], asked["sub"], asked["style"], asked["text"]) == ("question", "tea", "ask", TEA[0])
    assert hb.log("sent_content")[0].endswith(f"[question] [tea] {TEA[0]}")
    found = hb.json("probe")
    assert (found["state"], found["pendingQuestion"]) == ("waiting", TEA[0])
    assert re.search(r"open +tea", hb("questions", code=0).out)


def test_nothing_else_is_asked_while_one_is_open(hb, asked):
    assert tick(hb, "11:45", 1)["style"] == "share"


def test_a_stale_question_is_reworded_once_and_then_dropped(hb, asked):
    assert listed(hb, "12:16", 1) == [("tea", "stale")]
    assert tick(hb, "12:45", 1)["text"] == TEA[1]
    assert listed(hb, "12:44", 2) == [("tea", "open")]
    found = hb.json("probe", now=at("12:46", 2))
    assert (found["pendingQuestion"], found["unansweredQuestions"]) == (None, ["tea"])


def test_a_question_that_missed_its_second_chance_is_dropped(hb, asked):
    assert tick(hb, "12:45", 2)["major"] != "question"
    assert hb.json("questions", now=at("13:00", 2))["dropped"] == ["tea"]


def test_no_direction_is_asked_three_times_and_new_ones_are_three_days_apart(hb, asked):
    days = {"tea": [0]}
    for day in range(1, 10):
        if (sent := tick(hb, "12:45", day))["major"] == "question":
            days.setdefault(sent["sub"], []).append(day)
    firsts = [one[0] for one in days.values()]
    assert len(days) >= 3 and max(map(len, days.values())) == 2
    assert all(later - earlier >= 3 for earlier, later in pairwise(firsts))


@pytest.mark.parametrize(("name", "is_asked"), [("favourite teas", False), ("kites", True)])
def test_directions_like_a_dropped_one_are_dropped_too(hb, asked, name, is_asked):
    hb.configure(eager(direction(name, [f"Just curious: any {name} to speak of?", f"Tell me about your {name}?"])))
    sent = tick(hb, "12:45", 4)
    assert (sent["major"], sent["sub"] == name) == ("question", is_asked)


@pytest.mark.parametrize("page", ["preferences", "profile"])
def test_an_answer_is_filed_on_its_page_with_source_and_date_and_never_asked_again(hb, page):
    hb.configure(eager(direction("tea", TEA, page)))
    tick(hb, "12:15", 0)
    tell(hb, ANSWER, "12:30")
    assert tick(hb, "12:45", 1)["major"] != "question"
    assert tick(hb, "12:45", 4)["sub"] != "tea"
    assert listed(hb, "13:00", 4)[0] == ("tea", "answered")
    assert kept(hb, ANSWER) == [f"memory/{page}.md", "memory/questions.md"]
    assert re.search(f"{ANSWER}.*answer.*2027-03-08", (hb.home / f"memory/{page}.md").read_text())


@pytest.mark.parametrize(
    "reply",
    [
        PLAIN,
        "can you fix this script for me?",
        "ok",
        "I'd rather not say",
        "leave me alone",
        "good night",
        "hello",
        "thanks",
        LOW,
        RISK,
    ],
)
def test_an_unrelated_reply_is_not_filed_as_the_answer(hb, asked, reply):
    tell(hb, reply, "12:30")
    assert listed(hb, "12:31") == [("tea", "open")]
    assert hb.json("memory", "list")["memories"] == []


def test_the_answer_may_follow_an_unrelated_message(hb, asked):
    tell(hb, PLAIN, "12:30")
    tell(hb, ANSWER, "18:00")
    assert listed(hb, "18:01") == [("tea", "answered")]


def test_words_from_before_the_asking_are_not_its_answer(hb, asked):
    hb("heard", ANSWER, "--at", at("12:00"), code=0)
    assert listed(hb, "17:15") == [("tea", "open")]


@pytest.mark.parametrize(
    ("settings", "heard"),
    [(eager(), False), (eager(limits='posture = "hushed"'), True), (eager("[questions]\nenabled = false"), True)],
    ids=["never heard", "hushed", "switched off"],
)
def test_no_question_is_asked_when_it_would_be_out_of_place(hb, settings, heard):
    hb.configure(settings)
    if heard:
        tell(hb, PLAIN, "07:00")
    assert hb("run", "--force", "--json", code=0).json["major"] != "question"


@pytest.mark.parametrize(("last_step", "expected"), [("compose", []), ("record", [("tea", "open")])])
def test_a_question_counts_as_asked_only_once_it_is_recorded(hb, last_step, expected):
    hb.configure(eager(direction("tea", TEA)))
    tell(hb, PLAIN, "07:00")
    assert hb.chain(["roll", "topic"]).out == "question\ttea\task\n"
    hb(last_step, *(["question", "tea", "Which tea?"] if last_step == "record" else []), code=0)
    assert listed(hb, "17:16") == expected


def test_a_direction_of_the_users_own_needs_two_wordings(hb):
    hb.configure(direction("tea", TEA[:1]))
    assert "two wordings" in hb("gate", code=2).err


def test_the_built_in_bank_is_asked_in_the_configured_language(hb):
    hb.configure(eager('language = "zh"'))
    sent = tick(hb, "12:15", 0)
    assert sent["text"] == table("zh", "questions")[sent["sub"]]["ask"][0]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_bank_has_thirty_directions_with_two_single_questions_and_nothing_private(language):
    bank = table(language, "questions")
    wordings = [wording for one in bank.values() for wording in one["ask"]]
    assert len(bank) >= 30 and {len(one["ask"]) for one in bank.values()} == {2}
    assert len(set(wordings)) == len(wordings)
    assert [one for one in wordings if len(re.findall("[?？]", one)) != 1] == []
    private = r"password|your address|where do you live|married|partner|dating|salary|\bearn|money"
    private += "|密码|地址|住在|结婚|对象|工资|收入"
    assert [one for one in wordings if re.search(private, one, re.I)] == []


@pytest.mark.parametrize("reply", ["I'd rather not say", "not interested", "不想回答"])
def test_a_question_that_was_declined_is_not_asked_again(hb, reply):
    hb.configure(eager())
    tell(hb, "hello", "08:00")
    assert hb.json("run", now=at("12:15"))["major"] == "question"
    tell(hb, reply, "12:20")
    assert [one["state"] for one in hb.json("questions", now=at("13:00", 1))["questions"]] == ["unanswered"]
