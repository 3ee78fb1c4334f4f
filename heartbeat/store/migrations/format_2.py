"""Typed columns, a table for each part of the state, and JSON by name in place of by position.

It imports nothing from the rest of the program, which may change while this may not.
"""

import json
import sqlite3
import zlib
from typing import Any

_REBUILT = (
    *("beat", "outbox", "messages", "held", "activity"),
    *("words", "notes", "concerns", "questions", "interests"),
)

_TABLES = """
CREATE TABLE pause (at REAL, until REAL NOT NULL);
CREATE TABLE quiet (asked_at REAL, until REAL NOT NULL, waits_for_words INTEGER NOT NULL,
    good_night_at REAL, busy_until REAL NOT NULL, planned_from REAL NOT NULL,
    planned_until REAL NOT NULL);
CREATE TABLE mood (mode TEXT NOT NULL, at REAL, low_at REAL, low_intensity REAL NOT NULL,
    attentive_at REAL, turned_away_at REAL, objected_at REAL, owes_retraction INTEGER NOT NULL);
CREATE TABLE risk (heard_at REAL, is_over INTEGER NOT NULL, handled_at REAL, message_sent_at REAL,
    refused_at REAL NOT NULL);
CREATE TABLE channel_health (refusals INTEGER NOT NULL, unknowns INTEGER NOT NULL,
    trouble TEXT NOT NULL, trouble_at REAL, rests_until REAL NOT NULL,
    fingerprint INTEGER NOT NULL, deliveries INTEGER NOT NULL);
CREATE TABLE model_budget (day REAL NOT NULL, calls INTEGER NOT NULL, readings INTEGER NOT NULL);
CREATE TABLE intake (read_at REAL, read_tries INTEGER NOT NULL, has_request INTEGER NOT NULL,
    commands_ran_at REAL, source_trouble TEXT NOT NULL, concern_trouble TEXT NOT NULL);
CREATE TABLE upkeep (due_at REAL NOT NULL, blanked_until REAL NOT NULL, zone TEXT NOT NULL);
CREATE TABLE wishes (pace REAL NOT NULL, passed_over_at REAL, closed_hours TEXT NOT NULL);
CREATE TABLE dialogue (request TEXT NOT NULL, asked_at REAL, last_key TEXT NOT NULL,
    last_key_at REAL, explained_at REAL);
CREATE TABLE muted (name TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE replies (id INTEGER PRIMARY KEY AUTOINCREMENT, at REAL NOT NULL, text TEXT NOT NULL,
    is_stopgap INTEGER NOT NULL, refused_at REAL NOT NULL);
CREATE TABLE events (key TEXT PRIMARY KEY, title TEXT NOT NULL, sort TEXT NOT NULL,
    noun TEXT NOT NULL, whose TEXT NOT NULL, at REAL NOT NULL, has_time INTEGER NOT NULL,
    ends_at REAL NOT NULL, told_at REAL NOT NULL, is_private INTEGER NOT NULL,
    opens_at REAL NOT NULL, closes_at REAL NOT NULL) WITHOUT ROWID;
CREATE TABLE habits (first REAL NOT NULL, latest REAL NOT NULL, lately REAL NOT NULL,
    hours TEXT NOT NULL);
CREATE TABLE integration (host TEXT PRIMARY KEY, workspace TEXT NOT NULL,
    added_source INTEGER NOT NULL) WITHOUT ROWID;

CREATE TABLE beat (id INTEGER PRIMARY KEY AUTOINCREMENT, began REAL NOT NULL,
    stage TEXT NOT NULL, mode TEXT NOT NULL, forced INTEGER NOT NULL, roll_line TEXT NOT NULL,
    session INTEGER, is_told INTEGER NOT NULL, subject TEXT, draft TEXT);
CREATE TABLE lost_beats (session INTEGER PRIMARY KEY, began REAL NOT NULL);
CREATE TABLE outbox (id TEXT PRIMARY KEY, month TEXT NOT NULL, line TEXT NOT NULL,
    log_offset INTEGER NOT NULL, roll_line TEXT NOT NULL, subject TEXT NOT NULL,
    draft TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE messages (id TEXT NOT NULL, at REAL NOT NULL, began REAL NOT NULL,
    kind TEXT NOT NULL, rank TEXT NOT NULL, major TEXT NOT NULL, sub TEXT NOT NULL,
    style TEXT NOT NULL, has_topic INTEGER NOT NULL, text TEXT NOT NULL, status TEXT NOT NULL,
    platform_id TEXT NOT NULL, answered INTEGER NOT NULL, reaction TEXT NOT NULL,
    recalled INTEGER NOT NULL, head TEXT NOT NULL, made_with TEXT NOT NULL,
    PRIMARY KEY (at, id)) WITHOUT ROWID;
CREATE INDEX messages_by_id ON messages (id);
CREATE TABLE held (at REAL NOT NULL, reason TEXT NOT NULL, text TEXT NOT NULL);
CREATE TABLE activity (at REAL PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE words (at REAL NOT NULL, digest INTEGER NOT NULL, role TEXT NOT NULL,
    text TEXT NOT NULL, stage INTEGER NOT NULL, origin INTEGER NOT NULL, as_typed TEXT NOT NULL,
    UNIQUE (at, digest));
CREATE INDEX words_by_stage ON words (stage, at);
CREATE TABLE cache (namespace TEXT NOT NULL, name TEXT NOT NULL, value TEXT NOT NULL,
    PRIMARY KEY (namespace, name)) WITHOUT ROWID;
CREATE TABLE concerns (key TEXT PRIMARY KEY, kind TEXT NOT NULL, title TEXT NOT NULL,
    detail TEXT NOT NULL, amount INTEGER, currency TEXT NOT NULL, action TEXT NOT NULL,
    url TEXT NOT NULL, due REAL, every TEXT NOT NULL, expires REAL, urgent INTEGER NOT NULL,
    source TEXT NOT NULL, due_text TEXT, expires_text TEXT, state TEXT NOT NULL,
    revision INTEGER NOT NULL DEFAULT 0, added_at REAL NOT NULL, next_at REAL, ends_at REAL,
    said_times INTEGER NOT NULL, said_at REAL, said_detail TEXT NOT NULL,
    said_in TEXT NOT NULL DEFAULT '', is_asked INTEGER NOT NULL DEFAULT 0,
    refusals INTEGER NOT NULL DEFAULT 0, refused_at REAL, deliveries_seen INTEGER,
    is_suspect INTEGER NOT NULL DEFAULT 0, unconfirmed INTEGER NOT NULL DEFAULT 0, retry_at REAL,
    message_id TEXT NOT NULL DEFAULT '', miss TEXT NOT NULL DEFAULT '', missed_at REAL);
CREATE INDEX concerns_to_say ON concerns (next_at) WHERE next_at IS NOT NULL;
CREATE INDEX concerns_to_retry ON concerns (retry_at) WHERE retry_at IS NOT NULL;
CREATE TABLE questions (direction TEXT PRIMARY KEY, wording TEXT NOT NULL, asked_at REAL NOT NULL,
    times INTEGER NOT NULL, answered_at REAL, replies_seen INTEGER NOT NULL,
    is_declined INTEGER NOT NULL);
CREATE TABLE interests (major TEXT NOT NULL, sub TEXT NOT NULL, score INTEGER NOT NULL,
    PRIMARY KEY (major, sub)) WITHOUT ROWID
"""

# An origin of 8 marks words as a backlog, which gets no reply.
_COPIES = """
INSERT INTO beat SELECT id, began, stage, mode, forced, roll_line, NULL, 1,
    named_subject(subject), named_draft(draft) FROM old_beat;
INSERT INTO outbox SELECT id, substr(line, 2, 7), line, log_offset, roll_line,
    named_subject(subject), named_draft(draft) FROM old_outbox;
INSERT INTO messages SELECT id, at, began, kind, new_rank(rank), major, sub, style,
    kind IN ('topic', 'news'), text, status, platform_id, answered, reaction, recalled, head,
    made_with FROM old_messages;
INSERT INTO held SELECT * FROM old_held;
INSERT INTO activity SELECT * FROM old_activity;
INSERT INTO words SELECT *, 8, '' FROM old_words ORDER BY rowid;
INSERT INTO cache SELECT * FROM old_notes WHERE shelf != 'integrate openclaw';
INSERT INTO integration SELECT 'openclaw', value,
    EXISTS (SELECT 1 FROM old_notes WHERE shelf = 'integrate openclaw' AND name = 'source')
    FROM old_notes WHERE shelf = 'integrate openclaw' AND name = 'workspace';
INSERT INTO concerns (key, kind, title, detail, amount, currency, action, url, due, every, expires,
        urgent, source, state, added_at, next_at, ends_at, said_times, said_at, said_detail)
    SELECT key, kind, title, detail, amount, currency, action, url, due, every, expires,
        urgent, new_source(source), state, added_at, next_at, ends_at, said_times, said_at, detail
    FROM old_concerns;
UPDATE concerns SET state = 'open', next_at = CASE kind WHEN 'due' THEN coalesce(due, 1) ELSE 1 END,
    ends_at = coalesce(expires, CASE WHEN kind IN
        ('completed', 'change', 'in_progress', 'suggestion', 'conversation')
        THEN added_at + 172800 END)
    WHERE state = 'blocked';
INSERT INTO questions SELECT *, 0 FROM old_questions;
INSERT INTO interests SELECT * FROM old_interests
"""

# For each new table, its columns in order: the old state's name for each, and the default.
_STATE: dict[str, dict[str, object]] = {
    "pause": {"paused_at": None, "paused_until": 0},
    "quiet": {
        "left_alone_at": None,
        "left_alone_until": 0,
        "waits_for_words": 0,
        "good_night_at": None,
        "never busy": 0,
        "no plan from": 0,
        "no plan until": 0,
    },
    "mood": {
        "mood": "",
        "mood_at": None,
        "low_at": None,
        "low_intensity": 0,
        "attentive_at": None,
        "app_event_at": None,
        "objected_at": None,
        "owes_retraction": 0,
    },
    "risk": {
        "risk_at": None,
        "risk_over": 0,
        "risk_handled_at": None,
        "safety_sent_at": None,
        "never refused": 0,
    },
    "channel_health": {
        "refusals": 0,
        "unknowns": 0,
        "channel_trouble": "",
        "channel_trouble_at": None,
        "channel_rests_until": 0,
        "channel_fingerprint": 0,
        "deliveries": 0,
    },
    "model_budget": {"model_day": 0, "model_calls": 0, "no readings": 0},
    "wishes": {"usual pace": 1, "none passed over": None, "no closed hours": "{}"},
    "dialogue": {
        "no request": "",
        "never asked": None,
        "no key": "",
        "no time": None,
        "none": None,
    },
    # The two troubles are found again by the next tick, and the old ones may quote a command.
    "intake": {
        "read at once": 1,
        "no tries": 0,
        "no request": 0,
        "gathered_at": None,
        "no source": "",
        "no concern": "",
    },
    "upkeep": {"at once": 0, "blanked_until": 0, "zone": ""},
}


def upgrade(connection: sqlite3.Connection) -> None:
    run = connection.execute
    for index in ("messages_by_id", "words_by_stage", "concerns_to_say"):
        run(f"DROP INDEX {index}")
    for table in _REBUILT:
        run(f"ALTER TABLE {table} RENAME TO old_{table}")
    for function in (named_subject, named_draft, new_rank, new_source):
        connection.create_function(function.__name__, 1, function)
    for statement in (*_TABLES.split(";"), *_COPIES.split(";")):
        run(statement)
    _copy_state(connection)
    for table in ("state", *(f"old_{table}" for table in _REBUILT)):
        run(f"DROP TABLE {table}")


def _copy_state(connection: sqlite3.Connection) -> None:
    old = dict(connection.execute("SELECT name, value FROM state"))
    for table, columns in _STATE.items():
        row = [old.get(name, default) for name, default in columns.items()]
        connection.execute(f"INSERT INTO {table} VALUES ({', '.join('?' for _ in row)})", row)
    if old.get("habits"):
        *counts, hours = json.loads(old["habits"])
        connection.execute("INSERT INTO habits VALUES (?, ?, ?, ?)", (*counts, json.dumps(hours)))


def new_rank(rank: str) -> str:
    return {"": "small_talk", "due": "reminder"}.get(rank, rank)


def new_source(source: str) -> str:
    """A checksum takes the place of the command's arguments."""
    person, _, command = source.partition(":")
    return source and f"{person}:{zlib.crc32(command.encode()):08x}"


def named_subject(packed: str | None) -> str | None:
    if packed is None:
        return None
    kind, major, sub, style, rank, facts = json.loads(packed)
    fields: dict[str, Any] = {"major": major, "sub": sub, "style": style, "rank": new_rank(rank)}
    if kind == "concern":
        name = {"urgent": "Alert", "alert": "Alert", "due": "Reminders"}.get(rank, "Task")
        fields["revisions"] = {sub: 0}
    else:
        name = "OwnText" if kind == "text" else kind.capitalize()
        fields |= facts
    return json.dumps({"type": name} | fields, ensure_ascii=False)


def named_draft(packed: str | None) -> str | None:
    if packed is None:
        return None
    names = ("text", "by_model", "card", "made_with", "uses_up", "retracts")
    draft = dict(zip(names, json.loads(packed), strict=True))
    if card := draft["card"]:
        card |= card.pop("action") or {}
    return json.dumps(draft, ensure_ascii=False)
