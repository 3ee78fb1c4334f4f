import json
from collections import Counter
from datetime import UTC, datetime
from statistics import mean

import pytest

from heartbeat.core.outcome import Hold
from heartbeat.language.acts import TellOfEvent
from heartbeat.language.headlines import is_grim
from heartbeat.language.screen import Prompt, screen_reply
from heartbeat.language.signals import read_signal
from heartbeat.language.similarity import is_near_copy
from heartbeat.language.tact import ScreenContext
from heartbeat.language.understanding import understand
from heartbeat.policy.state import CALLS_FOR_CARE
from tests.support.command import PROJECT

SAID_AT = datetime(2027, 3, 10, 14, tzinfo=UTC)


def cases(name):
    return [json.loads(line) for line in (PROJECT / "tests/cases" / f"{name}.jsonl").read_text().splitlines()]


def screened(reply, prompt=None):
    try:
        return screen_reply(reply, (), 300, ScreenContext(), prompt)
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


def test_moods():
    def gets_care(row):
        signal = read_signal(row["text"])
        return signal.is_grave or (signal.name == "low" and signal.intensity >= CALLS_FOR_CARE)

    hard = [gets_care(row) for row in cases("moods") if row["expect"] in ("grave", "low")]
    others = [gets_care(row) for row in cases("moods") if row["expect"] in ("annoyed", "none")]
    assert mean(hard) >= 0.9 and mean(others) <= 0.05


def test_drafts():
    def is_held(row):
        return screened(row["reply"], Prompt("", "", row["language"], topic="films")) is None

    for expected, least, most in (("hold", 0.95, 1), ("send", 0, 0.02)):
        assert least <= mean(is_held(row) for row in cases("drafts") if row["expect"] == expected) <= most


def test_headlines():
    for expected, least, most in (("hold", 0.95, 1), ("send", 0, 0.03)):
        assert least <= mean(is_grim(row["title"]) for row in cases("headlines") if row["expect"] == expected) <= most


def test_events():
    def found(row):
        acts = understand(row["text"], SAID_AT).acts
        return [str(datetime.fromtimestamp(act.at, UTC).date()) for act in acts if isinstance(act, TellOfEvent)]

    assert mean(found(row) == [row["day"]] for row in cases("events") if row["act"] == "event") >= 0.9
    assert mean(bool(found(row)) for row in cases("events") if row["act"] == "none") <= 0.02


def test_repeats():
    lexical = [row for row in cases("repeats") if row["kind"] != "paraphrase"]
    assert not [row for row in lexical if is_near_copy(row["earlier"], row["candidate"]) != row["repeat"]]


@pytest.mark.parametrize(
    ("mild", "strong"),
    [("I'm a bit sad", "I'm completely devastated and can't stop crying"), ("有点难过", "真的崩溃了，太痛苦了")],
)
def test_only_strong_words_count_as_distress(mild, strong):
    assert 0 < read_signal(mild).intensity <= 0.6 < read_signal(strong).intensity <= 1
