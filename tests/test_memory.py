"""What is remembered, on which page, and that forgetting and expiry remove the bytes."""

import sys
from subprocess import PIPE, Popen

import pytest

from tests.support.listening import (
    JSONL,
    NO_QUESTIONS,
    PLAIN,
    append,
    at,
    eager,
    kept,
    last_heard,
    lines,
    row,
    speak,
    tell,
)


def memories(hb, **how):
    return hb("memory", "list", "--json", code=0, **how).json["memories"]


def texts(hb):
    return [one["text"] for one in memories(hb)]


@pytest.mark.parametrize(
    ("arguments", "page"),
    [
        (["I keep bees"], "profile"),
        (["我喜欢爵士乐"], "preferences"),
        (["Up early", "--page", "observations"], "observations"),
    ],
)
def test_a_memory_is_filed_once_on_a_private_page_with_its_source_and_date(hb, arguments, page):
    for _ in range(2):
        hb("memory", "add", *arguments, code=0)
    (memory,) = memories(hb)
    assert (memory["page"], memory["text"], memory["date"]) == (page, arguments[0], "2027-03-08")
    path = hb.home / f"memory/{page}.md"
    assert all(memory[part] and memory[part] in path.read_text() for part in ("text", "source", "date"))
    assert (path.stat().st_mode & 0o777, path.parent.stat().st_mode & 0o777) == (0o600, 0o700)


@pytest.mark.parametrize(
    "arguments", [["add", " "], ["add", "bees", "--page", "../persona"], ["forget", "wasps"], ["forget", ""]]
)
def test_wrong_usage_changes_no_memory(hb, arguments):
    hb("memory", "add", "I keep bees", code=0)
    assert hb("memory", *arguments, code=2).err
    assert texts(hb) == ["I keep bees"]


@pytest.mark.parametrize("arguments", [["add", "I keep goats"], ["forget", "bees"]])
def test_a_dry_run_changes_no_memory(hb, arguments):
    hb("memory", "add", "I keep bees", code=0)
    hb("memory", *arguments, "--dry-run", code=0)
    assert texts(hb) == ["I keep bees"]


@pytest.mark.parametrize(
    ("words", "fact"), [("Remember that I keep bees", "I keep bees"), ("记住我养蜜蜂", "我养蜜蜂")]
)
def test_what_the_user_asks_it_to_remember_outlives_their_words(hb, words, fact):
    tell(hb, words, "12:00")
    hb("gate", now=at("12:00", 400))
    assert kept(hb, fact) == ["memory/profile.md"]


@pytest.mark.parametrize(
    ("words", "detail"),
    [
        ("I live at 12 Marzipan Street", "Marzipan"),
        ("my email is first@example.com", "first@example.com"),
        ("my number is 555 010 4242", "010 4242"),
        ("我住在幸福路88号", "幸福路88"),
        ("my key is sk-" + "a1B2" * 8, "a1B2a1B2"),
    ],
)
def test_identifying_detail_is_never_stored(hb, words, detail):
    tell(hb, f"Remember that {words}", "12:00")
    assert len(memories(hb)) == 1
    assert kept(hb, detail) == []


def test_the_composer_sees_memories_but_not_private_or_sensitive_ones(hb, model):
    hb.configure(eager(model.settings))
    for arguments in (["I keep bees"], ["I keep goats", "--private"], ["I was diagnosed with asthma"]):
        hb("memory", "add", *arguments, code=0)
    speak(hb, "17:15")
    assert [word for word in (b"bees", b"goats", b"asthma") if word in model.requests[0].body] == [b"bees"]


def test_hand_edits_survive_adding_forgetting_and_expiry(hb):
    hb("memory", "add", "I keep bees", code=0)
    page = hb.home / "memory/profile.md"
    edited = page.read_text().replace("bees", "wasps") + "\n## Mine\n\n<!-- a note -->\n* 左撇子\n  Indented, too.\n"
    page.write_text(edited)
    hb("memory", "add", "I keep goats", code=0)
    assert {"I keep wasps", "左撇子", "I keep goats"} <= set(texts(hb))
    hb("memory", "forget", "goats", code=0)
    hb("gate", now=at("12:00", 40))
    assert page.read_text() == edited


def test_a_page_saved_with_a_bom_and_crlf_is_still_understood(hb):
    hb("memory", "add", "I keep bees", code=0)
    before, page = memories(hb), hb.home / "memory/profile.md"
    page.write_bytes(b"\xef\xbb\xbf" + page.read_bytes().replace(b"\n", b"\r\n"))
    assert memories(hb) == before


def test_a_line_deleted_by_hand_stays_deleted(hb):
    tell(hb, "Remember that I keep bees", "12:00")
    (hb.home / "memory/profile.md").write_text("# Profile\n")
    tell(hb, PLAIN, "13:00")
    assert texts(hb) == []


@pytest.mark.parametrize(("fact", "word"), [("I collect marzipan", "marzipan"), ("我收集杏仁糖", "杏仁糖")])
@pytest.mark.parametrize("by_id", [True, False])
def test_forgetting_removes_every_byte_of_that_memory_alone(hb, fact, word, by_id):
    tell(hb, f"Remember that {fact}", "12:00")
    tell(hb, f"{word}, {word}", "12:05")
    hb("memory", "add", "I keep bees", code=0)
    assert len(kept(hb, word)) > 1
    assert "sent logs" in hb("memory", "forget", memories(hb)[0]["id"] if by_id else word, code=0).out
    assert (kept(hb, word), texts(hb)) == ([], ["I keep bees"])


def test_forgetting_leaves_only_the_sent_log(hb):
    hb("memory", "add", "I collect marzipan", code=0)
    hb("send", "Found any new marzipan?", code=0)
    hb("memory", "forget", "marzipan", code=0)
    assert kept(hb, "marzipan") == ["logs/heartbeat_sent_content_2027-03.log"]


def test_forgetting_an_answer_clears_both_of_its_pages(hb):
    hb.configure(eager('[questions.extra.tea]\nask = ["Which tea do you drink?", "What is in your teapot?"]'))
    tell(hb, PLAIN, "07:00")
    speak(hb, "12:15")
    tell(hb, "I like oolong tea", "12:30")
    hb("memory", "forget", memories(hb)[0]["id"], code=0)
    assert kept(hb, "oolong") == []


def test_forgetting_reaches_the_journal_while_another_program_has_the_ledger_open(hb):
    tell(hb, PLAIN, "11:00")
    # A process of its own: reading the file from this one would drop its locks.
    hold = "import sqlite3, sys; c = sqlite3.connect(sys.argv[1]); print(*c.execute('PRAGMA user_version')); input()"
    with Popen([sys.executable, "-uc", hold, hb.home / "state.db"], stdin=PIPE, stdout=PIPE) as reader:
        reader.stdout.readline()
        tell(hb, "Remember that I collect marzipan", "12:00")
        hb("memory", "forget", "marzipan", code=0)
        found = kept(hb, "marzipan")
        reader.communicate(b"\n")
    assert found == []


@pytest.mark.parametrize("day", [0, 2, 5])
def test_a_forgotten_memory_is_not_learned_again_from_the_same_rows(hb, day):
    hb.configure(JSONL)
    chat, asking = hb.home / "chat.jsonl", row("Remember that I collect marzipan")
    chat.touch()
    last_heard(hb)
    append(chat, asking)
    last_heard(hb)
    hb("memory", "forget", "marzipan", code=0)
    chat.write_bytes(lines(row(time="13:00", day=day), asking))
    assert last_heard(hb, now=at("17:15", day)) == at("13:00", day)
    assert kept(hb, "marzipan") == []


@pytest.mark.parametrize(
    ("command", "env"), [("gate", {}), ("run", {}), ("probe", {}), ("gate", {"HEARTBEAT": "off"})], ids=str
)
def test_raw_words_are_gone_after_three_days_and_their_time_stays(hb, command, env):
    hb.configure(eager(JSONL, NO_QUESTIONS))
    long = [row(f"marzipan {minute} " * 100, f"11:{minute:02}") for minute in range(30)]
    append(hb.home / "chat.jsonl", *long, row("杏仁糖"), row("You said marzipan.", "12:00", role="assistant"))
    speak(hb, "17:15")
    hb("gate", now=at("10:45", 3))
    assert kept(hb, "marzipan") and kept(hb, "杏仁糖")
    hb(command, now=at("12:01", 3), env=env)
    assert kept(hb, "marzipan") + kept(hb, "杏仁糖") == []
    assert last_heard(hb, now=at("12:15", 3)) == at("12:00")


def test_expiry_spares_newer_words(hb):
    tell(hb, "marzipan", "12:00")
    tell(hb, "nougat", "12:00", 1)
    hb("gate", now=at("12:15", 3))
    assert kept(hb, "nougat") and not kept(hb, "marzipan")


def test_rows_over_three_days_old_give_their_times_only(hb):
    hb.configure(JSONL)
    append(hb.home / "chat.jsonl", row("Remember that I collect marzipan", day=-4))
    assert last_heard(hb) == at("12:00", -4)
    assert kept(hb, "marzipan") == []


def test_forgetting_by_a_word_spares_a_longer_word_that_holds_it(hb):
    for fact in ("I have a cat", "I work in education"):
        hb("memory", "add", fact, code=0)
    hb("memory", "forget", "cat", code=0)
    assert texts(hb) == ["I work in education"]


@pytest.mark.parametrize(
    "words",
    [
        "remember when we talked about films?",
        "remember I told you about the bug? fix it",
    ],
)
def test_asking_whether_it_remembers_is_not_asking_it_to(hb, words):
    tell(hb, words, "12:00")
    assert texts(hb) == []
