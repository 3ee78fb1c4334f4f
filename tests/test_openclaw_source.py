"""OpenClaw's three transcript formats: block rows in envelopes, string rows, and SQLite."""

import json
import sqlite3
from compression import zstd
from contextlib import closing
from datetime import datetime

import pytest

from tests.support.listening import RISK, append, at, kept, last_heard

SOURCE = '[[sources]]\ntype = "openclaw"\n'
MAIN, CRON, GROUP = "agent:main:main", "agent:main:cron:7f3a", "agent:main:telegram:group:-100"
POLL = "[OpenClaw heartbeat poll]"
CLOCK = "\nCurrent time: Monday, March 8th, 2027 — 5:00 PM (Asia/Shanghai)"
CRON_TURN = f"[cron:7f3a daily] Write one line.{CLOCK}"
TABLES = """
CREATE TABLE IF NOT EXISTS session_nodes (session_key PRIMARY KEY, current_session_id, entry_json, last_interaction_at);
CREATE TABLE IF NOT EXISTS session_windows (session_id TEXT PRIMARY KEY, session_key TEXT);
CREATE TABLE IF NOT EXISTS transcript_events (session_id TEXT, seq INTEGER, event_json TEXT, created_at INTEGER,
    event_zstd BLOB, event_utf8_bytes INTEGER, navigation_json TEXT, PRIMARY KEY (session_id, seq));
"""


def event(content, time, role="user", **fields):
    sent = int(datetime.fromisoformat(at(time)).timestamp() * 1000)
    message = {"role": role, "content": content, "timestamp": sent} | fields
    # The row is written a little after the platform's own time of sending.
    return {"type": "message", "id": time, "timestamp": at(f"{time}:02"), "message": message}


def blocks(text):
    return [{"type": "text", "text": text}]


class Files:
    def __init__(self, agent):
        self.folder, self.index = agent / "sessions", {}

    def add(self, *events, key=MAIN):
        self.folder.mkdir(parents=True, exist_ok=True)
        session = self.index.setdefault(key, {"sessionId": f"session-{len(self.index)}"})["sessionId"]
        (self.folder / "sessions.json").write_text(json.dumps(self.index))
        path = self.folder / f"{session}.jsonl"
        header = [] if path.exists() else [{"type": "session", "version": 3, "id": session, "timestamp": at("08:00")}]
        append(path, *header, *events)


class BlockFiles(Files):
    def human(self, text, time):
        return event(blocks(f'Conversation info (untrusted metadata):\n```json\n{{"id": "1"}}\n```\n\n{text}'), time)

    def machines(self, time):
        prompt = f"Read HEARTBEAT.md if it exists. If nothing needs attention, reply HEARTBEAT_OK.{CLOCK}"
        reminder = f"System: [2027-03-08 17:00:00 UTC] Water\n\nA scheduled reminder has been triggered.{CLOCK}"
        return [event(blocks(text), time) for text in (prompt, reminder, CRON_TURN)]


class StringFiles(Files):
    def human(self, text, time):
        return event(text, time, **{"__openclaw": {"senderIsOwner": True}})

    def machines(self, time):
        return [self.human(POLL, time), event(CRON_TURN, time)]


class Database:
    def __init__(self, agent):
        self.path, self.seq = agent / "agent/openclaw-agent.sqlite", 0

    def connect(self):
        self.path.parent.mkdir(parents=True, exist_ok=True)
        return closing(sqlite3.connect(self.path, isolation_level=None))

    def add(self, *events, key=MAIN):
        with self.connect() as connection:
            connection.executescript(f"PRAGMA journal_mode = WAL; {TABLES}")
            connection.execute("INSERT OR IGNORE INTO session_windows VALUES (?, ?)", (f"id of {key}", key))
            for one in events:
                text, self.seq = json.dumps(one), self.seq + 1
                plain, packed = (text, None) if len(text) < 1024 else (None, zstd.compress(text.encode()))
                values = (f"id of {key}", self.seq, plain, one["message"]["timestamp"], packed, len(text))
                connection.execute("INSERT INTO transcript_events VALUES (?, ?, ?, ?, ?, ?, '{}')", values)

    def human(self, text, time, sender="424242"):
        return event(text, time, idempotencyKey=f"channel-user:{time}", **{"__openclaw": {"senderId": sender}})

    def machines(self, time):
        texts = (POLL, "[OpenClaw cron wake]", CRON_TURN, "Anything else?")
        return [
            *(event(text, time, provenance={"kind": "internal_system"}) for text in texts),
            event("A note from another agent.", time, provenance={"kind": "inter_session"}),
            event("A script's prompt.", time, idempotencyKey="1:user", **{"__openclaw": {"senderIsOwner": True}}),
        ]


@pytest.fixture
def agent(hb):
    hb.configure(SOURCE)
    return hb.home.parent / ".openclaw/agents/main"


@pytest.fixture(params=[BlockFiles, StringFiles, Database])
def store(request, agent):
    return request.param(agent)


@pytest.fixture
def database(agent):
    return Database(agent)


def test_the_last_real_message_is_found_behind_machine_turns_and_again_as_more_arrive(hb, store):
    store.add(store.human("面试结束了", "11:00"), store.human(f"what does {POLL} mean?", "12:00"))
    store.add(event(blocks("It is a poll."), "12:01", "assistant"), event(blocks("42 files"), "12:02", "toolResult"))
    store.add(*store.machines("13:00"))
    assert last_heard(hb) == at("12:00")
    assert kept(hb, "面试结束了") and not kept(hb, "untrusted metadata")
    store.add(store.human("back again", "14:00"), *store.machines("15:00"))
    assert last_heard(hb) == at("14:00")


@pytest.mark.parametrize("key", [CRON, GROUP])
def test_cron_sessions_and_groups_are_not_the_user(hb, store, key):
    store.add(store.human("hello", "12:00"))
    store.add(store.human("hello", "17:00"), key=key)
    assert last_heard(hb) == at("12:00")


@pytest.mark.parametrize("front", ["", "System: [2027-03-08 11:59:00 UTC] You sent the user: good luck\n\n"])
def test_words_behind_a_web_chat_date_or_a_queued_event_take_effect(hb, agent, front):
    BlockFiles(agent).add(event(blocks(f"{front}[Mon 2027-03-08 20:00 GMT+8] good night"), "12:00"))
    assert hb.json("gate")["reason"] == "paused"
    assert not kept(hb, "good luck")


def test_trajectory_files_are_skipped(hb, agent):
    files = StringFiles(agent)
    files.add(files.human("hello", "12:00"))
    append(files.folder / "session-0.trajectory.jsonl", files.human("hello", "17:00"))
    assert last_heard(hb) == at("12:00")


def test_files_are_read_when_the_database_beside_them_has_no_transcripts(hb, agent, database):
    with database.connect() as connection:
        connection.execute("CREATE TABLE cache (name)")
    StringFiles(agent).add(event("hello", "12:00"))
    assert last_heard(hb) == at("12:00")


def test_a_compressed_event_is_read(hb, database):
    database.add(database.human("The week went by. " * 70 + RISK, "17:00"))
    found = hb.json("probe")
    assert (found["state"], found["lastUserMessageAt"]) == ("risk", at("17:00"))


def test_web_chat_has_no_sender_and_is_still_the_user(hb, database):
    database.add(event("hello", "12:00", idempotencyKey="1:user", **{"__openclaw": {"transport": {"clients": ["ui"]}}}))
    assert last_heard(hb) == at("12:00")


def test_a_live_database_is_read_during_a_write_and_left_unchanged(hb, database):
    database.add(database.human("hello", "11:00"))
    with database.connect() as gateway:
        # While a connection is open, the next row stays in the write-ahead log.
        gateway.execute("SELECT * FROM session_windows").fetchall()
        database.add(database.human("hello again", "12:00"))
        before = database.path.stat().st_mtime_ns
        gateway.execute("BEGIN IMMEDIATE")
        assert last_heard(hb) == at("12:00")
        assert database.path.stat().st_mtime_ns == before


def test_rows_that_take_the_place_of_deleted_ones_are_read(hb, database):
    database.add(database.human("hello", "11:00"), *database.machines("11:30"))
    last_heard(hb)
    with database.connect() as connection:
        connection.execute("DELETE FROM transcript_events")
    database.add(database.human("hello again", "12:00"), *database.machines("13:00"), *database.machines("14:00"))
    assert last_heard(hb) == at("12:00")


def test_with_several_senders_one_must_be_named(hb, database):
    database.add(database.human("hello", "12:00"), database.human("hello", "17:00", sender="guest"))
    assert "several senders" in hb("probe", code=3).err
    hb.configure(SOURCE + 'sender = "424242"')
    assert last_heard(hb) == at("12:00")


def test_naming_a_sender_does_not_let_in_a_groups_unsigned_rows(hb, agent):
    hb.configure(SOURCE + 'sender = "424242"')
    files = StringFiles(agent)
    files.add(files.human("hello", "12:00"))
    files.add(event("leave me alone", "17:00"), key=GROUP)
    assert last_heard(hb) == at("12:00")


def test_the_folder_and_the_agent_are_settings(hb):
    hb.configure(SOURCE + 'path = "~/state #1?"\nagent = "second"')
    database = Database(hb.home.parent / "state #1?/agents/second")
    database.add(database.human("hello", "12:00"))
    assert last_heard(hb) == at("12:00")


def assert_fails_plainly(hb):
    ran = hb("gate", "--json", code=3)
    assert ran.json["reason"] == "source"
    assert "openclaw" in ran.err.lower() and "Traceback" not in ran.err


@pytest.mark.parametrize(
    ("name", "content"),
    [("notes.txt", ""), ("sessions/sessions.json", "[1]"), ("agent/openclaw-agent.sqlite", "not a database" * 20)],
)
def test_unknown_files_are_a_clear_failure(hb, agent, name, content):
    (agent / name).parent.mkdir(parents=True)
    (agent / name).write_text(content)
    assert_fails_plainly(hb)


@pytest.mark.parametrize(
    "change",
    [
        "ALTER TABLE transcript_events RENAME TO events",
        "ALTER TABLE transcript_events RENAME event_json TO body",
        "DROP TABLE session_windows",
        "UPDATE transcript_events SET event_json = NULL, event_zstd = x'00112233445566'",
        """UPDATE transcript_events SET event_json = '{"author": "user", "body": "hello"}'""",
        """UPDATE transcript_events SET event_json = '{"type": "message", "author": "user", "body": "hello"}'""",
    ],
    ids=["table", "column", "no sessions", "packing", "event", "typed event"],
)
def test_an_unknown_database_layout_is_a_clear_failure(hb, database, change):
    database.add(database.human("hello", "17:00"))
    with database.connect() as connection:
        connection.execute(change)
    assert_fails_plainly(hb)
