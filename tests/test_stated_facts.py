"""What the user says outright about themselves lasts, and is not asked about."""

import pytest

from heartbeat.language.phrases import table
from tests.support.content import prompt_of
from tests.support.listening import NO_QUESTIONS, PLAIN, at, eager, speak, tell


def remembered(hb, day):
    return [one["text"] for one in hb.json("memory", "list", now=at("12:00", day))["memories"]]


def only_asking(language, direction):
    skipped = [name for name in table(language, "questions") if name != direction]
    return eager(f'language = "{language}"', f"[questions]\nskip = {skipped}")


@pytest.mark.parametrize(
    ("words", "fact"),
    [
        ("no thanks, I'm vegetarian", "I'm vegetarian"),
        ("my dog is called Biscuit", "my dog is called Biscuit"),
        ("I've been learning Italian. it's slow going", "I've been learning Italian"),
        ("我不吃香菜", "我不吃香菜"),
        ("我养了一只橘猫，特别能吃", "我养了一只橘猫"),
    ],
)
def test_a_stated_fact_is_kept_for_180_days(hb, words, fact):
    assert tell(hb, words, "10:00")["understood"] == []
    assert (remembered(hb, 179), remembered(hb, 181)) == ([fact], [])


@pytest.mark.parametrize(
    "words",
    [
        "if I'm vegetarian can I eat eggs?",
        "my sister is vegetarian",
        "I'm into therapy",
        "我喜欢你",
        '"I\'m vegan", she said',
    ],
)
def test_a_doubtful_or_private_one_is_not(hb, words):
    tell(hb, words, "10:00")
    assert remembered(hb, 0) == []


def test_a_mention_renews_it_and_the_prompt_does_not_call_it_a_guess(hb, model):
    hb.configure(eager(NO_QUESTIONS))
    tell(hb, "I'm vegetarian", "10:00")
    tell(hb, "found a good vegetarian place", "10:00", 170)
    tell(hb, PLAIN, "10:00", 300)
    hb.configure(eager(NO_QUESTIONS, model.settings))
    speak(hb, "17:15", 300)
    assert '["I\'m vegetarian"]' in prompt_of(model.requests[-1])


@pytest.mark.parametrize(
    ("language", "direction", "memory"), [("zh", "在学什么", "我最近在学日语"), ("en", "pets", "I have two cats")]
)
@pytest.mark.parametrize("is_known", [True, False])
def test_it_never_asks_what_it_knows(hb, language, direction, memory, is_known):
    hb.configure(only_asking(language, direction))
    hb("memory", "add", memory if is_known else "zzz", code=0)
    tell(hb, PLAIN, "09:00")
    assert (speak(hb, "17:15")["sub"] == direction) != is_known


@pytest.mark.parametrize(("reply", "is_answer"), [("最近在啃吉他，手指疼死了", True), ("我刚到家", False)])
def test_the_report_and_the_questions_agree_on_what_was_answered(hb, reply, is_answer):
    hb.configure(only_asking("zh", "在学什么"))
    tell(hb, PLAIN, "09:00")
    speak(hb, "17:15")
    tell(hb, reply, "17:20")
    (question,) = hb.json("questions", now=at("20:00"))["questions"]
    (topic,) = hb.json("report", now=at("20:00"))["topics"]
    assert (question["state"] == "answered", topic["answered"]) == (is_answer, is_answer)
