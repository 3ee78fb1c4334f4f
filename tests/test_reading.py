"""The model's one reading of a conversation: the mode, proposed memories and reminders."""

import json

import pytest

from tests.support.listening import LOW, NO_QUESTIONS, PLAIN, RISK, at, eager, kept, speak, tell, verdict
from tests.support.server import Answer, completion

FOCUSED = '[modes.focused]\ntone = "to the point"\ntime_buckets = { "00:00" = 1 }\n'
REMINDER = {"title": "Water the ferns", "due": "2027-03-12 10:00", "every": "friday"}


@pytest.fixture
def reads(hb, model):
    """Sets what the model makes of a conversation. Only a reading asks about reminders."""

    def answer_with(**found):
        composed = completion("A slow walk might be nice this week.")
        model.answer = lambda request: completion(json.dumps(found)) if b"reminders" in request.body else composed

    hb.configure(eager(model.settings, FOCUSED, NO_QUESTIONS))
    answer_with()
    return answer_with


def talk(hb, words, day=0):
    tell(hb, words, "12:00", day)
    return hb("roll", "--json", now=at("14:15", day), code=0).json


def remembered(hb, time, day):
    hb("gate", now=at(time, day))
    return hb.json("memory", "list", now=at(time, day))["memories"]


def test_a_conversation_is_read_once_and_only_after_the_gates_have_passed(hb, model, reads):
    reads(mode="focused")
    tell(hb, "marzipan first", "12:00")
    tell(hb, "nougat second", "12:05")
    assert (verdict(hb, "12:15", command="run"), model.requests) == ("idle", [])
    assert [hb.json("roll", now=at(time))["mode"] for time in ("14:15", "14:45")] == ["focused", "focused"]
    (request,) = model.requests
    assert b"marzipan" in request.body and b"nougat" in request.body
    talk(hb, PLAIN, 1)
    assert len(model.requests) == 2 and b"marzipan" not in model.requests[1].body


def test_nothing_is_read_while_at_risk_and_those_words_are_left_out_afterwards(hb, model, reads):
    tell(hb, RISK, "12:00")
    speak(hb, "12:15")
    tell(hb, PLAIN, "13:00")
    assert (verdict(hb, "17:15", command="run"), model.requests) == ("risk", [])
    tell(hb, "I'm fine now", "18:00")
    hb("roll", now=at("20:15"), code=0)
    (request,) = model.requests
    assert RISK.encode() not in request.body


@pytest.mark.parametrize(
    "answer",
    [
        Answer(status=400),
        completion("They seem tired."),
        completion('{"mode": "ecstatic"}'),
        completion('{"mode": [], "memories": [1, {"text": null}], "reminders": "none"}'),
    ],
    ids=["error", "prose", "unknown mode", "wrong types"],
)
def test_the_rules_stand_when_the_reading_is_of_no_use_and_it_is_not_tried_again(hb, model, reads, answer):
    model.answer = answer
    assert talk(hb, LOW)["mode"] == "calm"
    hb("roll", now=at("14:45"), code=0)
    assert len(model.requests) == 1


def test_the_reading_counts_against_the_daily_model_calls(hb, model):
    hb.configure(eager(model.settings, limits="model_calls_per_day = 0"))
    assert (talk(hb, LOW)["mode"], model.requests) == ("calm", [])


def test_a_reminder_asked_for_in_words_is_said_each_week(hb, reads):
    reads(reminders=[REMINDER])
    talk(hb, "Remind me every Friday at 10 to water the ferns")
    (concern,) = hb.json("concern", "list")["concerns"]
    assert (concern["kind"], concern["title"], concern["due"]) == ("due", REMINDER["title"], at("10:00", 4))
    assert hb.json("gate", now=at("09:45", 4))["pending"] is None
    assert [speak(hb, "10:15", day)["major"] for day in (4, 11)] == ["concern", "concern"]


def test_a_reminder_that_nobody_asked_for_is_not_made(hb, reads):
    reads(reminders=[REMINDER])
    talk(hb, PLAIN)
    assert hb.json("concern", "list")["concerns"] == []


def test_a_reminder_with_no_usable_time_is_logged_and_not_made(hb, reads):
    reads(reminders=[{"title": "Water the ferns", "due": "some day"}])
    talk(hb, "Remind me to water the ferns")
    assert hb.json("concern", "list")["concerns"] == []
    assert any("failed" in line and "reminder" in line for line in hb.log("events"))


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
def test_an_observation_is_promoted_only_when_repeated_and_confirmed(hb, reads, stated):
    reads(memories=[{"text": "Likes green tea", "kind": "trait", "stated": stated}])
    talk(hb, PLAIN)
    assert [one["page"] for one in remembered(hb, "15:00", 0)] == ["observations"]
    talk(hb, PLAIN, 1)
    assert [one["page"] for one in remembered(hb, "15:00", 1)] == ["preferences" if stated else "observations"]
    assert len(remembered(hb, "15:00", 90)) == stated


def test_a_passing_remark_is_never_given_to_the_composer(hb, model, reads):
    reads(memories=[{"text": "Met a juggler", "kind": "passing"}, {"text": "Likes green tea", "kind": "trait"}])
    tell(hb, PLAIN, "12:00")
    speak(hb, "14:15")
    assert b"green tea" in model.requests[-1].body and b"juggler" not in model.requests[-1].body
