"""One question about an event, afterwards."""

import json

import pytest

from tests.support.chat import SILENT, Chat
from tests.support.content import prompt_of
from tests.support.listening import NO_QUESTIONS, at, eager, kept, tell, verdict
from tests.support.server import Answer, completion

INTERVIEW = "I have a job interview on Thursday at 2"
QUESTION = "How did the job interview go?"


@pytest.fixture
def chat(hb, webhook):
    return Chat(hb, webhook)


def week(chat, days=range(7)):
    """All that goes out on a few ticks of each day, with its day and time."""
    ticks = ((day, time) for day in days for time in ("09:15", "14:30", "15:45", "16:15", "19:15"))
    return [(day, time, text) for day, time in ticks if (text := chat.tick(time, day))]


def test_it_asks_once_and_only_afterwards(chat):
    assert chat.say(INTERVIEW, "09:00") == ""
    assert week(chat) == [(3, "16:15", QUESTION)]
    assert "[followup] [occasion]" in chat.hb.log("sent_content")[0]
    assert chat.hb.json("memory", "list", now=at("20:00", 6))["events"] == []


@pytest.mark.parametrize(
    ("words", "day", "time", "question"),
    [
        ("chemistry exam tomorrow morning", 1, "19:15", "How did the chemistry exam go?"),
        ("my band has a gig tomorrow night", 2, "09:15", "How did the gig go?"),
        ("dad has his knee operation tomorrow", 1, "19:15", "How did your dad's knee operation go?"),
        ("i'm flying to tokyo tomorrow", 1, "19:15", "Did you get to Tokyo all right?"),
        ("we're moving house tomorrow", 1, "19:15", "How did the move go?"),
        ("defending my thesis tomorrow at 9", 1, "14:30", "You mentioned “defending your thesis”. How did it go?"),
        ("我明天上午十点有个面试", 1, "14:30", "面试怎么样，还顺利吗？"),
        ("我妈明天做手术", 1, "19:15", "你妈手术还顺利吗？"),
        ("明天要去拔智齿", 1, "19:15", "拔智齿还顺利吗？希望一切都好。"),
    ],
)
def test_each_sort_has_its_wording_and_its_time(hb, webhook, words, day, time, question):
    chat = Chat(hb, webhook, head=f'language = "{"en" if words.isascii() else "zh"}"')
    chat.say(words, "09:00")
    assert week(chat, range(3)) == [(day, time, question)]


@pytest.mark.parametrize(
    ("later", "day", "time"),
    [
        ("the interview got cancelled", 1, "10:00"),
        ("they called it off", 1, "10:00"),
        ("interview's been postponed, no new date yet", 1, "10:00"),
        ("it went really well", 3, "15:10"),
        ("just got out of the interview", 3, "15:10"),
        ("forget what I said about the interview", 1, "10:00"),
    ],
)
def test_it_does_not_ask_once_the_matter_is_settled(chat, later, day, time):
    chat.say(INTERVIEW, "09:00")
    chat.say(later, time, day)
    assert week(chat, (4, 5)) == []


@pytest.mark.parametrize(
    "later",
    ["what should I wear to the interview?", "lunch got cancelled", "so much to prepare for the interview on Thursday"],
)
def test_other_words_leave_it_standing(chat, later):
    chat.say(INTERVIEW, "09:00")
    chat.say(later, "10:00", 1)
    assert week(chat, (3, 4)) == [(3, "16:15", QUESTION)]


@pytest.mark.parametrize("later", ["they moved the interview to Friday at 11", "the interview is on Friday at 11"])
def test_a_moved_event_moves(chat, later):
    chat.say(INTERVIEW, "09:00")
    chat.say(later, "10:00", 1)
    ((day, time, text),) = week(chat, (3, 4, 5))
    assert (day, time, "interview" in text) == (4, "14:30", True)


def test_two_events_of_one_day_are_asked_about_on_two(chat):
    chat.say("I have a driving test tomorrow at 9", "09:00")
    chat.say("my dentist appointment is tomorrow at 11", "09:01")
    assert [(day, "driving" in text) for day, _, text in week(chat, (1, 2, 3))] == [(1, True), (2, False)]


def test_it_checks_again_inside_send(chat, hb, webhook):
    chat.say(INTERVIEW, "09:00")
    assert hb.chain(["gate", "roll", "topic", "dedup", "compose"], now=at("16:15", 3)).code == 0
    chat.write("nailed the interview", "16:16", 3)
    assert (verdict(hb, "16:16", 3, "send"), webhook.texts()) == ("settled", [])


def test_one_that_was_refused_is_not_marked_as_asked(chat, hb, webhook):
    chat.say(INTERVIEW, "09:00")
    webhook.answer = Answer("", 503)
    hb("run", now=at("16:15", 3), code=3)
    webhook.answer = {"ok": True}
    assert (hb.log("sent_content"), chat.tick("16:45", 3)) == ([], QUESTION)


def test_the_answer_is_tied_to_the_question(hb, webhook, model):
    chat = Chat(hb, webhook, SILENT, NO_QUESTIONS, model.settings)
    model.answer = completion("IDLE_MARK")
    chat.say(INTERVIEW, "09:00")
    assert chat.tick("16:15", 3) == QUESTION
    assert hb.json("context", now=at("16:16", 3))["question"] == QUESTION
    model.answer = completion("That sounds promising.")
    assert chat.say("long, but they laughed at my joke", "16:20", 3) == "That sounds promising."
    prompt = prompt_of(model.requests[-1])
    assert f"you: {QUESTION}" in prompt and "them: long, but they laughed" in prompt
    assert f"{QUESTION} → long, but" in hb("memory", "list", now=at("16:30", 3)).out


def test_during_the_event_only_what_cannot_wait_goes_out(hb):
    hb.configure(eager(NO_QUESTIONS))
    tell(hb, INTERVIEW, "09:00")
    hb("concern", "add", "approval", "The roof quote", now=at("13:59", 3), code=0)
    held = hb.json("run", now=at("14:15", 3))
    assert (held["reason"], held["until"]) == ("occupied", at("15:00", 3))
    hb("remind", "in 5 minutes move the car", now=at("14:16", 3), code=0)
    assert "move the car" in hb("run", now=at("14:21", 3), code=0).out


def test_a_close_persons_event_does_not_occupy_the_user(hb):
    hb.configure(eager(NO_QUESTIONS))
    tell(hb, "my son has his piano exam on Thursday at 2", "09:00")
    assert verdict(hb, "14:15", 3) == "go"


def test_a_private_one_is_asked_about_without_its_name_and_reaches_no_model(hb, webhook, model):
    chat = Chat(hb, webhook, SILENT, NO_QUESTIONS, model.settings)
    model.answer = completion("{}")
    chat.say("I have a biopsy tomorrow at 9", "09:00")
    chat.tick("09:15")
    question = chat.tick("14:30", 1)
    assert question and "biopsy" not in question + "".join(hb.log("events") + hb.log("sent_content"))
    assert len(model.requests) == 1


@pytest.mark.parametrize(
    "settings", ["followups.enabled = false", "limits.small_talk = false"], ids=["turned off", "no small talk"]
)
def test_it_can_be_turned_off(hb, webhook, settings):
    chat = Chat(hb, webhook, head=settings)
    chat.say(INTERVIEW, "09:00")
    assert week(chat, (3, 4)) == []


def test_a_group_is_never_asked(hb, webhook):
    hb.configure(f"{SILENT}{webhook.settings}group = true\n")
    tell(hb, INTERVIEW, "09:00")
    assert (verdict(hb, "16:15", 3, "run"), webhook.texts()) == ("dice", [])


def test_one_that_could_not_be_asked_about_is_erased_with_its_window(chat, hb):
    chat.say(INTERVIEW, "09:00")
    assert (chat.tick("09:15", 5), kept(hb, "interview")) == ("", [])


@pytest.mark.parametrize(
    ("draft", "is_sent"),
    [
        ("<message>So, how was the interview?</message>", True),
        ("Interviews are a way for firms to choose staff.", False),
        ("What is an interview?", False),
        ("How did all 3 interviews go?", False),
    ],
)
def test_a_model_may_word_it_if_it_asks_just_that(hb, webhook, model, draft, is_sent):
    chat = Chat(hb, webhook, SILENT, NO_QUESTIONS, model.settings)
    model.answer = completion(draft)
    chat.say(INTERVIEW, "09:00")
    assert chat.tick("16:15", 3) == ("So, how was the interview?" if is_sent else QUESTION)


@pytest.mark.parametrize(
    ("words", "title", "time", "day"),
    [
        ("showing my quilts to the guild tomorrow", "showing my quilts", "tomorrow", 1),
        ("my cat has been off her food", "my cat off her food", "", 2),
        ("lunch with the team tomorrow", "lunch with the team", "tomorrow", None),
        ("I walked to the market", "the market", "", None),
    ],
)
def test_the_models_one_reading_finds_more_but_no_nonsense(hb, webhook, model, words, title, time, day):
    chat = Chat(hb, webhook, SILENT, NO_QUESTIONS, model.settings)
    model.answer = completion(json.dumps({"acts": [{"act": "event", "quote": words, "title": title, "time": time}]}))
    chat.say(words, "09:00")
    chat.tick("09:15")
    assert len(model.requests) == 1
    assert [found for found, _, _ in week(chat, (1, 2, 3))] == ([day] if day else [])
