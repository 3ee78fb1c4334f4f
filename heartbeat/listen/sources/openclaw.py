"""OpenClaw's transcripts: SQLite in current versions, JSON lines in older ones. The files tell which."""

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby

from heartbeat.core.outcome import Failure
from heartbeat.core.values import Turn
from heartbeat.listen.sources.jsonl import read_files, signed_if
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
    keys = _session_files(sessions, source)
    yield from read_files(home, list(keys), cursors, {path for path, key in keys.items() if _is_group(key)})


def _is_wanted(session_key: str, source: Service) -> bool:
    """A group counts only when `sender` says whose words to take from it."""
    return not any(mark in session_key for mark in _NOT_A_CHAT) and bool(source.sender or not _is_group(session_key))


def _is_group(session_key: str) -> bool:
    return any(mark in session_key for mark in _GROUP)


def _session_files(folder: str, source: Service) -> dict[str, str]:
    """Each wanted file, with its session's key."""
    index = os.path.join(folder, "sessions.json")
    try:
        with open(index, "rb") as file:
            sessions = {key: entry["sessionId"] for key, entry in json.load(file).items()}
    except (ValueError, KeyError, TypeError, AttributeError):
        raise Failure("source", f"{index} is not in a known layout") from None
    # Only listed sessions: nothing says whose an unlisted file is.
    wanted = {str(session): key for key, session in sessions.items() if _is_wanted(key, source)}
    names = [name for name in os.listdir(folder) if name.endswith(".jsonl") and not name.endswith(".trajectory.jsonl")]
    owners = {name: wanted.get(name.removesuffix(".jsonl").partition("-topic-")[0]) for name in names}
    return {os.path.join(folder, name): key for name, key in owners.items() if key}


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

    wanted = (event for event in events if _is_wanted(event[0] or "", source))
    for in_a_group, run in groupby(wanted, lambda event: _is_group(event[0] or "")):
        lines = (plain or _unpacked(packed) for _, plain, packed in run)
        yield from signed_if(in_a_group, turns_in(home, "OpenClaw's database", lines, whole=not resumes))
    cursors["event"] = json.dumps(newest)


def _unpacked(packed: bytes) -> bytes | None:
    import zstandard

    from heartbeat.listen.sources.rows import MAX_LINE

    try:
        event = zstandard.ZstdDecompressor().stream_reader(packed).read(MAX_LINE + 1)
    except (zstandard.ZstdError, TypeError):
        raise Failure("source", "OpenClaw's database holds an event in a packing that is not known") from None
    return event if len(event) <= MAX_LINE else None
