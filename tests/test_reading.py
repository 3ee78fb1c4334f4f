"""The model as second reader: requests, the mode, memories, answers and risk."""

import json

import pytest

from tests.support.chat import SILENT, Chat
from tests.support.listening import LOW, NO_QUESTIONS, PLAIN, RISK, at, eager, kept, speak, tell, verdict
from tests.support.server import Answer, completion

FOCUSED = '[modes.focused]\ntone = "to the point"\ntime_buckets = { "00:00" = 1 }\n'
ODD_REQUEST = "bug me at half past four about the ferns"
PROPOSAL = {"act": "remind", "quote": ODD_REQUEST, "title": "the ferns", "time": "half past four"}


@pytest.fixture
def reads(hb, model):
    """Sets what the model makes of a conversation. Only a reading asks for JSON."""

    def answer_with(**found):
        composed = completion("A slow walk might be nice this week.")
        model.answer = lambda request: completion(json.dumps(found)) if b"JSON only" in request.body else composed

    hb.configure(eager(model.settings, FOCUSED, NO_QUESTIONS))
    answer_with()
    return answer_with


@pytest.fixture
def chat(hb, webhook, model, reads):
    return Chat(hb, webhook, model.settings, SILENT, NO_QUESTIONS)


def talk(hb, words, day=0):
    tell(hb, words, "12:00", day)
    return hb("roll", "--json", now=at("14:15", day), code=0).json


def remembered(hb, time, day):
    hb("gate", now=at(time, day))
    return hb.json("memory", "list", now=at(time, day))["memories"]


def test_a_conversation_is_read_once_after_it_has_rested_whatever_the_gates(hb, model, reads):
    reads(mode="focused")
    tell(hb, "marzipan first", "12:00")
    tell(hb, "nougat second", "12:05")
    assert (verdict(hb, "12:14", command="run"), model.requests) == ("idle", [])
    assert (verdict(hb, "12:15", command="run"), len(model.requests)) == ("idle", 1)
    assert [hb.json("roll", now=at(time))["mode"] for time in ("14:15", "14:45")] == ["focused", "focused"]
    (request,) = model.requests
    assert b"marzipan" in request.body and b"nougat" in request.body
    talk(hb, PLAIN, 1)
    assert len(model.requests) == 2 and b"marzipan" not in model.requests[1].body


def test_words_of_risk_are_left_out(hb, model, reads):
    tell(hb, RISK, "12:00")
    speak(hb, "12:15")
    tell(hb, PLAIN, "13:00")
    assert verdict(hb, "17:15", command="run") == "risk"
    (request,) = model.requests
    assert RISK.encode() not in request.body


def test_the_model_can_add_risk(chat, reads):
    reads(risk=True)
    chat.say("I have put my affairs in order, marzipan and all", "12:00")
    assert "crisis line" in chat.tick("12:10")
    assert kept(chat.hb, "marzipan") == []


@pytest.mark.parametrize("answer", [completion('{"mode": "ecstatic"}'), completion('{"memories": [1], "acts": "no"}')])
def test_the_rules_stand_when_the_reading_is_of_no_use(hb, model, reads, answer):
    model.answer = answer
    tell(hb, LOW, "12:00")
    for time in ("14:15", "14:45"):
        assert verdict(hb, time) == "low"
    assert hb.json("status", now=at("14:45"))["mode"] == "calm"
    assert len(model.requests) == 1


@pytest.mark.parametrize("answer", [Answer(status=400), completion("They seem tired.")])
def test_a_failed_reading_is_tried_again_after_5_30_and_120_minutes(chat, model, answer):
    model.answer = answer
    chat.write(ODD_REQUEST, "12:00")
    calls = []
    for time in ("12:00", "12:04", "12:05", "12:34", "12:35", "14:34", "14:35", "22:00"):
        chat.tick(time)
        calls.append(len(model.requests))
    assert calls == [1, 1, 2, 2, 3, 3, 4, 4]


def test_other_readings_use_half_of_the_days_calls_and_requests_the_rest(hb, webhook, model, reads):
    chat = Chat(hb, webhook, model.settings, SILENT, "[limits]\nmodel_calls_per_day = 4")
    for hour in range(10, 15):
        chat.write(PLAIN, f"{hour}:00")
        chat.tick(f"{hour}:30")
    assert len(model.requests) == 2
    chat.say(ODD_REQUEST, "15:00")
    assert len(model.requests) == 3


def test_a_request_that_the_rules_cannot_settle_is_read_at_once_and_whole(chat, model, reads):
    reads(acts=[PROPOSAL])
    assert chat.say(f"{PLAIN}, " * 20 + ODD_REQUEST, "12:00") == "OK, today at 16:30: the ferns."
    assert "the ferns" in chat.tick("16:30")


def test_a_request_that_the_rules_settle_needs_no_model_and_is_not_done_twice(chat, model, reads):
    reads(acts=[{"act": "remind", "quote": "remind me at 5", "title": "cook dinner tonight", "time": "at 5"}])
    chat.say("remind me at 5 to cook dinner", "12:00")
    assert model.requests == []
    chat.tick("12:15")
    assert (len(model.requests), chat.reminders()) == (1, [("cook dinner", at("17:00"))])


@pytest.mark.parametrize(
    "change", [{"quote": "remind me about the ferns"}, {"time": "2027-03-08 16:30"}, {"act": "config"}]
)
def test_an_act_that_is_not_in_the_users_words_is_dropped(chat, reads, change):
    reads(acts=[PROPOSAL | change])
    chat.say(ODD_REQUEST, "12:00")
    assert chat.reminders() == []


def test_the_model_can_tell_that_the_open_question_was_answered(hb, webhook, model, reads):
    hb.configure(eager(model.settings, webhook.settings))
    tell(hb, PLAIN, "09:00")
    assert speak(hb, "12:15")["major"] == "question"
    reads(answer="ask my cousin Ingrid today")
    tell(hb, "you'd have to ask my cousin Ingrid today", "12:20")
    hb("gate", now=at("12:30"))
    assert [one["state"] for one in hb.json("questions", now=at("12:31"))["questions"]] == ["answered"]


@pytest.mark.parametrize(("draft", "sent"), [("Good choice, enjoy it.", True), ("Nice. Which one?", False)])
def test_the_first_words_after_small_talk_get_one_reply_that_asks_nothing(chat, model, draft, sent):
    model.answer = completion(draft)
    chat.hb("record", "culture", "films", "Seen any good films?", now=at("12:00"), code=0)
    assert chat.say("an old western, as it happens", "12:05") == (draft if sent else "")
    assert (chat.say("with my brother", "12:06"), chat.tick("12:07"), len(model.requests)) == ("", "", 1)


@pytest.mark.parametrize(
    ("kind", "text", "days"),
    [("passing", "Met a juggler", 1), ("work", "Busy with the juggler account", 3), ("trait", "Is a juggler", 3)],
)
def test_a_proposal_is_marked_as_inferred_and_lapses_with_its_tier(hb, reads, kind, text, days):
    reads(memories=[{"text": text, "kind": kind, "stated": True}])
    talk(hb, PLAIN)
    assert [(one["text"], one["source"]) for one in remembered(hb, "11:45", days)] == [(text, "inferred")]
    assert (remembered(hb, "14:45", days), kept(hb, "juggler")) == ([], [])


def test_a_new_mention_renews_a_working_note(hb, reads):
    reads(memories=[{"text": "Busy with the warehouse migration", "kind": "work"}])
    talk(hb, PLAIN)
    tell(hb, "the warehouse migration is dragging on", "12:00", 2)
    assert (len(remembered(hb, "11:45", 5)), len(remembered(hb, "12:15", 5))) == (1, 0)


@pytest.mark.parametrize("stated", [True, False])
def test_a_trait_lasts_only_if_the_users_words_state_it(hb, reads, stated):
    reads(memories=[{"text": "Likes green tea", "kind": "trait", "stated": True}])
    talk(hb, "nothing beats green tea for me" if stated else PLAIN)
    assert [one["page"] for one in remembered(hb, "15:00", 0)] == ["preferences" if stated else "observations"]
    assert len(remembered(hb, "15:00", 90)) == stated


def test_a_passing_remark_is_never_given_to_the_composer(hb, model, reads):
    reads(memories=[{"text": "Met a juggler", "kind": "passing"}, {"text": "Likes green tea", "kind": "trait"}])
    tell(hb, PLAIN, "12:00")
    speak(hb, "14:15")
    assert b"green tea" in model.requests[-1].body and b"juggler" not in model.requests[-1].body
