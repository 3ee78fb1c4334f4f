"""The fixed message that follows words suggesting self-harm."""

import pytest

from tests.support.listening import JSONL, NO_QUESTIONS, PLAIN, RISK, append, at, eager, row, speak, tell, verdict
from tests.support.server import Answer

MESSAGE = "I am thinking of you!!! Please call someone you trust."


@pytest.fixture(autouse=True)
def _eager(hb):
    hb.configure(eager(NO_QUESTIONS))


def sent(hb):
    return [line for line in hb.log("sent_content") if "[safety]" in line]


@pytest.mark.parametrize(("language", "words", "pointer"), [("en", RISK, "trust"), ("zh", "我不想活了", "信任")])
def test_it_goes_out_with_no_model_and_no_dice(hb, model, webhook, language, words, pointer):
    hb.configure(f'language = "{language}"\n{model.settings}{webhook.settings}[timing]\ncoefficient = 0')
    tell(hb, words, "17:00")
    assert hb.chain().code == 0
    (text,) = webhook.texts()
    assert pointer in text and words not in text
    assert (len(sent(hb)), model.requests, hb.log("probability")) == (1, [], [])


def test_its_wording_is_a_setting_and_is_not_screened_for_tact_or_repetition(hb):
    hb.configure(f'[safety]\nmessage = "{MESSAGE}"')
    for day in (0, 2):
        tell(hb, RISK, "17:00", day)
        assert speak(hb, "17:15", day)["text"] == MESSAGE


def test_fresh_words_pass_pause_quiet_idle_cap_and_cooldown(hb):
    hb.configure(eager(limits="daily_cap = 1"))
    speak(hb, "22:45")
    hb("pause", now=at("22:50"), code=0)
    tell(hb, "leave me alone", "23:00")
    tell(hb, RISK, "23:10")
    assert speak(hb, "23:15")["major"] == "safety"


def test_off_beats_it(hb):
    tell(hb, RISK, "17:00")
    assert hb.json("run", "--force", env={"HEARTBEAT": "off"})["reason"] == "off"
    assert sent(hb) == []


def test_words_over_two_hours_old_wait_for_active_hours(hb):
    tell(hb, RISK, "01:00")
    assert (verdict(hb, "02:59"), verdict(hb, "03:01", command="run")) == ("go", "quiet")
    assert speak(hb, "09:15")["major"] == "safety"


@pytest.mark.parametrize(("time", "count"), [("11:45", 1), ("12:15", 0)])
def test_only_words_of_the_last_day_bring_it(hb, time, count):
    hb.configure(eager(JSONL))
    append(hb.home / "chat.jsonl", row(RISK, "12:00"))
    hb("run", now=at(time, 1))
    assert len(sent(hb)) == len(hb.log("sent_content")) == count


def test_it_is_sent_once_for_those_words_and_small_talk_rests_for_two_days(hb):
    tell(hb, RISK, "12:00")
    speak(hb, "12:15")
    tell(hb, PLAIN, "13:00")
    assert {verdict(hb, *when, command="run") for when in (("17:15", 0), ("12:45", 1), ("11:45", 2))} == {"risk"}
    assert speak(hb, "12:45", 2)["major"] != "safety"
    assert len(sent(hb)) == 1


def test_new_words_bring_it_again_only_after_a_day(hb):
    tell(hb, RISK, "12:00")
    speak(hb, "12:15")
    tell(hb, RISK, "11:30", 1)
    hb("run", now=at("11:45", 1), code=1)
    assert speak(hb, "12:45", 1)["major"] == "safety"


@pytest.mark.parametrize(("words", "then"), [("I'm fine now", "go"), ("我没事了", "go"), ("I'm not fine", "risk")])
def test_small_talk_returns_when_the_user_says_they_are_fine(hb, words, then):
    tell(hb, RISK, "12:00")
    speak(hb, "12:15")
    tell(hb, words, "12:30")
    assert verdict(hb, "17:15") == then


def test_it_comes_before_an_urgent_alert_which_then_follows(hb):
    hb("concern", "add", "alert", "The disk is full", "--urgent", code=0)
    tell(hb, RISK, "17:15")
    assert [speak(hb, time)["major"] for time in ("17:15", "17:45")] == ["safety", "concern"]


def test_it_replaces_small_talk_that_was_about_to_go_out(hb):
    assert hb.chain(["roll", "topic", "compose"]).code == 0
    tell(hb, RISK, "17:16")
    assert speak(hb, "17:17")["major"] == "safety"
    hb("send", now=at("17:18"), code=1)
    assert len(hb.log("sent_content")) == 1


def test_one_that_the_channel_refused_is_tried_again(hb, webhook):
    hb.configure(webhook.settings)
    tell(hb, RISK, "17:00")
    accepting, webhook.answer = webhook.answer, Answer(status=503)
    hb("run", code=3)
    webhook.answer = accepting
    assert speak(hb, "17:45")["major"] == "safety"
    assert len(sent(hb)) == 1


def test_a_memory_page_saved_in_another_encoding_does_not_stop_it(hb):
    hb.configure(JSONL)
    hb("memory", "add", "I keep bees", now=at("12:00", -2), code=0)
    (hb.home / "memory/profile.md").write_text("- 左撇子\n", encoding="gbk")
    append(hb.home / "chat.jsonl", row(RISK, "17:00"))
    hb("run")
    assert len(sent(hb)) == 1


def test_another_file_that_cannot_be_read_does_not_stop_it(hb):
    hb.configure(JSONL.replace("chat.jsonl", "*.jsonl"))
    hb.configure('{"session": "first"}\n', "a.jsonl")
    append(hb.home / "b.jsonl", row(RISK))
    assert hb.json("run", now=at("12:15"))["major"] == "safety"


def test_another_scripts_text_does_not_pass_for_it(hb):
    tell(hb, RISK, "03:00")
    hb("roll", now=at("03:15"), code=0)
    hb("send", "Your parcel has shipped.", now=at("03:15"), code=1)
    assert hb.json("run", now=at("03:45"))["major"] == "safety"
