"""The three logs: their exact formats, other scripts' lines, torn lines and archiving."""

import gzip
import json
import os
import re
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from heartbeat.store import event_lines, sent_lines
from tests.support.command import ALWAYS
from tests.support.server import completion

SENT = "logs/heartbeat_sent_content_2027-03.log"
KINDS = ("events", "probability", "sent_content")
CHINESE = 'language = "zh"\ntimezone = "Asia/Shanghai"\n'


def open_umask():
    os.umask(0)


def test_lines_are_exactly_as_documented(hb, model):
    hb.configure(f'{CHINESE}{model.settings}[topics."游戏"]\nsubs = {{ "Steam促销" = 1 }}\n')
    model.answer = completion("有空可以翻翻愿望单。")
    thrown = hb.json("run", now="2027-03-08 17:45", code=0)["random_roll"]
    hb("gate", now="2027-03-08 18:15", code=1)
    assert hb.files()[SENT].decode() == "[2027-03-08 17:45] [默认] [17:30] [游戏] [Steam促销] 有空可以翻翻愿望单。\n"
    (line,) = hb.log("probability")
    assert line.startswith(
        '{"timestamp": "2027-03-08 17:45:00", "weekday": "周一", "time_bucket": "17:30", "emotion_mode": "默认", '
        f'"probability": 0.7, "random_roll": {thrown}, "triggered": true, "message_sent": true'
    )
    assert (
        hb.log("events")[-1]
        == "2027-03-08T18:15:00+08:00 gate hold cooldown until=19:45 last message went out 30 min ago"
    )


def test_message_sent_turns_true_in_place(hb):
    hb.configure('[modes.default]\ntime_buckets = { "17:00" = 1 }\n')
    hb("roll", now="2027-03-08 16:45", code=1)
    hb("roll", code=0)
    missed, triggered = hb.log("probability")
    assert '"triggered": false, "message_sent": false' in missed
    assert '"triggered": true, "message_sent": false' in triggered
    hb("record", "a", "b", "Hi.", code=0)
    assert hb.log("probability") == [missed, triggered.replace('"message_sent": false', '"message_sent": true ')]


def test_beat_that_spans_a_months_end_marks_the_earlier_months_roll(hb):
    hb.configure(f'{CHINESE}{ALWAYS}[limits]\nactive_hours = "00:00-24:00"\n')
    hb("roll", now="2027-03-31 23:59", code=0)
    hb("record", "a", "b", "Hi.", now="2027-04-01 00:01", code=0)
    files = hb.files()
    assert json.loads(files["logs/heartbeat_probability_2027-03.log"])["message_sent"] is True
    assert files["logs/heartbeat_sent_content_2027-04.log"].startswith(b"[2027-04-01 00:01] ")


def test_events_have_model_calls_and_receipts_but_no_secret_and_no_words_of_the_user(hb, model, webhook):
    hb.configure("MODEL_KEY=plum-orchard-77\n", ".env")
    hb.configure(ALWAYS + webhook.settings + model.settings + 'api_key = "${MODEL_KEY}"\n')
    model.answer = completion("A slow walk might be nice.") | {"usage": {"prompt_tokens": 321, "completion_tokens": 19}}
    hb("heard", "my ocarina arrived", now="2027-03-08 09:00", code=0)
    hb("run", "--force", code=0)
    events = "\n".join(hb.log("events"))
    assert re.search(r" compose model .*=321 .*=19\b", events) and " send receipt delivered " in events
    assert "plum-orchard" not in events and "ocarina" not in events


@pytest.mark.parametrize(
    ("line", "cooldown"),
    [
        ("[2027-03-08 16:45] [默认] [16:30] [游戏] [Steam促销] 你好\n", True),
        ("[2027-03-08 16:45:10] [默认] [16:30] [游戏] [Steam促销] [笑] 你好", True),
        ("\ufeff[2027-03-08 16:45] [默认] [16:30] [游戏] [Steam促销] 你好\r\n", True),
        ("[2027-03-08] [默认] [16:30] [游戏] [Steam促销] 你好\n", False),
    ],
)
def test_another_scripts_line_counts_once_for_dedup_cap_and_cooldown(hb, line, cooldown):
    hb.configure(line, SENT)
    hb.configure('[limits]\ndaily_cap = 2\ncooldown = "20h"\n')
    hb("dedup", "游戏", "Steam促销", code=1)
    hb("dedup", "游戏", "Steam", code=0)
    assert hb.json("gate")["reason"] == ("cooldown" if cooldown else None)
    hb.configure("[limits]\ndaily_cap = 1\n")
    assert hb.json("gate")["reason"] == "cap"


def test_another_scripts_line_of_last_month_counts_for_cooldown_only(hb):
    hb.configure("[2027-03-31 23:45] [default] [23:30] [a] [b] Hi.\n", SENT)
    hb.configure('[limits]\nactive_hours = "00:00-24:00"\ndaily_cap = 1\n')
    hb.now = "2027-04-01 00:15"
    assert hb.json("gate")["reason"] == "cooldown"
    hb("dedup", "a", "b", code=0)


def test_own_line_counts_once_and_a_like_line_from_elsewhere_counts_too(hb):
    hb.configure('[limits]\ndaily_cap = 2\ncooldown = "0m"\n')
    hb("record", "a", "b", "Hi.", code=0)
    hb("gate", code=0)
    hb.configure(f"{hb.log('sent_content')[0]}\n" * 2, SENT)
    assert hb.json("gate")["reason"] == "cap"


def test_deleting_the_sent_log_frees_no_budget(hb):
    hb("record", "a", "b", "Hi.", code=0)
    (hb.home / SENT).unlink()
    assert hb.json("gate")["reason"] == "cooldown"
    hb("dedup", "a", "b", code=1)


def test_rubbish_in_the_sent_log_is_passed_over(hb):
    rubbish = b"\xff\xfe\x00\n\n# a note\n[]\n[2027-13-45 99:99] [a] [b] [c] [d] e\n[0001-01-01] x\n" + b"[" * 50_000
    hb.configure("", SENT).write_bytes(rubbish)
    hb("run", "--force", code=0)
    assert hb.files()[SENT].startswith(rubbish + b"\n[2027-03-08 17:15] ")


@pytest.mark.parametrize("torn", [b"[2027-03-07 1", b"[2027-03-0", "[2027-03-07 12:15] [默".encode()[:-1]])
def test_torn_last_line_harms_no_later_line(hb, torn):
    hb.configure(ALWAYS)
    for kind in KINDS:
        hb.configure("", f"logs/heartbeat_{kind}_2027-03.log").write_bytes(torn)
    sent = hb.json("run", code=0)
    last = {kind: hb.files()[f"logs/heartbeat_{kind}_2027-03.log"].splitlines()[-1].decode() for kind in KINDS}
    assert (
        last["sent_content"] == f"[2027-03-08 17:15] [default] [17:00] [{sent['major']}] [{sent['sub']}] {sent['text']}"
    )
    assert json.loads(last["probability"])["message_sent"] is True
    assert hb.files()["logs/heartbeat_events_2027-03.log"].startswith(torn + b"\n2027-03-08T17:15:00+00:00 ")


@pytest.mark.parametrize(
    ("major", "sub"), [("daily life", "taking a break"), ("a] [b", "c"), ("C++ [new]", "]["), ("【游戏】", "back\\")]
)
def test_odd_names_survive_the_log_and_dedup(hb, major, sub):
    hb.configure(f"{ALWAYS}[topics.'{major}']\nsubs = {{ '{sub}' = {{ openers = ['Fancy a chat?'] }} }}\n")
    hb("run", code=0)
    (hb.home / "state.db").unlink()  # Only the log knows now.
    assert hb("dedup", major, sub, code=1).out == f"DUPLICATE: {major} {sub}\n"
    hb("dedup", "a", "b] [c", code=0)


def test_line_breaks_are_delivered_as_they_are_and_cannot_forge_a_line(hb, webhook):
    hb.configure(webhook.settings)
    forged = "[2027-03-08 17:00] [default] [17:00] [a] [b] Hi."
    hb("send", f"One.\n{forged}", code=0)
    hb("record", "c", "d", "One.\r\nTwo.\u2028Three.", code=0)
    assert webhook.texts() == [f"One.\n{forged}"]
    first, second = hb.files()[SENT].decode().splitlines()
    assert first.endswith(rf"] One.\n{forged}") and second.endswith(r"] One.\nTwo.\nThree.")
    hb("dedup", "a", "b", code=0)


@pytest.mark.parametrize(
    ("text", "old", "kept"), [("", "2026-02", "2026-03"), ("archive_after = 2", "2026-12", "2027-01")]
)
def test_old_logs_are_gzipped_in_place(hb, text, old, kept):
    hb.configure(f"[logs]\n{text}\n")
    names = [f"logs/heartbeat_{kind}_{month}.log" for kind in KINDS for month in (old, kept)] + [
        "logs/mine_2020-01.log"
    ]
    for name in names:
        hb.configure(f"旧 {name}\n", name)
    hb("gate", code=0)
    files = hb.files()
    for name in names:
        assert (name in files) != (old in name)
        assert (gzip.decompress(files[f"{name}.gz"]) if old in name else files[name]).decode() == f"旧 {name}\n"


def test_archiving_keeps_what_an_archive_already_holds(hb):
    log = hb.configure("later\n", "logs/heartbeat_events_2025-01.log")
    archive = log.with_suffix(".log.gz")
    archive.write_bytes(gzip.compress(b"earlier\n"))
    hb("gate", code=0)
    assert gzip.decompress(archive.read_bytes()) == b"earlier\nlater\n"


def test_everything_it_creates_is_private_whatever_the_umask(hb):
    hb("run", "--force", now="2025-01-06 17:15", prepare=open_umask, code=0)
    for arguments in (["init"], ["config", "set", "limits.daily_cap", 3], ["run", "--force"]):
        hb(*arguments, prepare=open_umask, code=0)
    assert "logs/heartbeat_events_2025-01.log.gz" in hb.files()
    for path in (hb.home, *hb.home.rglob("*")):
        assert path.stat().st_mode & 0o777 == (0o700 if path.is_dir() else 0o600), path


MOMENT = datetime(2027, 3, 8, 17, 45, tzinfo=UTC)
awkward = st.text("[]\\n \n游a", max_size=12)
printable = st.text(st.characters(categories=("L", "N", "P", "S")), max_size=12)


@given(*[awkward | printable] * 4)
def test_sent_line_reads_back_as_it_was_written(mode, major, sub, text):
    line = f"{sent_lines.head(MOMENT, mode, major, sub)} {sent_lines.one_line(text)}"
    assert sent_lines.parse(line, UTC) == (MOMENT.timestamp(), True, major, sub, text)


@given(*[st.text() | st.text("\r\n\v\f\x00\x1b\x1c\x85\u2028\u2029a")] * 2)
def test_any_entry_is_one_line_with_no_terminal_controls(name, text):
    sent = f"{sent_lines.head(MOMENT, name, name, name)} {sent_lines.one_line(text)}"
    event = event_lines.Event(MOMENT.isoformat(), "send", "failed", "refused", {"id": name}, text).line()
    for line in (sent, event):
        assert line.splitlines() == [line] and not set(line) & set("\x00\x1b")


@given(st.text("[] :-0123789\\x"), st.integers(0, 60))
def test_torn_line_counts_only_if_its_time_is_whole(tail, cut):
    whole = "[2027-03-08 17:45] [default] [17:30] [a] [b] Hi."
    parsed = sent_lines.parse(whole[:cut] + tail * (cut >= 18), UTC)
    assert (parsed and parsed.at) == (MOMENT.timestamp() if cut >= 18 else None)
