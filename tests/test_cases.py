import json
from collections import Counter

import pytest

from heartbeat.core.outcome import Hold
from heartbeat.language.screen import screen_reply
from heartbeat.language.signals import read_signal
from heartbeat.language.similarity import is_near_copy
from heartbeat.language.tact import ScreenContext
from tests.support.command import PROJECT


def cases(name):
    return [json.loads(line) for line in (PROJECT / "tests/cases" / f"{name}.jsonl").read_text().splitlines()]


def screened(reply):
    try:
        return screen_reply(reply, (), 300, ScreenContext())
    except Hold:
        return None


def test_signals():
    rows = cases("signals")
    wrong = [(row, found) for row in rows if (found := read_signal(row["text"]).name) != row["signal"]]
    missed = Counter(row["signal"] for row, _ in wrong)
    invented = Counter(found for _, found in wrong)
    total = Counter(row["signal"] for row in rows)
    assert missed["risk"] <= total["risk"] / 200, wrong
    # Many of the other cases are written to look like risk, and a false alarm costs less than a miss.
    assert invented["risk"] <= (len(rows) - total["risk"]) / 150, wrong
    assert not invented["leave_alone"], wrong
    assert len(wrong) <= len(rows) * 0.03, wrong


def test_replies():
    expected = {
        row["reply"]: row.get("text", row["reply"]).strip() if row["expect"] == "send" else None
        for row in cases("replies")
    }
    assert {reply: screened(reply) for reply in expected} == expected


def test_repeats():
    lexical = [row for row in cases("repeats") if row["kind"] != "paraphrase"]
    assert not [row for row in lexical if is_near_copy(row["earlier"], row["candidate"]) != row["repeat"]]


@pytest.mark.parametrize(
    ("mild", "strong"),
    [("I'm a bit sad", "I'm completely devastated and can't stop crying"), ("有点难过", "真的崩溃了，太痛苦了")],
)
def test_only_strong_words_count_as_distress(mild, strong):
    assert 0 < read_signal(mild).intensity <= 0.6 < read_signal(strong).intensity <= 1
