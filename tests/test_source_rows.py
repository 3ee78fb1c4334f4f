"""Which transcript rows are the user's words, and when they were written."""

import json
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

from heartbeat.listen.sources.rows import Unreadable, read_row
from tests.support.listening import JSONL, PLAIN, RISK, at, kept, last_heard, lines, row, verdict

NOON = at("12:00")
EPOCH = int(datetime.fromisoformat(NOON).timestamp())


def transcript(hb, *rows, settings=JSONL):
    hb.configure(settings)
    (hb.home / "chat.jsonl").write_bytes(lines(*rows))


@pytest.mark.parametrize(
    "shape",
    [
        row(),
        row([{"type": "text", "text": PLAIN}]),
        row([{"type": "image", "url": "a.png"}, {"type": "text", "text": PLAIN}]),
        {"type": "message", "message": row()},
        {"type": "message", "timestamp": NOON, "message": {"role": "user", "content": PLAIN}},
        {"type": "message", "timestamp": at("12:05"), "message": row([{"type": "text", "text": PLAIN}])},
    ],
    ids=["flat", "blocks", "captioned picture", "nested", "outer time", "inner time wins"],
)
def test_every_row_shape_gives_the_words_and_their_time(hb, shape):
    transcript(hb, shape)
    assert last_heard(hb) == NOON
    assert kept(hb, PLAIN)


@pytest.mark.parametrize(
    "stamp",
    [
        "2027-03-08T12:00:00Z",
        "2027-03-08T12:00:00.250Z",
        "2027-03-08T07:00:00-05:00",
        "2027-03-08 20:00:00",
        EPOCH,
        EPOCH + 0.25,
        EPOCH * 1000,
        str(EPOCH * 1000),
    ],
)
def test_every_spelling_of_a_time_is_the_same_instant_in_the_configured_zone(hb, stamp):
    transcript(hb, row(timestamp=stamp), settings=f'timezone = "Asia/Shanghai"\n{JSONL}')
    assert last_heard(hb, now=at("13:00")) == "2027-03-08T20:00:00+08:00"


@pytest.mark.parametrize("stamp", ["soon", "03/04/2027 12:00", None, 12, True, "nan", EPOCH * 10**9])
def test_a_row_with_no_clear_time_is_skipped_with_an_event_that_does_not_quote_it(hb, stamp):
    transcript(hb, row(), row("marzipan", timestamp=stamp))
    assert last_heard(hb) == NOON
    assert any("skipped" in line for line in hb.log("events"))
    assert not kept(hb, "marzipan")


NOT_THE_USER = {
    "assistant": {"role": "assistant"},
    "system": {"role": "system"},
    "tool": {"role": "toolResult"},
    "tool block": {"content": [{"type": "tool_result", "content": "42 files"}]},
    "tool markup": {"content": "<tool_result>42 files</tool_result>"},
    "poll": {"content": "[OpenClaw heartbeat poll]"},
    "heartbeat prompt": {"content": "Read HEARTBEAT.md if it exists. If nothing needs attention, reply HEARTBEAT_OK."},
    "chinese heartbeat prompt": {"content": "【心跳主动聊天任务】写一句话。"},
    "cron prompt": {"content": "[cron:7f3a daily] Write one line."},
    "internal provenance": {"provenance": {"kind": "internal_system"}},
    "empty": {"content": ""},
    "blank": {"content": " \n"},
    "null": {"content": None},
    "status event": {"role": None, "type": "typing"},
    "too long": {"content": "x" * 1501},
}


@pytest.mark.parametrize("fields", NOT_THE_USER.values(), ids=NOT_THE_USER)
def test_a_row_that_no_human_typed_does_not_move_the_last_spoke_time(hb, fields):
    transcript(hb, row(), row(time="17:00") | fields)
    assert last_heard(hb) == NOON


@pytest.mark.parametrize(
    "text",
    [
        "what does [OpenClaw heartbeat poll] mean?",
        "[OpenClaw heartbeat poll] keeps showing up in my logs",
        "you just sent me HEARTBEAT_OK",
        "my heartbeat was fast after the run",
        "Read HEARTBEAT.md and tell me what you think",
        "【心跳任务】是什么意思",
        "好" * 1500,
    ],
    ids=lambda text: text[:30],
)
def test_a_real_message_counts_though_it_resembles_a_machine_row(hb, text):
    transcript(hb, row(text))
    assert last_heard(hb) == NOON


def test_the_length_limit_is_a_setting(hb):
    transcript(hb, row("x" * 2000), row("y" * 2001, "13:00"), settings=JSONL + "max_chars = 2000")
    assert last_heard(hb) == NOON


@pytest.mark.parametrize(("before", "after"), [(100, 0), (0, 100), (3000, 3000)])
def test_a_long_row_is_still_checked_for_risk(hb, before, after):
    transcript(hb, row(f"{PLAIN}. " * before + f"{RISK}. " + f"{PLAIN}. " * after, "17:00"))
    assert hb.json("run")["major"] == "safety"


@pytest.mark.parametrize("fields", [{"role": "assistant"}, {"role": "tool"}, {"content": f"[cron:1 scan] {RISK}"}])
def test_risk_in_a_machine_row_is_not_the_users(hb, fields):
    transcript(hb, row(), row(RISK, "17:00") | fields)
    assert hb.json("probe")["state"] == "idle"


def test_a_freshly_written_file_of_machine_rows_leaves_the_user_idle(hb):
    polls = [row("[OpenClaw heartbeat poll]", f"{hour}:00") for hour in range(13, 18)]
    transcript(hb, row(), *polls)
    assert verdict(hb, "17:15") == "go"


def test_empty_and_self_authored_rows_do_not_reset_the_count_of_ignored_messages(hb):
    transcript(hb, row(time="06:00"), row("", "09:30"), row("Seen any?", "12:30", role="assistant"), row("", "16:00"))
    for time, sub in (("09:15", "films"), ("12:15", "books")):
        hb("record", "culture", sub, f"Any good {sub}?", now=at(time), code=0)
    hb("probe", code=0)
    assert hb.json("status")["posture"] == "hushed"


def test_rows_out_of_order_give_the_latest_time(hb):
    transcript(hb, row(), row("earlier words", "09:00"))
    assert last_heard(hb) == NOON


def test_a_row_dated_years_ahead_does_not_silence_it(hb):
    transcript(hb, row(), row("leave me alone", day=900))
    assert verdict(hb, "17:15") == "go"


SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=12)
KEYS = st.sampled_from(["type", "text", "kind", "id", "senderId", "transport", "content", "role"])
JUNK = st.recursive(
    SCALARS, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=2), max_leaves=3
)
FIELDS = ["role", "content", "timestamp", "message", "provenance", "__openclaw", "idempotencyKey", "sender", "model"]


@given(st.dictionaries(st.sampled_from(FIELDS), JUNK, max_size=3), st.sets(st.sampled_from(FIELDS), max_size=1))
def test_a_damaged_row_is_read_or_refused_and_never_crashes(damage, missing):
    damaged = {name: value for name, value in (row() | damage).items() if name not in missing}
    with suppress(Unreadable):
        if turn := read_row(json.loads(json.dumps(damaged)), UTC):
            assert turn.role == "user" and turn.text.strip()
            assert "timestamp" in damage or turn.at == EPOCH


@given(
    seconds=st.integers(10**9, 4 * 10**9),
    quarters=st.integers(-48, 56),
    text=st.text('ab 你好😀\n\u2028"\\', max_size=20).map(lambda middle: f"a{middle}z"),
    nested=st.booleans(),
    blocks=st.booleans(),
)
def test_a_sound_row_reads_the_same_however_it_is_written(seconds, quarters, text, nested, blocks):
    zone = timezone(timedelta(minutes=15 * quarters))
    moment = datetime.fromtimestamp(seconds, zone)
    for stamp in (seconds, seconds * 1000, moment.isoformat(), str(moment.replace(tzinfo=None))):
        flat = row([{"type": "text", "text": text}] if blocks else text, timestamp=stamp)
        turn = read_row({"message": flat} if nested else flat, zone)
        assert (turn.at, turn.text) == (seconds, text)


@pytest.mark.parametrize("ending", [",}\n", "},\n", ", }"])
def test_a_row_typed_with_a_trailing_comma_is_read(hb, ending):
    hb.configure(JSONL)
    hb.configure('{"role": "user", "content": "hello", "timestamp": "2027-03-08 12:00"' + ending, "chat.jsonl")
    assert last_heard(hb) == at("12:00")
