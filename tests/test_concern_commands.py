"""Commands in the settings that print concerns as JSON lines."""

import json

import pytest

from tests.support.content import NO_DICE, concern_states, events, held, march, said

QUOTE = {"kind": "approval", "key": "quote", "title": "The roof quote"}


@pytest.fixture
def lists(hb, webhook):
    """Sets what the configured command prints, and what it does afterwards."""
    hb.configure(f'{NO_DICE}{webhook.settings}[concerns]\ncommands = [["./open-tasks"]]\n')

    def write(*rows, then=""):
        hb.configure("".join(json.dumps(row) + "\n" for row in rows), "rows")
        hb.configure(f"#!/bin/sh\ncat rows\n{then}\n", "open-tasks").chmod(0o700)

    return write


def test_a_row_becomes_a_message_with_its_card(hb, webhook, lists):
    action = {"label": "Review", "url": "https://example.com/quote"}
    lists(QUOTE | {"amount": 125000, "currency": "usd", "action": action, "extra": "ignored"})
    assert hb.chain().code == 0
    body = webhook.requests[0].json
    assert "$1,250.00" in body["text"]
    assert body["card"]["action"] == action


@pytest.mark.parametrize(
    "row",
    [
        {"kind": "alert", "key": "disk", "title": "The disk is full"},
        {"kind": "alert", "title": "The disk is full"},
        {"kind": "change", "key": "gate", "title": "The gate number"},
        {"kind": "due", "key": "call", "title": "Call the dentist", "due": "2027-03-08T17:00:00"},
    ],
    ids=["keyed", "no key", "outlives its expiry", "reminder"],
)
def test_a_row_that_stays_listed_is_said_once(hb, lists, row):
    lists(row)
    ticks = [march(8), march(8, "20:15"), march(11), march(12)]
    assert [hb("run", now=tick).code for tick in ticks] == [0, 1, 1, 1]


def test_a_row_missing_from_the_next_output_is_done(hb, lists):
    lists(QUOTE)
    hb("concern", "add", "due", "Call the dentist", "--key", "call", "--due", march(20), code=0)
    said(hb)
    lists()
    held(hb, now=march(9))
    assert [one["key"] for one in hb.json("concern", "list")["concerns"]] == ["call"]


def test_a_row_closed_by_hand_stays_closed_while_it_is_listed(hb, lists):
    lists(QUOTE)
    said(hb)
    hb("concern", "done", "quote", code=0)
    held(hb, now=march(9))
    assert concern_states(hb) == {"quote": "done"}


@pytest.mark.parametrize(
    "then",
    ["exit 1", "kill -9 $$", "echo Not logged in", "printf '\\377\\376'", """echo '{"kind": "gossip", "title": 1}'"""],
)
def test_a_broken_command_is_logged_closes_nothing_and_the_tick_goes_on(hb, lists, then):
    lists(QUOTE)
    said(hb)
    lists(then=then)
    assert said(hb, now=march(9))["sub"] == "quote"
    assert "open-tasks" in events(hb, " failed ")[0]


def test_a_bad_row_does_not_hide_a_good_one(hb, lists):
    lists({"kind": "payment", "title": "Rent", "amount": [1]}, QUOTE)
    assert said(hb)["sub"] == "quote"


def test_no_command_runs_while_it_is_off(hb, lists):
    lists(QUOTE, then="touch ran")
    assert held(hb, env={"HEARTBEAT": "off"}) == "off"
    assert not (hb.home / "ran").exists()
    said(hb)
    assert (hb.home / "ran").exists()


def test_a_duration_in_a_row_counts_from_its_first_listing(hb, webhook, lists):
    lists({"kind": "due", "title": "Take the bread out", "due": "2h"})
    for now, count in ((march(8, "10:15"), 0), (march(8, "11:45"), 0), (march(8, "12:15"), 1), (march(9, "13:15"), 1)):
        hb("run", now=now)
        assert len(webhook.texts()) == count


def test_a_row_that_has_expired_is_not_said(hb, lists):
    lists(QUOTE | {"expires": "2027-03-01 12:00"})
    assert held(hb) == "dice"
