"""tests/ledgers holds a ledger that each released format wrote. They are never rewritten."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from heartbeat.store.migrations import MIGRATIONS
from tests.support.command import PROJECT
from tests.support.content import march

RELEASED = [1]


@pytest.mark.parametrize("version", RELEASED)
def test_a_released_ledger_opens_whole(hb, version):
    hb.configure("")
    shutil.copy(PROJECT / f"tests/ledgers/format-{version}.db", hb.home / "state.db")
    hb.now = march(8, "13:00")
    status = hb.json("status")
    assert (status["hold"], status["budget_left"]) == ("paused", 3)
    assert status["lastUserMessageAt"] == "2027-03-08T09:30:00+00:00"
    assert hb.json("context")["messages"][0]["text"] == "Seen any good ones?"
    assert [(one["sub"], one["interest"]) for one in hb.json("interests")["interests"]] == [("films", -3)]
    assert [one["state"] for one in hb.json("questions")["questions"]] == ["open"]
    assert "¥44.00" in hb("run", now=march(9, "17:15"), code=0).out
    assert "Water the plants" in hb("run", now=march(12, "18:15"), code=0).out


def test_a_ledger_from_a_later_release_is_refused_and_left_alone(hb):
    hb("pause", code=0)
    with closing(sqlite3.connect(hb.home / "state.db")) as ledger:
        ledger.execute(f"PRAGMA user_version = {len(MIGRATIONS) + 1}")
    before = (hb.home / "state.db").read_bytes()
    assert "newer heartbeat" in hb("run", code=3).err
    assert (hb.home / "state.db").read_bytes() == before
