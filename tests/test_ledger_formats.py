"""tests/ledgers holds a ledger that each released format wrote. They are never rewritten."""

import shutil
import sqlite3
from contextlib import closing
from itertools import count

import pytest

from heartbeat.store.migrations import MIGRATIONS
from tests.support.command import PROJECT
from tests.support.content import NO_DICE, march
from tests.support.faults import DieAtStatement

RELEASED = [1, 2]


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


def lived_in(hb, webhook, name):
    """A home of release 1.0.0, which had closed the reminder "paypal" as blocked."""
    shutil.copytree(PROJECT / f"tests/ledgers/format-1-{name}", hb.home)
    hb.configure(NO_DICE + webhook.settings)


def test_a_beat_that_was_open_at_the_upgrade_is_sent(hb, webhook):
    lived_in(hb, webhook, "open-beat")
    assert hb.chain(["send", "record"], now=march(8, "21:46")).code == 0
    (text,) = webhook.texts()
    assert "The gas bill" in text
    assert "¥44.00" in text
    assert "I keep bees" in hb("memory", "list", code=0).out


def test_a_home_of_format_2_keeps_its_open_beat_its_wishes_and_its_events(hb, webhook):
    shutil.copytree(PROJECT / "tests/ledgers/format-2-open-beat", hb.home)
    hb.configure(NO_DICE + webhook.settings)
    assert hb.chain(["send", "record"], now=march(8, "17:16")).code == 0
    status = hb.json("status", now=march(8, "17:17"))
    assert (status["chat"]["pace"], status["chat"]["muted"]) == (0.5, ["football"])
    assert [one["title"] for one in status["reminders"]] == ["water the plants"]
    for day, time in ((9, "10:30"), (9, "12:15"), (9, "17:15"), (10, "10:15"), (10, "19:15")):
        hb("run", now=march(day, time))
    asked = [text for text in webhook.texts() if "The gas bill" not in text]
    assert asked == ["How did the job interview go?", "How did the chemistry exam go?"]
    assert sum("Sorry" in text for text in webhook.texts()) == 1


def test_a_send_that_was_cut_off_before_the_upgrade_is_logged_once_and_not_repeated(hb, webhook):
    lived_in(hb, webhook, "unfinished-send")
    for time in ("17:45", "18:15", "20:15"):
        hb("run", now=march(8, time))
    assert sum("The disk is full" in line for line in hb.log("sent_content")) == 1
    assert ["PayPal" in text for text in webhook.texts()] == [True, False]
    assert "The gas bill" in webhook.texts()[1]
    assert "Water the plants" in hb("run", now=march(9, "11:15"), code=0).out


def test_a_migration_that_is_killed_leaves_format_1_whole(hb, webhook):
    lived_in(hb, webhook, "unfinished-send")

    def contents():
        with closing(sqlite3.connect(hb.home / "state.db")) as ledger:
            return ledger.execute("PRAGMA user_version").fetchone()[0], list(ledger.iterdump())

    before = contents()
    for kills in count():
        hb("pause", "1m", prepare=DieAtStatement(1 + 9 * kills))
        if contents()[0] != 1:
            break
        assert contents() == before
    assert kills > 5
    assert hb("run", now=march(8, "17:45"), code=0)
