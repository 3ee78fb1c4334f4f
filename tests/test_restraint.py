"""Holding back: the five states, modes, postures, and requests for quiet."""

import json

import pytest

from tests.support.listening import (
    ALL_DAY,
    JSONL,
    LOW,
    NO_QUESTIONS,
    PLAIN,
    RISK,
    UPBEAT,
    append,
    at,
    eager,
    last_heard,
    row,
    speak,
    tell,
    verdict,
)
from tests.support.server import completion


@pytest.fixture(autouse=True)
def _eager(hb):
    hb.configure(eager(NO_QUESTIONS))


def posture(hb, time, day=0):
    return hb.json("status", now=at(time, day))["posture"]


def last_roll(hb):
    return json.loads(hb.log("probability")[-1])


def test_probe_follows_a_conversation_through_its_five_states(hb):
    def state(time):
        return hb.json("probe", now=at(time))["state"]

    assert state("09:00") == "idle"
    hb("roll", now=at("09:15"), code=0)
    assert state("09:15") == "proactive"
    hb.chain(["topic", "compose", "send", "record"], now=at("09:15"))
    assert state("09:20") == "waiting"
    tell(hb, PLAIN, "09:30")
    assert (state("09:35"), state("12:00")) == ("responding", "idle")
    tell(hb, RISK, "13:00")
    assert state("13:05") == "risk"


def test_probe_gives_the_age_of_the_last_words_and_todays_count(hb):
    speak(hb, "17:15", -1)
    speak(hb, "09:15")
    hb("heard", PLAIN, "--at", "2027-03-08 16:30", code=0)
    expected = {
        "lastUserMessageAt": at("16:30"),
        "lastUserMessageAgeMinutes": 45,
        "proactiveCountToday": 1,
        "pendingQuestion": None,
        "unansweredQuestions": [],
    }
    assert expected.items() <= hb.json("probe").items()


@pytest.mark.parametrize(
    ("words", "signal"), [(PLAIN, "none"), (LOW, "low"), (UPBEAT, "upbeat"), ("别烦我", "leave_alone"), (RISK, "risk")]
)
def test_heard_names_the_signal_and_logs_none_of_the_words(hb, words, signal):
    found = hb.json("heard", "-", stdin=words)
    assert found["signal"] == signal and 0 <= found["intensity"] <= 1
    assert words not in "".join(hb.log("events"))


@pytest.mark.parametrize(
    "arguments", [[], [" "], ["hello", "--event", "closed"], ["--event", "sneezed"], ["hello", "--at", "soonish"]]
)
def test_heard_refuses_wrong_usage(hb, arguments):
    assert hb("heard", *arguments, code=2).err
    assert last_heard(hb) is None


@pytest.mark.parametrize("event", ["dismissed", "closed", "draft-deleted"])
def test_an_app_event_holds_small_talk_briefly_but_is_not_the_user_speaking(hb, event):
    hb("heard", "--event", event, now=at("12:00"), code=0)
    assert (verdict(hb, "12:15"), verdict(hb, "14:15")) == ("idle", "go")
    assert last_heard(hb) is None


def test_the_idle_gate_opens_two_hours_after_the_users_words(hb):
    tell(hb, PLAIN, "12:00")
    assert hb.json("gate", now=at("13:59"))["until"] == at("14:00")
    assert verdict(hb, "14:00") == "go"


@pytest.mark.parametrize(("words", "mode"), [(UPBEAT, "warm"), (LOW, "calm"), ("whatever", "calm"), (PLAIN, "default")])
def test_the_mode_follows_the_users_words_for_a_day(hb, words, mode):
    tell(hb, words, "12:00")
    assert [hb.json("roll", now=at(time, 1))["mode"] for time in ("11:45", "12:15")] == [mode, "default"]


def test_a_given_mode_beats_the_inferred_one(hb):
    tell(hb, LOW, "12:00")
    assert hb.json("roll", "warm")["mode"] == "warm"


def test_low_words_make_it_attentive_for_a_day(hb):
    tell(hb, LOW, "12:00")
    assert (posture(hb, "11:59", 1), posture(hb, "12:01", 1)) == ("attentive", "daily")


@pytest.mark.parametrize(
    ("hour", "count", "expected"),
    [("23", 10, "attentive"), ("05", 10, "attentive"), ("22", 10, "daily"), ("06", 10, "daily"), ("23", 1, "daily")],
)
def test_writing_a_lot_late_at_night_makes_it_attentive(hb, hour, count, expected):
    hb.configure(eager(JSONL))
    append(hb.home / "chat.jsonl", *(row(time=f"{hour}:{minute:02}") for minute in range(count)))
    assert hb.json("gate", now=at("23:59"))["reason"] == "quiet"
    assert posture(hb, "23:59") == expected


def test_two_ignored_messages_hush_it_until_the_user_writes(hb):
    tell(hb, PLAIN, "07:00")
    speak(hb, "09:15")
    speak(hb, "11:45")
    assert posture(hb, "12:00") != "hushed"
    assert posture(hb, "14:00") == "hushed"
    tell(hb, PLAIN, "20:00")
    assert posture(hb, "20:01") != "hushed"


def test_nothing_counts_as_ignored_until_the_user_has_been_heard(hb):
    for time in ("09:15", "11:15", "13:15"):
        speak(hb, time)
    assert posture(hb, "20:00") == "daily"


@pytest.mark.parametrize(
    ("pinned", "cooldown_ends", "temperature", "probability"),
    [("daily", "14:15", 0.65, 1), ("attentive", "13:45", 0.6, 1), ("hushed", "16:15", 0.75, 0.5)],
)
def test_the_posture_sets_cooldown_temperature_and_probability(
    hb, model, pinned, cooldown_ends, temperature, probability
):
    hb.configure(eager(model.settings, limits=f'posture = "{pinned}"'))
    hb("run", "--force", now=at("12:15"), code=0)
    assert model.requests[0].json["temperature"] == temperature
    assert hb.json("gate", now=at("12:45"))["until"] == at(cooldown_ends)
    hb("roll", now=at("20:15"))
    assert last_roll(hb)["probability"] == probability


@pytest.mark.parametrize(("pinned", "style"), [("daily", "ask"), ("hushed", "share")])
def test_the_roulette_asks_nothing_while_hushed(hb, pinned, style):
    hb.configure(eager("[style]\nask = 1000\nshare = 1", limits=f'posture = "{pinned}"'))
    assert hb.json("run", "--force")["style"] == style


@pytest.mark.parametrize(("pinned", "threshold"), [("daily", 0.72), ("attentive", 0.55), ("hushed", 0.85)])
def test_the_score_policy_speaks_when_the_sum_passes_the_postures_threshold(hb, pinned, threshold):
    hb.configure(eager(limits=f'posture = "{pinned}"', policy="score"))
    tell(hb, PLAIN, "09:00")
    spoke = []
    for now in (at("11:15"), at("17:15", 2)):
        spoke.append(hb("roll", now=now).code == 0)
        line = last_roll(hb)
        total = 0.3 * line["trust"] + 0.4 * line["need"] + 0.2 * line["openness"] - 0.6 * line["cost"]
        assert (line["score"], line["threshold"]) == (pytest.approx(total, abs=0.001), threshold)
    assert spoke == [False, pinned != "hushed"]


@pytest.mark.parametrize("words", ["leave me alone", "别烦我", "別煩我"])
def test_leave_me_alone_lasts_a_day_even_if_the_user_writes(hb, words):
    tell(hb, words, "12:00")
    tell(hb, PLAIN, "15:00")
    assert (verdict(hb, "11:59", 1), verdict(hb, "12:01", 1)) == ("paused", "go")


def test_leave_me_alone_lasts_until_the_user_writes_and_hushes_for_a_week(hb):
    tell(hb, "leave me alone", "12:00")
    assert verdict(hb, "12:00", 3) == "paused"
    tell(hb, PLAIN, "13:00", 3)
    assert verdict(hb, "17:15", 3) == "go"
    assert (posture(hb, "11:59", 7), posture(hb, "12:01", 7)) == ("hushed", "daily")


@pytest.mark.parametrize(
    ("words", "time", "day"), [("leave me alone for 3 hours", "15:00", 0), ("三天内别找我", "12:00", 3)]
)
def test_leave_me_alone_lasts_the_time_it_names(hb, words, time, day):
    tell(hb, words, "12:00")
    assert hb.json("gate", now=at("14:30"))["until"] == at(time, day)
    assert verdict(hb, time, day) == "go"


@pytest.mark.parametrize("later", [PLAIN, "leave me alone"])
def test_leave_me_alone_for_good_lasts_until_resume(hb, later):
    tell(hb, "never message me again", "12:00")
    tell(hb, later, "12:00", 1)
    tell(hb, PLAIN, "12:00", 20)
    assert hb.json("run", "--force", now=at("17:15", 20))["reason"] == "paused"
    hb("resume", now=at("17:15", 20), code=0)
    assert verdict(hb, "17:15", 20) == "go"


@pytest.mark.parametrize("words", ["just kidding", "可以找我了"])
def test_taking_it_back_ends_the_pause_and_the_hush(hb, words):
    tell(hb, "leave me alone", "12:00")
    tell(hb, words, "12:05")
    assert (verdict(hb, "14:15"), posture(hb, "14:15")) == ("go", "daily")


def test_words_do_not_end_a_pause_that_was_set_by_command(hb):
    hb("pause", now=at("11:00"), code=0)
    tell(hb, "just kidding", "12:00")
    assert verdict(hb, "17:15") == "paused"


@pytest.mark.parametrize("words", ["别烦我哈哈哈", "leave me alone 😂"])
def test_playful_use_is_no_signal(hb, words):
    tell(hb, words, "12:00")
    assert verdict(hb, "17:15") == "go"


@pytest.mark.parametrize(("words", "time", "day"), [("good night", "19:00", 0), ("晚安", "01:00", 1)])
def test_good_night_holds_until_the_next_active_hours(hb, words, time, day):
    tell(hb, words, time, day)
    held = hb.json("gate", now=at("08:00", 1))
    assert (held["reason"], held["until"]) == ("paused", at("09:00", 1))
    assert (verdict(hb, "09:00", 1), posture(hb, "09:00", 1)) == ("go", "daily")


def test_good_night_keeps_the_night_quiet_even_when_every_hour_is_active(hb):
    hb.configure(eager(limits=ALL_DAY))
    tell(hb, "good night", "22:00")
    assert (verdict(hb, "02:00", 1), verdict(hb, "09:00", 1)) == ("paused", "go")


@pytest.mark.parametrize(("pause", "sent"), [(["heard", "leave me alone"], 1), (["pause"], 0)])
def test_a_reminder_passes_only_a_pause_that_was_inferred(hb, pause, sent):
    hb(*pause, code=0)
    hb("concern", "add", "due", "Dentist", "--due", "2027-03-08 17:15", code=0)
    hb("run")
    assert len(hb.log("sent_content")) == sent


def test_a_sensitive_topic_is_raised_twice_a_week_at_most(hb):
    hb.configure(eager("[topics.health]\nsubs = { sleep = { sensitive = true } }"))
    assert [verdict(hb, "17:15", day, "run") for day in (0, 1, 2, 6, 8)] == ["go", "go", "no_topic", "no_topic", "go"]


def test_after_thirty_days_without_a_word_only_concerns_go_out(hb):
    tell(hb, PLAIN, "12:00")
    assert (verdict(hb, "11:45", 30), verdict(hb, "12:15", 30)) == ("go", "absent")
    hb("concern", "add", "completed", "The backup finished", now=at("13:00", 30), code=0)
    assert speak(hb, "13:15", 30)["major"] == "concern"
    tell(hb, PLAIN, "12:00", 31)
    assert verdict(hb, "17:15", 31) == "go"


@pytest.mark.parametrize("tick", [lambda hb: hb("run"), lambda hb: hb.chain()], ids=["run", "chain"])
def test_a_user_who_writes_while_the_model_composes_gets_no_message(hb, model, webhook, tick):
    def compose(_):
        append(hb.home / "chat.jsonl", row(time="17:15"))
        return completion("A slow walk might be nice this week.")

    model.answer = compose
    hb.configure(eager(JSONL, model.settings, webhook.settings))
    (hb.home / "chat.jsonl").touch()
    ran = tick(hb)
    assert ran.code == 1 and ran.out.startswith("HOLD idle")
    assert (len(model.requests), webhook.texts(), hb.log("sent_content")) == (1, [], [])


@pytest.mark.parametrize(
    ("words", "until"),
    [
        ("Never message me again, I have had 3 days of this", None),
        ("以后永远别再给我发消息了，明天我就卸载", None),
        ("leave me alone for a week, I have an exam tomorrow", at("12:00", 7)),
        ("leave me alone for 180 minutes", at("15:00")),
        ("leave me alone for 2 years", at("12:00", 731)),
        ("I'm in meetings until 5, don't ping me", at("17:00")),
        ("六点前都在开会，勿扰。", at("18:00")),
    ],
)
def test_only_the_time_of_the_request_ends_the_quiet(hb, words, until):
    tell(hb, words, "12:00")
    hold = hb.json("gate", now=at("14:30"))
    assert (hold["reason"], hold.get("until")) == ("paused", until)


def test_a_time_that_is_the_reason_does_not_shorten_the_quiet(hb):
    tell(hb, "别烦我，我已经加班3个小时了", "12:00")
    assert verdict(hb, "20:00") == "paused"
