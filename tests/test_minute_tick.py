"""A tick a minute. Whole days run in this process, through the function that the entry point calls."""

import os
from collections import Counter

import pytest

from heartbeat.cli.output import run_bare
from tests.support.chat import SILENT
from tests.support.listening import JSONL, at

EACH_MINUTE = {"HEARTBEAT_TICK": "1m"}
MINUTES = [f"{hour:02}:{minute:02}" for hour in range(24) for minute in range(60)]


@pytest.fixture
def tick(hb, monkeypatch):
    def run(time, day=0, variables=EACH_MINUTE, command="run"):
        monkeypatch.setattr(os, "environ", hb.environment(at(time, day)) | variables)
        return run_bare([command])

    return run


def test_a_day_has_one_roll_a_half_hour_at_minutes_that_vary_and_few_event_lines(hb, tick, webhook):
    hb.configure(
        webhook.settings + '[timing]\ncoefficient = 0.001\n[concerns]\ncommands = [["sh", "-c", "echo >> ran"]]'
    )
    for time in MINUTES:
        tick(time)
    rolls = [line[26:31] for line in hb.log("probability")]
    assert Counter(f"{time[:2]}:{int(time[3:]) // 30}" for time in rolls).most_common(1)[0][1] == 1
    assert len(rolls) == 28 and len({int(time[3:]) % 30 for time in rolls}) > 10
    assert len(hb.log("events")) <= 200
    assert len((hb.home / "ran").read_text()) == 24 * 12


def test_it_brings_as_much_small_talk_as_a_tick_each_half_hour(hb, tick, webhook):
    hb.configure(f'{webhook.settings}[limits]\ndaily_cap = 20\n[modes.default]\ntime_buckets = {{ "00:00" = 1 }}')
    waking = MINUTES[9 * 60 : 23 * 60]
    half_hourly = sum(tick(time, 0, {}) == 0 for time in waking[15::30])
    assert sum(tick(time, 1) == 0 for time in waking) == half_hourly == 7


def test_until_the_roll_gate_holds_unless_something_needs_no_dice(hb, tick):
    codes = [tick(time, command="gate") for time in MINUTES[12 * 60 :][:30]]
    assert codes == sorted(codes, reverse=True) and codes[0] == 1 and codes[-1] == 0
    hb("concern", "add", "alert", "The disk is full", now=at("12:00"), code=0)
    assert hb.json("gate", now=at("12:00"), env=EACH_MINUTE)["pending"] == "concern"


@pytest.mark.parametrize(("settings", "code"), [(JSONL + SILENT, 3), ("[limits]\nidle = 'soon'", 2)])
def test_a_lasting_failure_is_mailed_once_in_six_hours(hb, tick, capsys, settings, code):
    hb.configure(settings)
    (hb.home / "chat.jsonl").write_text("not a transcript\n")
    assert {tick(time) for time in MINUTES[::7]} == {code}
    assert capsys.readouterr().err.count("heartbeat: ") == 4
    assert len(hb.log("events")) <= 200
