"""Reading settings: validation, .env, files as people save them, `config show`, and typed durations and times."""

import tomllib
from datetime import UTC, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from heartbeat.core.parsing import parse_clock, parse_duration, parse_time
from tests.support.command import ALWAYS

# A setting, the key that its complaint names, and a piece of the fix.
PROBLEMS = [
    ('langauge = "zh"', "langauge", '"language"'),
    ('language = "fr"', "language", "zh"),
    ('timezone = "Beijing"', "timezone", "Asia/Shanghai"),
    ('enabled = "maybe"', "enabled", "true or false"),
    ("limits.daly_cap = 3", "limits.daly_cap", '"daily_cap"'),
    ("limits.daily_cap = 2.5", "limits.daily_cap", "whole number"),
    ("limits.model_calls_per_day = true", "limits.model_calls_per_day", "whole number"),
    ("limits.idle = 2", "limits.idle", '"2h"'),
    ('limits.cooldown = "-1h"', "limits.cooldown", '"2h"'),
    ('limits.timeout = "0m"', "limits.timeout", "longer than zero"),
    ('limits.active_hours = { someday = "09:00-10:00" }', "limits.active_hours.someday", '"mon"'),
    ('timing.policy = "tabel"', "timing.policy", '"table"'),
    ("timing.coefficient = nan", "timing.coefficient", "0 or more"),
    ('modes.calm.time_buckets = { "09:00" = 1.5 }', "modes.calm.time_buckets.09:00", "0 to 1"),
    ('modes.warm.time_buckets = { "9:60" = 0.5 }', "modes.warm.time_buckets.9:60", '"22:30"'),
    ('modes.default.time_buckets = { "9:00" = 0.5, "09:00" = 1 }', "modes.default.time_buckets", "keep one"),
    ('modes.sleepy.tone = "slow"', "modes.sleepy.time_buckets", "add it"),
    ("style = { ask = 0, share = 0 }", "style", "weight"),
    ('topics."游戏".weight = -1', "topics.游戏.weight", "0 or more"),
    ("topics.a.subs = { b = -5 }", "topics.a.subs.b", "0 or more"),
    ("topics.c.subs.d = { wieght = 5 }", "topics.c.subs.d.wieght", '"weight"'),
    ('models.default.name = "small"', "models.default", "base_url"),
    ('models.other.command = "llm -m small"', "models.other.command", "list of arguments"),
    ('channel.type = "webhook"', "channel.url", "add it"),
    ('sources = [{ type = "jsonl" }]', "sources[1].path", "add it"),
    ("logs = 5", "logs", "table"),
]


def complaints(hb):
    ran = hb("run", "--force", code=2)
    assert ran.out == "" and str(hb.home / "heartbeat.toml") in ran.err
    return dict(line.strip().split(": ", 1) for line in ran.err.splitlines()[1:])


def shown(hb, **how):
    return tomllib.loads(hb("config", "show", code=0, **how).out)


def test_every_problem_is_reported_at_once_with_its_key_and_fix(hb):
    hb.configure("\n".join(line for line, _, _ in PROBLEMS))
    found = complaints(hb)
    assert set(found) == {key for _, key, _ in PROBLEMS}
    assert [(key, found[key]) for _, key, fix in PROBLEMS if fix not in found[key]] == []
    assert list(hb.files()) == ["heartbeat.toml"]


def test_unknown_model_name_is_reported(hb):
    hb.configure('topics.a.subs.b.model = "large"\n')
    assert "[models.large]" in complaints(hb)["topics.a.subs.b.model"]


def test_unknown_model_name_is_reported_along_with_other_problems(hb):
    hb.configure('limits.daily_cap = -1\ntopics.a.subs.b.model = "large"\n')
    assert set(complaints(hb)) == {"limits.daily_cap", "topics.a.subs.b.model"}


def test_bad_settings_as_json_are_one_object(hb):
    hb.configure("limits.daily_cap = -1\n")
    failed = hb.json("gate", code=2)
    assert failed["outcome"] == "failed" and "limits.daily_cap" in failed["detail"]


@pytest.mark.parametrize(
    ("data", "fix"),
    [
        (b"enabled = true\nlanguage = zh\n", "line 2"),
        ("language = “zh”\n".encode(), "ASCII"),
        ("# 设置\n".encode("gbk"), "UTF-8"),
        ("enabled = true\n".encode("utf-16"), "UTF-8"),
        (b"a = " + b"[" * 5000, "nested"),
    ],
    ids=["unquoted", "curly quotes", "GBK", "UTF-16", "deep"],
)
def test_unreadable_file_is_exit_2_with_a_fix(hb, data, fix):
    hb.configure("").write_bytes(data)
    complaint = hb("gate", code=2).err
    assert "heartbeat.toml" in complaint and fix in complaint


@pytest.mark.parametrize(
    "text",
    [
        '\ufeff[limits]\r\nactive_hours = "18:00-23:00"\r\n',
        '[limits]\nactive_hours = "１８：００～２３：００"',
        '[Limits]\n\tActive_Hours = " 6pm - 11pm "  # evenings\n',
    ],
)
def test_files_as_people_save_them(hb, text):
    hb.configure(text)
    assert hb.json("gate", code=1)["until"] == "2027-03-08T18:00:00+00:00"


@pytest.mark.parametrize(
    ("dotenv", "environment", "key"),
    [
        ("# keys\n\nMODEL_KEY=abc=def#1\n", {}, "abc=def#1"),
        ('\ufeffexport MODEL_KEY = "plum #7"\r\n', {}, "plum #7"),
        ("MODEL_KEY='$plum'  # the small model", {}, "$plum"),
        ("MODEL_KEY=from-file\n", {"MODEL_KEY": "from-environment"}, "from-environment"),
    ],
)
def test_variable_is_read_from_the_environment_and_then_dotenv(hb, model, dotenv, environment, key):
    hb.configure(dotenv, ".env")
    hb.configure(ALWAYS + model.settings + 'api_key = "${MODEL_KEY}"\n')
    hb("run", env=environment, code=0)
    assert model.requests[0].headers["authorization"] == f"Bearer {key}"


def test_unset_variable_is_one_problem_among_the_others(hb):
    hb.configure('limits.daily_cap = -1\n[channel]\ntype = "webhook"\nurl = "${HOOK}"\n')
    found = complaints(hb)
    assert set(found) == {"limits.daily_cap", "channel.url"} and ".env" in found["channel.url"]


def test_bad_dotenv_line_is_named_but_not_quoted(hb):
    hb.configure("A=1\nplum-orchard-77\n", ".env")
    complaint = hb("gate", code=2).err
    assert ".env line 2" in complaint and "plum" not in complaint


def test_config_show_gives_the_documented_defaults_and_creates_no_home(hb):
    settings = shown(hb)
    assert (settings["enabled"], settings["language"], settings["channel"]) == (True, "en", {"type": "console"})
    limits = {"active_hours": "09:00-23:00", "idle": "2h", "cooldown": "2h", "timeout": "10m"}
    assert settings["limits"].items() >= (limits | {"daily_cap": 5, "model_calls_per_day": 30}).items()
    assert (settings["timing"]["policy"], settings["style"]) == ("learned", {"ask": 30, "share": 70})
    assert not hb.home.exists()


def test_config_show_merges_and_its_output_is_a_valid_file(hb):
    hb.configure('language = "zh"\n[modes.warm]\ncoefficient = 0.5\n[topics.garden]\nsubs = { bonsai = 1 }\n')
    settings = shown(hb)
    assert list(settings["modes"]) == ["默认", "热情", "冷静"] and settings["modes"]["热情"]["coefficient"] == 0.5
    assert list(settings["topics"]) == ["garden"]
    hb.configure(hb("config", "show").out)
    assert shown(hb) == settings
    assert shown(hb, env={"HEARTBEAT": "off"})["enabled"] is False


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_config_show_masks_secrets(hb, webhook, model, flags):
    hb.configure("HOOK_TOKEN=plum-one\n", ".env")
    hb.configure(
        f'{model.settings}api_key = "plum-two"\n[models.other]\ncommand = ["llm", "--api-key", "plum-three"]\n'
        f'[channel]\ntype = "webhook"\nurl = "{webhook.url}/in?token=plum-four"\ntoken = "${{HOOK_TOKEN}}"\n'
        'headers = { Authorization = "Bearer plum-five", X-Api-Key = "plum-six" }\n'
    )
    printed = hb("config", "show", *flags, code=0).out
    assert "plum" not in printed and "stand-in" in printed


UNITS = {"s": 1, "m": 60, " min": 60, "分钟": 60, "h": 3600, " Hours": 3600, "小时": 3600, "d": 86400, "天": 86400}
ZONES = [ZoneInfo(name) for name in ("UTC", "Asia/Shanghai", "America/New_York", "Australia/Lord_Howe")]
moments = st.datetimes(datetime(2000, 1, 1), datetime(2100, 1, 1)).map(lambda at: at.replace(microsecond=0, fold=0))


@given(st.lists(st.tuples(st.integers(0, 999), st.sampled_from(list(UNITS))), min_size=1, max_size=3), st.booleans())
def test_duration_is_the_sum_of_its_parts(parts, spaced):
    text = (" " * spaced).join(f"{count}{unit}" for count, unit in parts)
    assert parse_duration(text) == sum(count * UNITS[unit] for count, unit in parts)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "2",
        "h",
        "-2h",
        "2h30",
        "1.2.3h",
        "nan h",
        "2 fortnights",
        "9" * 400 + "d",
        "1 5m",
    ],
)
def test_doubtful_duration_is_refused(text):
    with pytest.raises(ValueError, match="write"):
        parse_duration(text)


@given(st.integers(0, 30), st.integers(0, 99), st.sampled_from(["{}:{:02}", "{:02}:{:02}", "{}：{:02}", "{}:{:02}:00"]))
def test_clock_time_is_accepted_only_up_to_24_00(hour, minute, form):
    if minute < 60 and (hour, minute) <= (24, 0):
        assert parse_clock(form.format(hour, minute)) == hour * 60 + minute
    else:
        with pytest.raises(ValueError, match="write"):
            parse_clock(form.format(hour, minute))


@given(st.times())
def test_twelve_hour_clock_is_understood(time):
    assert parse_clock(f"{time:%I:%M} {'am' if time.hour < 12 else 'PM'}") == time.hour * 60 + time.minute


@given(
    moments,
    st.sampled_from(ZONES),
    st.sampled_from(["%Y-%m-%d %H:%M:%S", "%Y/%m/%d %H:%M:%S", "%Y年%m月%d日 %H:%M:%S"]),
)
def test_time_without_an_offset_is_in_the_configured_zone(moment, zone, form):
    assert parse_time(moment.strftime(form), zone) == moment.replace(tzinfo=zone).timestamp()


@given(moments, st.integers(-48, 56), st.sampled_from(ZONES))
def test_time_with_an_offset_ignores_the_configured_zone(moment, quarters, zone):
    moment = moment.replace(tzinfo=timezone(timedelta(minutes=15 * quarters)))
    assert parse_time(moment.isoformat(), zone) == moment.timestamp()


@pytest.mark.parametrize("text", ["03/04/2027 10:00", "2027-02-30 10:00", "2027-03-08 10:00 CST", "0001-01-01", "17"])
def test_doubtful_time_is_refused(text):
    with pytest.raises(ValueError, match=text):
        parse_time(text, UTC)


@given(st.text() | st.text("0123456789:-+./ TZdhm年月日点²٣", max_size=25))
def test_any_text_gives_a_number_or_a_complaint_that_quotes_it(text):
    for parse in (parse_duration, parse_clock, lambda text: parse_time(text, UTC)):
        try:
            assert 0 <= parse(text) < 1e11
        except ValueError as error:
            assert str(error).startswith('"')
