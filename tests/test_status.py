"""`status` and `why`: where things stand, and what each tick did."""

import pytest

from tests.support.listening import JSONL, NO_QUESTIONS, PLAIN, at, eager, speak, tell, verdict
from tests.support.server import Answer, completion

TABLE = '[timing]\npolicy = "table"\n'


def why(hb, *arguments, **how):
    ticks = hb("why", *arguments, "--json", code=0, **how).json["ticks"]
    return [(one["reason"] or one["outcome"], one["count"]) for one in ticks]


def test_status_says_what_it_means_that_the_user_was_never_heard(hb):
    assert "nothing counts as ignored" in hb("status", code=0).out
    tell(hb, PLAIN, "12:00")
    assert "nothing counts as ignored" not in hb("status", code=0).out


def test_status_gives_state_posture_budget_messages_and_the_pending_question(hb):
    hb.configure(eager())
    tell(hb, PLAIN, "12:00")
    question = speak(hb, "16:15")["text"]
    expected = {
        "state": "waiting",
        "posture": "daily",
        "budget_left": 4,
        "last_message_at": at("16:15"),
        "next_possible_at": at("18:15"),
        "pendingQuestion": question,
    }
    assert expected.items() <= hb.json("status").items()
    shown = hb("status", code=0).out
    assert [part for part in ("waiting", "daily", "4 of 5", "16:15", "18:15", question) if part not in shown] == []


@pytest.mark.parametrize(
    ("limits", "arguments", "hold", "time", "day"),
    [
        ("", ["heard", PLAIN], "idle", "19:15", 0),
        ("", ["pause", "3h"], "paused", "20:15", 0),
        ("", ["pause", "7h"], "paused", "09:00", 1),
        ("", ["heard", "good night"], "paused", "09:00", 1),
        ("", ["send", "Rain at five."], "cooldown", "19:15", 0),
        ("daily_cap = 1", ["send", "Rain at five."], "cap", "09:00", 1),
    ],
)
def test_the_next_possible_time_is_when_every_gate_is_open(hb, limits, arguments, hold, time, day):
    hb.configure(eager(limits=limits))
    hb(*arguments, code=0)
    found = hb.json("status")
    assert (found["hold"], found["next_possible_at"]) == (hold, at(time, day))
    assert verdict(hb, time, day) == "go"


def test_the_next_possible_time_waits_for_a_bucket_with_some_chance(hb):
    hb.configure(TABLE + '[modes.default]\ntime_buckets = { "20:00" = 0.5 }')
    assert hb.json("status")["next_possible_at"] == at("20:00")


@pytest.mark.parametrize(
    "settings",
    [
        "enabled = false",
        "[limits]\ndaily_cap = 0",
        TABLE + "coefficient = 0",
    ],
    ids=["off", "cap", "odds"],
)
def test_no_next_time_is_promised_when_the_settings_allow_none(hb, settings):
    hb.configure(settings)
    assert hb.json("status")["next_possible_at"] is None


def test_status_shows_the_off_switch_in_the_environment(hb):
    assert "switched off" in hb("status", env={"HEARTBEAT": "off"}, code=0).out


def test_a_line_from_another_script_uses_budget_and_shows_in_why(hb):
    hb.configure(
        "[2027-03-08 16:45] [default] [16:30] [culture] [films] Seen any?\n", "logs/heartbeat_sent_content_2027-03.log"
    )
    found = hb.json("status")
    assert (found["budget_left"], found["last_message_at"]) == (4, at("16:45"))
    assert "Seen any?" in hb("why", code=0).out


def test_a_refusing_channel_shows_in_both(hb, webhook):
    webhook.answer = Answer(status=403)
    hb.configure(eager(webhook.settings))
    hb("run", code=3)
    assert "403" in hb("status", code=0).out
    assert "403" in hb("why", code=0).out
    assert hb.json("status")["budget_left"] == 5


@pytest.mark.parametrize("command", ["status", "why"])
def test_looking_changes_nothing(hb, command):
    hb(command, code=0)
    assert not hb.home.exists()
    hb.configure(eager())
    speak(hb, "16:15")
    before = hb.files()
    hb(command, code=0)
    assert hb.files() == before


@pytest.mark.parametrize(
    "tick", [lambda hb, now: hb("run", now=now), lambda hb, now: hb.chain(now=now)], ids=["run", "chain"]
)
def test_why_tells_the_day_in_order_and_folds_runs_of_one_reason(hb, tick):
    hb.configure(eager(NO_QUESTIONS))
    for time in ("08:15", "08:45", "09:15", "09:45", "10:15", "10:45", "23:15"):
        tick(hb, at(time))
    hb.now = at("23:30")
    assert why(hb) == [("quiet", 2), ("sent", 1), ("cooldown", 3), ("quiet", 1)]
    quiet, sent, cooldown, _ = hb("why", code=0).out.splitlines()
    assert quiet.startswith("08:15-08:45") and "active hours" in quiet
    assert hb.log("sent_content")[0].rpartition("] ")[2] in sent
    assert "until 11:15" in cooldown


def test_why_puts_a_message_before_the_cooldown_that_it_caused_in_the_same_minute(hb):
    hb.configure(eager())
    speak(hb, "17:15:01")
    hb("run", now=at("17:15:30"), code=1)
    assert why(hb) == [("sent", 1), ("cooldown", 1)]


def test_why_gives_the_odds_of_a_lost_roll(hb):
    hb.configure(TABLE + '[modes.default]\ntime_buckets = { "09:00" = 0.01 }')
    hb("run", code=1)
    (line,) = hb("why", code=0).out.splitlines()
    assert line.startswith("17:15") and ("0.01" in line or "1%" in line)


def test_why_shows_failures(hb):
    hb.configure(JSONL)
    for time in ("16:45", "17:15"):
        hb("run", now=at(time), code=3)
    (line,) = hb("why", code=0).out.splitlines()
    assert "failed" in line and "chat.jsonl" in line


def test_why_shows_a_draft_that_the_screen_held(hb, model):
    model.answer = completion("Why are you ignoring me?")
    hb.configure(eager(model.settings))
    hb("run", code=1)
    assert "Why are you ignoring me?" in hb("why", code=0).out


def test_why_takes_the_day_in_the_configured_zone_across_months(hb):
    hb.configure('timezone = "Asia/Shanghai"')
    hb("run", now="2027-02-28T15:45Z", code=1)
    hb("run", now="2027-02-28T16:15Z", code=1)
    assert hb("why", "--day", "2027-02-28", code=0).out.startswith("23:45  ")
    assert hb("why", "--day", "yesterday", now="2027-03-02 12:00", code=0).out.startswith("00:15  ")


def test_why_points_to_cron_on_a_day_with_no_ticks(hb):
    assert "cron" in hb("why", code=0).out


def test_why_refuses_a_day_that_it_cannot_read(hb):
    assert "--day" in hb("why", "--day", "someday", code=2).err


def test_status_shows_that_a_failing_source_keeps_it_silent(hb):
    hb.configure(JSONL)
    hb("run", code=3)
    assert "chat.jsonl" in hb("status", code=0).out
