"""Grave news and annoyance, what each message rested on, and when an item was used."""

import sqlite3

_STATEMENTS = """
ALTER TABLE mood ADD COLUMN grave_at REAL;
ALTER TABLE mood ADD COLUMN annoyed_at REAL;
ALTER TABLE messages ADD COLUMN is_grounded INTEGER NOT NULL DEFAULT 0;
ALTER TABLE messages ADD COLUMN feed TEXT NOT NULL DEFAULT '';
UPDATE messages SET is_grounded = 1 WHERE kind IN ('concern', 'news', 'reply', 'safety');
ALTER TABLE used_items ADD COLUMN at REAL NOT NULL DEFAULT 0;
UPDATE used_items SET at = coalesce((SELECT max(at) FROM messages), 0);
UPDATE mood SET owes_retraction = 0 WHERE EXISTS (
    SELECT 1 FROM (SELECT draft FROM beat UNION SELECT draft FROM outbox)
    WHERE json_extract(draft, '$.retracts'));
UPDATE beat SET draft = json_remove(draft, '$.retracts');
UPDATE outbox SET draft = json_remove(draft, '$.retracts')
"""
# Format 2 opened "Wednesday morning" at 09:00. Ten hours on, that is the evening.
_EVENTS = """
UPDATE events SET opens_at = opens_at + 36000, closes_at = closes_at + 36000 WHERE NOT has_time
"""


def upgrade(connection: sqlite3.Connection) -> None:
    for statement in (*_STATEMENTS.split(";"), _EVENTS):
        connection.execute(statement)
