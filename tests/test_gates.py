"""Each gate at its boundaries, in every zone and on awkward days."""

import json

import pytest

from tests.support.command import ALWAYS

TABLE = '[timing]\npolicy = "table"\n'
ALL_DAY = 'active_hours = "00:00-24:00"\n'
WORDS = "the bus was on time"


def limits(hb, text="", zone="UTC"):
    hb.configure(f'timezone = "{zone}"\n{ALWAYS}{TABLE}[limits]\n{text}\n')


def held(hb, now, step="gate"):
    """The hold's reason and its end; (None, None) when it goes on."""
    ran = hb(step, "--json", now=now)
    assert ran.code == bool(ran.json["reason"]), ran
    return ran.json["reason"], ran.json.get("until")


def sent(hb, now):
    hb("record", "notes", now, "Hi.", now=now, code=0)


OPEN = (None, None)


def test_gates_are_checked_in_order(hb):
    limits(hb, 'active_hours = "09:00-17:00"\ndaily_cap = 1')
    sent(hb, hb.now)
    hb("heard", WORDS, code=0)
    hb("pause", code=0)
    assert hb.json("gate", env={"HEARTBEAT": "off"})["reason"] == "off"
    assert held(hb, hb.now)[0] == "paused"
    hb("resume", code=0)
    assert held(hb, hb.now)[0] == "quiet"
    for text, reason in [("daily_cap = 1", "idle"), ('daily_cap = 1\nidle = "0m"', "cap"), ('idle = "0m"', "cooldown")]:
        limits(hb, text)
        assert held(hb, hb.now)[0] == reason
    limits(hb, 'idle = "0m"\ncooldown = "0m"')
    assert held(hb, hb.now) == OPEN


@pytest.mark.parametrize(("name", "text"), [("heartbeat.toml", "enabled = false\n"), (".env", "HEARTBEAT=off\n")])
def test_off_stops_every_way_out(hb, name, text):
    hb.configure(text, name)
    for arguments in (["gate"], ["roll"], ["send", "Rain at five."]):
        assert hb(*arguments, "--force", code=1).out.startswith("HOLD off: ")


def test_pause_with_a_duration_ends_by_itself(hb):
    hb("pause", "3d", code=0)
    assert held(hb, "2027-03-11 17:14:59") == ("paused", "2027-03-11T17:15:00+00:00")
    assert held(hb, "2027-03-11 17:15") == OPEN


def test_pause_without_a_duration_outlasts_the_users_words_until_resume(hb):
    limits(hb)
    hb("pause", code=0)
    hb("heard", WORDS, now="2028-03-08 12:00", code=0)
    hb.now = "2028-03-08 17:00"
    assert held(hb, hb.now) == ("paused", None)
    hb("resume", code=0)
    assert held(hb, hb.now) == OPEN
    hb("resume", code=0)


@pytest.mark.parametrize("duration", ["soon", "5", "99999999999d"])
def test_pause_with_a_bad_duration_pauses_nothing(hb, duration):
    assert duration in hb("pause", duration, code=2).err
    hb("gate", code=0)


WEEK = '{ mon-fri = "18:00-22:00", fri = "20:00-02:00", sat = ["10:00-12:00", "15:00-16:00"] }'


@pytest.mark.parametrize(
    ("hours", "now", "opens"),
    [
        (None, "03-08 08:59:59", "03-08T09:00"),
        (None, "03-08 09:00", None),
        (None, "03-08 22:59:59", None),
        (None, "03-31 23:00", "04-01T09:00"),
        ('"09:00-24:00"', "03-08 23:59:59", None),
        ('"09:00-24:00"', "03-09 00:00", "03-09T09:00"),
        ('"22:00-02:00"', "03-08 21:59", "03-08T22:00"),
        ('"22:00-02:00"', "03-08 00:00", None),
        ('"22:00-02:00"', "03-09 01:59", None),
        ('"22:00-02:00"', "03-09 02:00", "03-09T22:00"),
        ('["18:00-20:00", "09:00-12:00"]', "03-08 08:00", "03-08T09:00"),
        ('["18:00-20:00", "09:00-12:00"]', "03-08 12:00", "03-08T18:00"),
        (WEEK, "03-08 18:00", None),
        (WEEK, "03-12 01:00", "03-12T20:00"),
        (WEEK, "03-13 01:59", None),  # Friday's hours reach into Saturday
        (WEEK, "03-13 12:00", "03-13T15:00"),
        (WEEK, "03-13 16:00", "03-15T18:00"),
        ('{ "周日" = "22:00-01:00" }', "03-08 00:30", None),
        ('{ mon = "09:00-10:00" }', "03-08 10:00", "03-15T09:00"),
    ],
)
def test_active_hours(hb, hours, now, opens):
    limits(hb, f"active_hours = {hours}" if hours else "")
    assert held(hb, f"2027-{now}") == (("quiet", f"2027-{opens}:00+00:00") if opens else OPEN)


@pytest.mark.parametrize("hours", ["09:00-25:00", "09:00-24:30", "09:00", "09:00-09:00", "daytime"])
def test_bad_window_is_refused_loudly_and_nothing_is_sent(hb, webhook, hours):
    hb.configure(f'{ALWAYS}{webhook.settings}[limits]\nactive_hours = "{hours}"\n')
    assert "limits.active_hours" in hb("run", code=2).err
    assert webhook.requests == []


def test_idle_counts_from_the_users_latest_words(hb):
    limits(hb)
    hb("heard", WORDS, "--at", "2027-03-08 17:00", code=0)
    hb("heard", "so was the train", "--at", "2027-03-08 12:00", code=0)
    assert held(hb, "2027-03-08 18:59:59", "roll") == ("idle", "2027-03-08T19:00:00+00:00")
    assert held(hb, "2027-03-08 19:00") == OPEN


def test_small_talk_stops_after_thirty_days_without_a_word(hb):
    limits(hb)
    hb("heard", WORDS, code=0)
    assert held(hb, "2027-04-07 17:14") == OPEN
    assert held(hb, "2027-04-07 17:15")[0] == "absent"


def test_default_cap_is_five(hb):
    limits(hb, 'cooldown = "0m"')
    for hour in range(10, 14):
        sent(hb, f"2027-03-08 {hour}:00")
    assert held(hb, hb.now) == OPEN
    sent(hb, hb.now)
    assert held(hb, hb.now)[0] == "cap"


@pytest.mark.parametrize(
    ("zone", "day", "midnight"),
    [
        ("Asia/Shanghai", "2027-03-31", "2027-04-01T00:00:00+08:00"),
        ("Asia/Kathmandu", "2027-12-31", "2028-01-01T00:00:00+05:45"),
        ("UTC", "2028-02-28", "2028-02-29T00:00:00+00:00"),
        ("America/New_York", "2027-03-14", "2027-03-15T00:00:00-04:00"),
        ("America/New_York", "2027-11-07", "2027-11-08T00:00:00-05:00"),
        ("America/Havana", "2027-03-13", "2027-03-14T01:00:00-04:00"),  # the clocks skip midnight
    ],
)
def test_cap_lasts_for_the_local_day(hb, zone, day, midnight):
    limits(hb, ALL_DAY + "daily_cap = 1", zone)
    sent(hb, f"{day} 00:00")
    assert held(hb, f"{day} 23:59:59") == ("cap", midnight)
    assert held(hb, midnight) == OPEN


def test_cooldown_counts_whole_minutes_from_when_the_beat_began(hb):
    limits(hb)
    hb("roll", now="2027-03-08 17:15:40", code=0)
    hb("record", "a", "b", "Hi.", now="2027-03-08 17:19", code=0)
    assert held(hb, "2027-03-08 19:14:59") == ("cooldown", "2027-03-08T19:15:00+00:00")
    assert held(hb, "2027-03-08 19:15:01") == OPEN


@pytest.mark.parametrize(("posture", "ends"), [("daily", "01:45"), ("attentive", "01:15"), ("hushed", "03:45")])
def test_cooldown_follows_the_posture_across_a_years_end(hb, posture, ends):
    limits(hb, f'{ALL_DAY}posture = "{posture}"')
    sent(hb, "2027-12-31 23:45")
    assert held(hb, "2028-01-01 00:15") == ("cooldown", f"2028-01-01T{ends}:00+00:00")


def test_configured_zone_rules_and_not_the_hosts(hb):
    limits(hb, zone="Asia/Shanghai")
    hb.variables["TZ"] = "America/Los_Angeles"
    assert held(hb, "2027-03-08T19:50:00Z") == ("quiet", "2027-03-09T09:00:00+08:00")
    hb("run", now="2027-03-09T09:45:00Z", code=0)
    assert hb.log("sent_content")[0].startswith("[2027-03-09 17:45] [default] [17:30] ")


def test_hosts_zone_is_the_default(hb):
    hb.variables["TZ"] = "Asia/Tokyo"
    assert held(hb, "2027-03-08T15:00:00Z") == ("quiet", "2027-03-09T09:00:00+09:00")


@pytest.mark.parametrize(
    ("start", "later", "ends"),
    [
        ("2027-03-14 01:30", "2027-03-14 03:45", "2027-03-14T04:30:00-04:00"),
        ("2027-11-07 00:30", "2027-11-07T01:15-05:00", "2027-11-07T01:30:00-05:00"),
    ],
)
@pytest.mark.parametrize(
    ("reason", "command"),
    [("cooldown", ["record", "a", "b", "Hi."]), ("idle", ["heard", WORDS]), ("paused", ["pause", "2h"])],
)
def test_two_hours_are_two_hours_when_the_clocks_change(hb, start, later, ends, reason, command):
    limits(hb, ALL_DAY + 'posture = "daily"', "America/New_York")
    hb(*command, now=start, code=0)
    assert held(hb, later) == (reason, ends)


@pytest.mark.parametrize(
    ("hours", "now", "opens"),
    [
        ("09:00-23:00", "2027-03-13 23:30", "2027-03-14T09:00:00-04:00"),
        ("09:00-23:00", "2027-11-06 23:30", "2027-11-07T09:00:00-05:00"),
        ("02:30-05:00", "2027-03-14 01:00", "2027-03-14T03:00:00-04:00"),
        ("01:00-01:30", "2027-11-07T01:45-04:00", "2027-11-07T01:00:00-05:00"),
    ],
)
def test_quiet_says_when_it_ends_across_a_clock_change(hb, hours, now, opens):
    limits(hb, f'active_hours = "{hours}"', "America/New_York")
    assert held(hb, now) == ("quiet", opens)
    assert held(hb, opens) == OPEN


def test_make_up_runs_after_the_clocks_go_forward_add_nothing(hb):
    limits(hb, ALL_DAY + 'cooldown = "0m"', "America/New_York")
    reasons = [held(hb, f"2027-03-14 {time}", "run")[0] for time in ("03:00:01", "03:00:11", "03:15")]
    assert reasons == [None, "already_rolled", "already_rolled"]


def test_repeated_hour_does_not_repeat_the_message(hb):
    limits(hb, ALL_DAY, "America/New_York")
    first = hb.json("run", now="2027-11-07T01:15-04:00", code=0)
    assert held(hb, "2027-11-07T01:15-05:00", "run")[0] == "cooldown"
    hb("dedup", first["major"], first["sub"], now="2027-11-07 23:30", code=1)


def test_quiet_is_checked_again_at_the_moment_of_sending(hb):
    limits(hb)
    assert hb.chain(("roll", "topic", "compose"), now="2027-03-08 22:58").code == 0
    assert held(hb, "2027-03-08 23:00", "send")[0] == "quiet"
    assert hb.log("sent_content") == []


@pytest.mark.parametrize(("wakes", "messages"), [("01:22", 0), ("10:22", 1)])
def test_burst_of_overdue_ticks_gives_one_message_at_most(hb, wakes, messages):
    limits(hb)
    hb("run", code=0)
    burst = [hb.start("run", now=f"2027-03-21 {wakes}") for _ in range(6)]
    assert sorted(running.wait().code for running in burst) == [0] * messages + [1] * (6 - messages)
    assert held(hb, f"2027-03-21 {wakes[:2]}:45", "run")[0] == ("cooldown" if messages else "quiet")
    assert len(hb.log("sent_content")) == len(hb.log("probability")) == 1 + messages


@pytest.mark.parametrize("command", [["run"], ["roll"], ["heard", WORDS], ["pause", "1h"]], ids=lambda words: words[0])
@pytest.mark.parametrize("wrong", ["2027-03-10 17:15", "2037-03-08 17:15"])
def test_clock_that_was_far_ahead_does_not_silence_it(hb, command, wrong):
    limits(hb)
    hb(*command, now=wrong, code=0)
    hb("run", code=0)
    assert json.loads(hb.log("probability")[0 if wrong > "2030" else -1])["message_sent"] is True


def test_clock_set_back_a_little_sends_no_second_message(hb):
    limits(hb)
    hb("run", code=0)
    assert held(hb, "2027-03-08 12:15", "run") == ("cooldown", "2027-03-08T19:15:00+00:00")
