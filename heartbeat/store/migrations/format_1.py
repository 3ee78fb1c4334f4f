"""The ledger of release 1.0.0."""

import sqlite3

_TABLES = """
CREATE TABLE state (name TEXT PRIMARY KEY, value) WITHOUT ROWID;
CREATE TABLE rolls (slot INTEGER PRIMARY KEY);
CREATE TABLE beat (id INTEGER PRIMARY KEY AUTOINCREMENT, began, stage, mode, forced, roll_line,
    subject, draft);
CREATE TABLE outbox (id TEXT PRIMARY KEY, line, log_offset, roll_line, subject, draft)
    WITHOUT ROWID;
CREATE TABLE messages (id, at, began, kind, rank, major, sub, style, text, status, platform_id,
    answered, reaction, recalled, head, made_with, PRIMARY KEY (at, id)) WITHOUT ROWID;
CREATE INDEX messages_by_id ON messages (id);
CREATE TABLE held (at, reason, text);
CREATE TABLE activity (at PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE words (at, digest, role, text, stage, UNIQUE (at, digest));
CREATE INDEX words_by_stage ON words (stage, at);
CREATE TABLE notes (shelf, name, value, PRIMARY KEY (shelf, name)) WITHOUT ROWID;
CREATE TABLE concerns (key TEXT PRIMARY KEY, kind, title, detail, amount, currency, action, url,
    due, every, expires, urgent, source, state, added_at, next_at, ends_at, said_times, said_at);
CREATE INDEX concerns_to_say ON concerns (next_at) WHERE state = 'open';
CREATE TABLE questions (direction TEXT PRIMARY KEY, wording, asked_at, times, answered_at,
    replies_seen);
CREATE TABLE interests (major, sub, score, PRIMARY KEY (major, sub)) WITHOUT ROWID;
CREATE TABLE used_items (key TEXT PRIMARY KEY) WITHOUT ROWID
"""


def create(connection: sqlite3.Connection) -> None:
    for statement in _TABLES.split(";"):
        connection.execute(statement)
