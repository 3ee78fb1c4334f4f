"""Hermes's state.db."""

import json
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import Any

from heartbeat.core.outcome import Failure
from heartbeat.core.values import Role, Turn
from heartbeat.listen.sources import Poll
from heartbeat.listen.sources.rows import MAX_LINE, read_row
from heartbeat.settings.sources import HermesSource

DEFAULT_PATH = "~/.hermes"
_AS_JSON = "\0json:"
_NOT_A_CHAT = ("cron", "subagent", "tool", "webhook")
_MACHINE = r"\[(?:System|SYSTEM|IMPORTANT:|CONTEXT (?:COMPACTION|SUMMARY)|Cron delivery:)"
# What Hermes puts before the user's words: a quoted message, or a description of a picture.
_PREFIX = r'(?s)\A(?:\[(?:Replying to[^:]*: ".*?"|The user sent .*?|If you need .*?)\]\s*)+'
_NEW_ROWS = """
    SELECT role, content, timestamp, source, user_id, chat_type
    FROM messages JOIN sessions ON sessions.id = session_id
    WHERE messages.id > ? AND messages.id <= ? AND role IN ('user', 'assistant')
      AND length(CAST(content AS BLOB)) <= ? ORDER BY messages.id"""


def read(source: HermesSource, poll: Poll) -> Iterator[Turn]:
    state = poll.home.path(source.path or DEFAULT_PATH)
    if not state.is_dir():
        raise Failure("source", f"{state} is not there; set path to Hermes's folder")
    if not (database := state / "state.db").is_file():
        return  # Hermes makes it for its first chat.
    try:
        with closing(sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True)) as connection:
            yield from _new_turns(connection, source, poll)
    except sqlite3.Error as error:
        fault = f"cannot be read, or its layout is not known: {error}"
        raise Failure("source", f"{database} {fault}") from None


def _new_turns(connection: sqlite3.Connection, source: HermesSource, poll: Poll) -> Iterator[Turn]:
    (newest,) = connection.execute("SELECT coalesce(max(id), 0) FROM messages").fetchone()
    if (last := int(poll.cursors.get("id", 0))) == newest:
        return
    rows = connection.execute(_NEW_ROWS, (last if last < newest else 0, newest, MAX_LINE))
    for role, content, at, platform, sender, chat_type in rows:
        # A group counts only when `sender` says whose words to take from it.
        is_wanted = chat_type in (None, "", "dm") or (source.sender and sender)
        if is_wanted and platform not in _NOT_A_CHAT:
            row = {"role": role, "content": _content(content), "timestamp": at, "sender": sender}
            if turn := read_row(row, poll.home.zone):
                yield from _typed(turn)
    poll.cursors["id"] = str(newest)


def _content(stored: Any) -> Any:
    if isinstance(stored, str) and stored.startswith(_AS_JSON):
        with suppress(ValueError, RecursionError):
            return json.loads(stored.removeprefix(_AS_JSON))
        return ""
    return stored


def _typed(turn: Turn) -> Iterator[Turn]:
    if turn.role is not Role.USER:
        yield turn
    elif not re.match(_MACHINE, turn.text):
        text = re.sub(_PREFIX, "", turn.text)
        yield turn._replace(text=text.strip() or "[media]")
