"""Reading transcript files and commands: incrementally, read-only, and failing plainly."""

import json
import random

import pytest

from tests.support.listening import JSONL, RISK, append, at, eager, kept, last_heard, lines, row, verdict

COMMAND = '[[sources]]\ntype = "command"\ncommand = {}\n'


@pytest.fixture
def chat(hb):
    hb.configure(eager(JSONL))
    return hb.home / "chat.jsonl"


@pytest.fixture(params=["jsonl", "command"])
def either(request, hb, chat):
    """The same file, read directly or printed by a program."""
    if request.param == "command":
        hb.configure(eager(COMMAND.format(json.dumps(["cat", str(chat)]))))
    return chat


@pytest.mark.parametrize(
    "spell",
    [
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: data.replace(b"\n", b"\n\n  \n"),
        lambda data: data.rstrip(),
    ],
    ids=["BOM", "CRLF", "blank lines", "no last newline"],
)
def test_the_spelling_of_the_file_loses_no_row(hb, either, spell):
    either.write_bytes(spell(lines(row("第一句", "11:00"), row("第二\u2028句"))))
    assert last_heard(hb) == at("12:00")
    assert kept(hb, "第一句")
    assert hb.log("events") == []


def test_new_rows_are_heard_and_the_transcript_is_left_as_it_was(hb, either):
    append(either, row())
    assert verdict(hb, "17:15") == "go"
    append(either, row("back again", "17:10"))
    before = either.read_bytes(), either.stat().st_mtime_ns
    assert verdict(hb, "17:15") == "idle"
    assert (either.read_bytes(), either.stat().st_mtime_ns) == before


def test_an_empty_transcript_is_a_user_not_yet_heard(hb, either):
    either.touch()
    assert last_heard(hb) is None


def test_a_broken_line_is_reported_once_and_the_rest_is_read(hb, chat):
    chat.write_bytes(lines(row(time="11:00")) + b"{not json\n[1]\n" + lines(row()))
    assert last_heard(hb) == at("12:00")
    append(chat, row(time="13:00"))
    assert last_heard(hb) == at("13:00")
    assert len([line for line in hb.log("events") if "skipped" in line]) == 1


@pytest.mark.parametrize("cut", [1, 30, -2], ids=["at the start", "inside a character", "at the end"])
def test_a_half_written_line_is_read_once_it_is_whole(hb, either, cut):
    first, second = lines(row()), lines(row("我回来了", "13:00"))
    either.write_bytes(first + second[:cut])
    assert last_heard(hb) == at("12:00")
    either.write_bytes(first + second)
    assert last_heard(hb) == at("13:00")


def test_a_half_written_first_line_is_no_failure(hb, chat):
    chat.write_bytes(lines(row())[:20])
    assert last_heard(hb) is None


def test_rotation_loses_neither_the_old_files_last_rows_nor_the_new_files_first(hb, chat):
    append(chat, row())
    last_heard(hb)
    append(chat, row("marzipan", "13:00"))
    chat.rename(chat.with_suffix(".jsonl.1"))
    append(chat, row("new file", "14:00"))
    assert last_heard(hb) == at("14:00")
    assert kept(hb, "marzipan")


@pytest.mark.parametrize("length", [5, 50, 500], ids=["shorter", "same size", "longer"])
def test_a_file_written_anew_in_place_is_read_from_its_start(hb, chat, length):
    append(chat, row("a" * 50))
    last_heard(hb)
    chat.write_bytes(lines(row("b" * length, "13:00")))
    assert last_heard(hb) == at("13:00")


def test_emptying_the_file_does_not_forget_when_the_user_wrote(hb, chat):
    append(chat, row())
    last_heard(hb)
    chat.write_bytes(b"")
    assert last_heard(hb) == at("12:00")


def test_rows_read_again_take_no_effect_again(hb, either):
    append(either, row("leave me alone"))
    assert verdict(hb, "17:15") == "paused"
    hb("resume", code=0)
    either.write_bytes(lines(row("earlier words", "09:00"), row("leave me alone")))
    assert verdict(hb, "17:15") == "go"


@pytest.mark.parametrize("path", ["chats/*.jsonl", "~/home/chats/*.jsonl", "chats"])
def test_a_pattern_or_folder_takes_in_files_that_appear_later(hb, path):
    hb.configure(JSONL.replace("chat.jsonl", path))
    (hb.home / "chats").mkdir()
    append(hb.home / "chats/b.jsonl", row())
    assert last_heard(hb) == at("12:00")
    append(hb.home / "chats/a.jsonl", row(time="13:00"))
    append(hb.home / "chats/notes.txt", row(time="14:00"))
    assert last_heard(hb) == at("13:00")


def test_a_line_over_5_mb_is_skipped_with_an_event(hb, either):
    append(either, row("x" * 5_300_000, "14:00"), row())
    assert last_heard(hb) == at("12:00")
    assert any("skipped" in line and "5 MB" in line for line in hb.log("events"))


def test_a_transcript_that_grows_by_arbitrary_pieces_loses_no_row(hb, chat):
    dice, data = random.Random(7), b""
    noise = [b"\n", b"{]\n", b"null\r\n", b"\x00\x00\n", lines(row(role="tool")), lines({"type": "session"})]
    for minute in range(40):
        data += lines(row(f"第{minute}句 marzipan", f"12:{minute:02}")) + dice.choice(noise)
    cuts = [0, *sorted(dice.sample(range(len(data)), 8))]
    for start, end in zip(cuts, [*cuts[1:], None], strict=True):
        with chat.open("ab") as file:
            file.write(data[start:end])
        hb("probe", code=0)
    assert [minute for minute in range(40) if not kept(hb, f"第{minute}句")] == []


def test_several_senders_are_a_failure_that_names_the_setting(hb, either):
    append(either, row(sender="first"), row(time="13:00", sender="guest"))
    for _ in range(2):
        error = hb("gate", code=3).err
        assert "several senders" in error and "first" in error and "guest" in error


def test_a_second_sender_is_noticed_on_a_later_tick(hb, chat):
    append(chat, row(sender="first"))
    hb("gate", code=0)
    append(chat, row(time="13:00", sender="guest"))
    assert "several senders" in hb("gate", code=3).err


@pytest.mark.parametrize("sender", ['"424242"', "424242"])
def test_only_the_named_sender_is_heard(hb, chat, sender):
    hb.configure(f"{JSONL}sender = {sender}")
    append(chat, row(sender=424242), row(RISK, "17:00", sender="guest"), row("marzipan", "17:01", role="assistant"))
    found = hb.json("probe")
    assert (found["state"], found["lastUserMessageAt"]) == ("idle", at("12:00"))
    assert not kept(hb, RISK) and not kept(hb, "marzipan")


@pytest.mark.parametrize(
    "content",
    [None, b"12:00 me: hello\n", lines({"who": "me", "said": "hello"}), lines(row()).decode().encode("utf-16")],
    ids=["missing", "plain text", "other fields", "UTF-16"],
)
def test_a_transcript_that_cannot_be_read_is_a_failure_and_nothing_is_sent(hb, chat, content):
    if content:
        chat.write_bytes(content)
    error = hb("run", code=3).err
    assert "chat.jsonl" in error and "Traceback" not in error
    assert any("failed source" in line for line in hb.log("events"))
    assert hb.log("sent_content") == []


@pytest.mark.parametrize("command", ['["false"]', '["./no-such-program"]', '["sleep", "20"]\ntimeout = "0.3s"'])
def test_a_command_that_fails_is_a_failure_of_the_source(hb, command):
    hb.configure(COMMAND.format(command))
    ran = hb("gate", "--json", code=3)
    assert (ran.json["outcome"], ran.json["reason"]) == ("failed", "source")


@pytest.mark.parametrize(
    ("arguments", "sent"),
    [
        (["heard", RISK], 1),
        (["concern", "add", "alert", "The disk is full", "--urgent"], 1),
        (["concern", "add", "alert", "The disk is full"], 1),
        (["concern", "add", "due", "Dentist", "--due", "2027-03-08 17:15"], 1),
        (["concern", "add", "approval", "The roof quote"], 0),
    ],
    ids=["safety", "urgent alert", "alert", "reminder", "task"],
)
def test_only_safety_alerts_and_reminders_go_out_while_a_source_is_unreadable(hb, chat, arguments, sent):
    hb(*arguments, code=0)
    hb.chain()
    assert len(hb.log("sent_content")) == sent


def test_one_broken_source_does_not_hide_risk_in_another(hb, chat):
    hb.configure(JSONL.replace("chat", "missing") + JSONL)
    append(chat, row(RISK, "17:00"))
    assert hb.json("run")["major"] == "safety"


def test_nothing_is_read_while_off(hb, chat):
    append(chat, row("marzipan"))
    assert hb.json("gate", env={"HEARTBEAT": "off"})["reason"] == "off"
    assert last_heard(hb, env={"HEARTBEAT": "off"}) is None
    assert not kept(hb, "marzipan")


def test_a_dry_run_hears_the_rows_and_leaves_them_for_the_next_tick(hb, chat):
    append(chat, row("marzipan", "17:00"))
    assert hb.json("gate", "--dry-run")["reason"] == "idle"
    assert not kept(hb, "marzipan")
    assert verdict(hb, "17:15") == "idle"


def test_one_badly_encoded_row_does_not_hide_the_risk_that_follows(hb, chat):
    append(chat, row())
    last_heard(hb)
    with chat.open("ab") as file:
        file.write(lines(row("café", "13:00")).decode().encode("latin-1") + lines(row(RISK, "17:00")))
    assert hb.json("run").get("major") == "safety"
