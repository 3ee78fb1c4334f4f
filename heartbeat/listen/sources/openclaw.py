"""OpenClaw's transcripts: SQLite in current versions, JSON lines in older ones. The files tell which."""

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing

from heartbeat.core.outcome import Failure
from heartbeat.core.values import Turn
from heartbeat.listen.sources.jsonl import read_files
from heartbeat.settings.schema import Service
from heartbeat.store.home import Home

DEFAULT_PATH = "~/.openclaw"
_NOT_A_CHAT = (":cron:", ":subagent:", ":hook:", ":heartbeat")
_GROUP = (":group:", ":channel:")


def read(home: Home, source: Service, cursors: dict[str, str]) -> Iterator[Turn]:
    agent = os.path.join(home.path(source.path or DEFAULT_PATH), "agents", source.agent)
    database, sessions = os.path.join(agent, "agent", "openclaw-agent.sqlite"), os.path.join(agent, "sessions")
    if os.path.isfile(database):
        address = database.replace("%", "%25").replace("?", "%3f").replace("#", "%23")
        try:
            with closing(sqlite3.connect(f"file:{address}?mode=ro", uri=True)) as connection:
                # Some versions have the database but keep their transcripts in files.
                if connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'transcript_events'").fetchone():
                    yield from _from_database(home, source, connection, cursors)
                    return
        except sqlite3.Error as error:
            raise Failure("source", f"{database} cannot be read, or its layout is not known: {error}") from None
    if not os.path.isfile(os.path.join(sessions, "sessions.json")):
        raise Failure("source", f"{agent} holds no OpenClaw transcripts in a known layout; check path and agent")
    yield from read_files(home, _session_files(sessions, source), cursors)


def _is_wanted(session_key: str, source: Service) -> bool:
    """A group counts only when `sender` says whose words to take from it."""
    return not any(mark in session_key for mark in _NOT_A_CHAT + (() if source.sender else _GROUP))


def _session_files(folder: str, source: Service) -> list[str]:
    index = os.path.join(folder, "sessions.json")
    try:
        with open(index, "rb") as file:
            sessions = {key: entry["sessionId"] for key, entry in json.load(file).items()}
    except (ValueError, KeyError, TypeError, AttributeError):
        raise Failure("source", f"{index} is not in a known layout") from None
    # Only listed sessions: nothing says whose an unlisted file is.
    wanted = tuple(str(session) for key, session in sessions.items() if _is_wanted(key, source))
    names = [name for name in os.listdir(folder) if name.endswith(".jsonl") and not name.endswith(".trajectory.jsonl")]
    return [os.path.join(folder, name) for name in names if name.startswith(wanted)]


def _from_database(
    home: Home, source: Service, connection: sqlite3.Connection, cursors: dict[str, str]
) -> Iterator[Turn]:
    identify = "SELECT rowid, session_id, seq, created_at FROM transcript_events"
    newest = connection.execute(f"{identify} ORDER BY rowid DESC LIMIT 1").fetchone()
    last = tuple(json.loads(cursors.get("event", "[0]")))
    if not newest or newest == last:
        return
    # Row numbers are reused after a deletion, so the last one read must still be the same event.
    resumes = connection.execute(f"{identify} WHERE rowid = ?", last[:1]).fetchone() == last
    events = connection.execute(
        """SELECT session_key, CAST(event_json AS BLOB), event_zstd FROM transcript_events AS event
           LEFT JOIN session_windows USING (session_id)
           WHERE event.rowid > ? AND event.rowid <= ? ORDER BY event.rowid""",
        (last[0] if resumes else 0, newest[0]),
    )
    from heartbeat.listen.sources.rows import turns_in

    lines = (plain or _unpacked(packed) for key, plain, packed in events if _is_wanted(key or "", source))
    yield from turns_in(home, "OpenClaw's database", lines, whole=not resumes)
    cursors["event"] = json.dumps(newest)


def _unpacked(packed: bytes) -> bytes | None:
    import zstandard

    from heartbeat.listen.sources.rows import MAX_LINE

    try:
        event = zstandard.ZstdDecompressor().stream_reader(packed).read(MAX_LINE + 1)
    except (zstandard.ZstdError, TypeError):
        raise Failure("source", "OpenClaw's database holds an event in a packing that is not known") from None
    return event if len(event) <= MAX_LINE else None
