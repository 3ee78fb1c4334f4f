"""Feedback, interests, muting, and taking a message back."""

import pytest

from tests.support.content import NO_QUESTIONS, events, held, march, one_topic, said
from tests.support.server import Answer, completion

LIVELY = "That trailer is out! The music is by a brass band!"


@pytest.fixture(autouse=True)
def films(hb):
    hb.configure(one_topic())


def interests(hb):
    return {one["sub"]: one["interest"] for one in hb.json("interests")["interests"]}


@pytest.mark.parametrize(("reaction", "scores"), [("up", [2, 4, 6, 8, 10, 10]), ("down", [-3, -6, -9, -10])])
def test_feedback_moves_interest_within_its_bounds(hb, reaction, scores):
    said(hb, "--force")
    assert [hb.json("feedback", reaction)["interest"] for _ in scores] == scores


def test_feedback_with_an_id_rates_that_message_and_not_the_last(hb):
    hb.configure(NO_QUESTIONS)
    first, last = said(hb, "--force"), said(hb, "--force")
    hb("feedback", "up", first["id"], code=0)
    hb("feedback", "down", code=0)
    assert interests(hb) == {first["sub"]: 2, last["sub"]: -3}


def test_a_topic_is_muted_at_minus_four_until_it_is_forgotten(hb):
    said(hb, "--force")
    hb("feedback", "down", code=0)
    said(hb, "--force", now=march(9))
    hb.now = march(10)
    hb("feedback", "up", code=0)
    hb("feedback", "down", code=0)
    assert hb.json("interests")["interests"] == [{"major": "culture", "sub": "films", "interest": -4, "muted": True}]
    hb.now = "2027-09-01 17:15"
    assert held(hb, "--force") == "no_topic"
    hb("interests", "forget", "films", code=0)
    assert said(hb, "--force")["sub"] == "films"


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("👎", {"films": -3}),
        ("Not interested.", {"films": -3}),
        ("不感兴趣", {"films": -3}),
        ("The landlord is not interested in fixing the boiler, can you draft a letter?", {}),
    ],
)
def test_a_reply_can_be_a_down_for_the_last_message(hb, reply, expected):
    said(hb, "--force")
    hb("heard", reply, now=march(8, "17:20"), code=0)
    assert interests(hb) == expected


@pytest.mark.parametrize(
    "arguments",
    [["feedback", "up"], ["feedback", "sideways"], ["feedback", "up", "0000"], ["interests", "forget", "x"]],
)
def test_feedback_on_nothing_is_a_usage_error(hb, arguments):
    ran = hb(*arguments, code=2)
    assert ran.err
    assert "Traceback" not in ran.err


@pytest.mark.parametrize(
    ("language", "objection", "apology"),
    [("en", "That was out of line.", "Sorry"), ("zh", "你这话有点过分", "收回")],
)
def test_an_objection_marks_the_topic_down_and_is_retracted_once(hb, language, objection, apology):
    hb.configure(f'language = "{language}"\n{one_topic()}')
    said(hb, "--force")
    hb("heard", objection, now=march(8, "17:20"), code=0)
    assert interests(hb)["films"] < 0
    opening = said(hb, "--force", now=march(9))["text"][:25]
    assert apology in opening
    assert apology not in said(hb, "--force", now=march(10))["text"]


def test_an_objection_records_the_settings_behind_the_message_but_not_the_users_words(hb, model):
    hb.configure(one_topic() + model.settings)
    said(hb, "--force")
    hb("heard", "That was creepy.", now=march(8, "17:20"), code=0)
    (line,) = events(hb, "objected")
    assert {"mode=default", "posture=daily", "temperature=0.65", "top_p=0.95", "model=default"} <= set(line.split())
    assert events(hb, "creepy") == []


def test_an_objection_lowers_intensity_for_a_week(hb):
    said(hb, "--force")
    hb("heard", "That was creepy.", now=march(8, "17:20"), code=0)
    assert [hb("screen", stdin=LIVELY, now=march(15, time)).code for time in ("17:15", "17:25")] == [1, 0]


def test_a_retraction_is_owed_until_it_is_delivered(hb, webhook, model):
    hb.configure(one_topic() + webhook.settings + model.settings)
    said(hb, "--force")
    hb("heard", "That was creepy.", now=march(8, "17:20"), code=0)
    model.answer, webhook.answer = completion("Old musicals hold up well."), Answer("", 403)
    hb("run", "--force", now=march(9), code=3)
    webhook.answer = {"ok": True}
    texts = [said(hb, "--force", now=march(10, time))["text"] for time in ("10:15", "17:15")]
    assert texts == ["Sorry about what I said earlier. I take it back.", "Old musicals hold up well."]


@pytest.mark.parametrize("reply", ["don't send me football stuff anymore", "别再给我发足球的消息了"])
def test_refusing_the_topic_by_name_mutes_it_and_pauses_nothing(hb, reply):
    hb("record", "sports", "football", "Did you see the match?", code=0)
    assert hb.json("heard", reply, now="2027-03-08 17:20")["signal"] == "none"
    assert hb.json("interests")["muted"] in (["football"], ["足球"])
