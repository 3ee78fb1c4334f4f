"""A damaged ledger or a full disk is exit 3, sends nothing and destroys nothing."""

import resource
import sqlite3
from contextlib import closing
from functools import partial

import pytest

from tests.support.command import ALWAYS

LATER = "2027-03-08 20:15"


def room_for(size):
    """No file may be written past this size, which is how a full disk looks to one process."""
    return partial(resource.setrlimit, resource.RLIMIT_FSIZE, (size, size))


def overwritten(ledger):
    ledger.write_bytes(b"not a database " * 500)


def emptied(ledger):
    ledger.write_bytes(b"")


def cut_short(ledger):
    ledger.write_bytes(ledger.read_bytes()[:6000])


def zeroed_after_its_first_page(ledger):
    ledger.write_bytes(ledger.read_bytes()[:4096].ljust(ledger.stat().st_size, b"\0"))


def from_a_newer_version(ledger):
    with closing(sqlite3.connect(ledger)) as connection:
        connection.execute("PRAGMA user_version = 999")


@pytest.fixture(autouse=True)
def one_message_sent(hb, webhook):
    hb.configure(ALWAYS + webhook.settings)
    hb("run", code=0)


@pytest.mark.parametrize("damage", [overwritten, emptied, cut_short, zeroed_after_its_first_page, from_a_newer_version])
def test_damaged_ledger_is_left_as_it_is(hb, webhook, damage):
    damage(hb.home / "state.db")
    before = hb.files()
    for arguments in (["run"], ["send", "Rain at five.", "--force"], ["run", "--dry-run"]):
        ran = hb(*arguments, now=LATER, code=3)
        assert "state.db" in ran.err and "Traceback" not in ran.err
    assert " failed ledger " in hb.log("events")[-1]
    assert [name for name, data in hb.files().items() if data != before[name]] == ["logs/heartbeat_events_2027-03.log"]
    assert len(webhook.texts()) == 1


def test_logs_still_guard_the_cooldown_when_the_ledger_is_moved_away(hb):
    (hb.home / "state.db").unlink()
    assert hb.json("run", now="2027-03-08 17:45", code=1)["reason"] == "cooldown"


@pytest.mark.parametrize("size", [600, 20_000])
def test_full_disk_sends_nothing_and_the_next_tick_works(hb, webhook, size):
    before = hb.log("sent_content")
    assert str(hb.home) in hb("run", now=LATER, prepare=room_for(size), code=3).err
    assert len(webhook.texts()) == 1 and hb.log("sent_content") == before
    hb("run", now="2027-03-08 20:45", code=0)
    assert len(webhook.texts()) == len(hb.log("sent_content")) == 2


def test_full_disk_at_the_claim_sends_nothing(hb, webhook):
    assert hb.chain(("roll", "topic", "compose"), now=LATER).code == 0
    hb("send", now=LATER, prepare=room_for(600), code=3)
    assert len(webhook.texts()) == len(hb.log("sent_content")) == 1


def test_full_disk_is_exit_3_even_when_the_complaint_cannot_be_written(hb, webhook):
    hb("run", now=LATER, prepare=room_for(0), code=3)
    assert len(webhook.texts()) == 1


def test_full_disk_on_the_first_tick_leaves_no_half_made_ledger(hb):
    (hb.home / "state.db").unlink()
    hb("run", now=LATER, prepare=room_for(600), code=3)
    assert {path.name for path in hb.home.iterdir()} == {"heartbeat.toml", "logs"}
    hb("run", now=LATER, code=0)


def test_full_disk_leaves_the_settings_whole(hb):
    hb.configure("# a long comment\n" * 100)
    before = hb.files()
    hb("config", "set", "limits.daily_cap", 3, prepare=room_for(600), code=3)
    assert hb.files() == before


def test_nothing_is_sent_when_the_sent_log_cannot_be_opened(hb, webhook):
    (hb.home / "logs/heartbeat_sent_content_2027-04.log").mkdir()
    assert "heartbeat_sent_content_2027-04.log" in hb("run", now="2027-04-02 17:15", code=3).err
    assert len(webhook.texts()) == 1
