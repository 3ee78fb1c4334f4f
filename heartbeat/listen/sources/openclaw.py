"""OpenClaw's transcripts: SQLite in current versions, JSON lines in older ones.

The files tell which.
"""

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby
from pathlib import Path

from heartbeat.core.outcome import Failure
from heartbeat.core.values import Turn
from heartbeat.listen.sources import Poll
from heartbeat.listen.sources.jsonl import read_files, signed_if
from heartbeat.listen.sources.rows import MAX_LINE, turns_in
from heartbeat.settings.sources import OpenClawSource

DEFAULT_PATH = "~/.openclaw"
_NOT_A_CHAT = (":cron:", ":subagent:", ":hook:", ":heartbeat")
_GROUP = (":group:", ":channel:")


def read(source: OpenClawSource, poll: Poll) -> Iterator[Turn]:
    agent = poll.home.path(source.path or DEFAULT_PATH) / "agents" / source.agent
    database, sessions = agent / "agent" / "openclaw-agent.sqlite", agent / "sessions"
    if database.is_file():
        try:
            with closing(sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True)) as connection:
                # Some versions have the database but keep their transcripts in files.
                if connection.execute(
                    "SELECT 1 FROM sqlite_master WHERE name = 'transcript_events'"
                ).fetchone():
                    yield from _from_database(poll, source, connection)
                    return
        except sqlite3.Error as error:
            raise Failure(
                "source", f"{database} cannot be read, or its layout is not known: {error}"
            ) from None
    if not (sessions / "sessions.json").is_file():
        raise Failure(
            "source",
            f"{agent} holds no OpenClaw transcripts in a known layout; check path and agent",
        )
    keys = _session_files(sessions, source)
    yield from read_files(poll, list(keys), {path for path, key in keys.items() if _is_group(key)})


def _is_wanted(session_key: str, source: OpenClawSource) -> bool:
    """A group counts only when `sender` says whose words to take from it."""
    return not any(mark in session_key for mark in _NOT_A_CHAT) and bool(
        source.sender or not _is_group(session_key)
    )


def _is_group(session_key: str) -> bool:
    return any(mark in session_key for mark in _GROUP)


def _session_files(folder: Path, source: OpenClawSource) -> dict[Path, str]:
    """Each wanted file, with its session's key."""
    index = folder / "sessions.json"
    try:
        with index.open("rb") as file:
            sessions = {key: entry["sessionId"] for key, entry in json.load(file).items()}
    except ValueError, KeyError, TypeError, AttributeError:
        raise Failure("source", f"{index} is not in a known layout") from None
    # Only listed sessions: nothing says whose an unlisted file is.
    wanted = {str(session): key for key, session in sessions.items() if _is_wanted(key, source)}
    names = [
        name
        for name in os.listdir(folder)
        if name.endswith(".jsonl") and not name.endswith(".trajectory.jsonl")
    ]
    owners = {
        name: wanted.get(name.removesuffix(".jsonl").partition("-topic-")[0]) for name in names
    }
    return {folder / name: key for name, key in owners.items() if key}


def _from_database(
    poll: Poll, source: OpenClawSource, connection: sqlite3.Connection
) -> Iterator[Turn]:
    identify = "SELECT rowid, session_id, seq, created_at FROM transcript_events"
    newest = connection.execute(f"{identify} ORDER BY rowid DESC LIMIT 1").fetchone()
    last = tuple(json.loads(poll.cursors.get("event", "[0]")))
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
    wanted = (event for event in events if _is_wanted(event[0] or "", source))
    for in_a_group, run in groupby(wanted, lambda event: _is_group(event[0] or "")):
        lines = (plain or _unpacked(packed) for _, plain, packed in run)
        yield from signed_if(
            in_a_group, turns_in(poll, "OpenClaw's database", lines, whole=not resumes)
        )
    poll.cursors["event"] = json.dumps(newest)


def _unpacked(packed: bytes) -> bytes | None:
    from compression import zstd  # Only long events are packed.

    try:
        event = zstd.ZstdDecompressor().decompress(packed, MAX_LINE + 1)
    except zstd.ZstdError, TypeError:
        raise Failure(
            "source", "OpenClaw's database holds an event in a packing that is not known"
        ) from None
    return event if len(event) <= MAX_LINE else None
