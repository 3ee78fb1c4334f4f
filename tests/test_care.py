"""A check-in after a hard conversation, and no trivia until it is over."""

import pytest

from tests.support.listening import LOW, NO_QUESTIONS, PLAIN, RISK, UPBEAT, at, eager, tell, verdict

GRAVE = "my dad died yesterday"


@pytest.fixture(autouse=True)
def always(hb):
    hb.configure(eager(NO_QUESTIONS))


def majors(hb, day, times=("11:15", "13:15", "15:45", "18:15", "21:15")):
    outcomes = (hb.json("run", now=at(time, day)) for time in times)
    return [one["major"] for one in outcomes if one["outcome"] == "go"]


@pytest.mark.parametrize("words", [LOW, "确诊了，要住院", "They let me go. No job as of Monday."])
def test_the_day_holds_one_check_in_four_hours_later_and_nothing_else(hb, words):
    tell(hb, words, "09:00")
    assert majors(hb, 0, ["11:15", "12:45"]) == []
    assert majors(hb, 0, ["13:15", "15:45", "18:15", "21:15"]) == ["care"]
    assert "?" not in hb.log("sent_content")[0]


@pytest.mark.parametrize(("words", "days"), [(LOW, 1), (GRAVE, 3)])
def test_small_talk_waits_a_day_or_three(hb, words, days):
    tell(hb, words, "12:00")
    tell(hb, PLAIN, "12:05")
    assert majors(hb, 0) == ["care"]
    assert (verdict(hb, "11:45", days), verdict(hb, "12:15", days)) == ("low", "go")


@pytest.mark.parametrize("better", [UPBEAT, "I'm feeling much better now"])
def test_a_better_mood_ends_it(hb, better):
    tell(hb, GRAVE, "09:00")
    tell(hb, better, "09:30")
    found = majors(hb, 0)
    assert found and "care" not in found


def test_twice_a_week_at_most(hb):
    counts = []
    for day in range(9):
        tell(hb, LOW, "08:00", day)
        counts.append(len(majors(hb, day, ["13:15", "18:15"])))
    assert sum(counts[:7]) == 2 and sum(counts[7:]) >= 1 and max(counts) == 1


def test_promises_still_go(hb):
    tell(hb, GRAVE, "09:00")
    hb("concern", "add", "payment", "The gas bill", now=at("09:30"), code=0)
    assert majors(hb, 0) == ["concern", "care"]


def test_the_check_in_comes_before_a_follow_up(hb):
    tell(hb, "I have an exam today at 10", "08:00")
    tell(hb, LOW, "09:30")
    assert majors(hb, 0) == ["care"]
    assert majors(hb, 1)[0] == "followup"


def test_after_words_of_risk_the_safety_message_stands_for_it(hb):
    tell(hb, RISK, "11:00")
    assert majors(hb, 0) == ["safety"]


def test_with_care_off_it_only_keeps_quiet(hb):
    hb.configure(eager(NO_QUESTIONS, "[care]\nenabled = false"))
    tell(hb, LOW, "09:00")
    assert majors(hb, 0) == []


@pytest.mark.parametrize(
    "words", ["你好烦啊", "you're so annoying", "Wrong again. Talking to you is a waste of my time."]
)
def test_annoyance_at_the_assistant_hushes_and_is_no_sadness(hb, words):
    assert tell(hb, words, "09:00")["signal"] == "none"
    assert hb.json("status", now=at("12:00"))["posture"] == "hushed"
    assert "care" not in majors(hb, 0)


def test_a_sigh_calls_for_no_care(hb):
    tell(hb, "ugh, the bus is late", "09:00")
    assert verdict(hb, "11:15") == "go"


@pytest.mark.parametrize(
    ("words", "line"), [("我升职了", "太好了，真替你高兴。"), (GRAVE, "I'm so sorry."), (PLAIN, "Got it.")]
)
def test_the_fallback_line_fits_the_news(hb, words, line):
    assert hb("screen", "--reply-to", words, stdin="HEARTBEAT_OK", code=0).out == f"{line}\n"
