"""What the user said: the words for three days, and their times for good."""

import json
import zlib
from enum import IntEnum
from typing import NamedTuple

from heartbeat.core.clock import DAY, FOREVER, HOUR
from heartbeat.core.values import Role, Turn
from heartbeat.policy.habits import Habits
from heartbeat.store.ledger import Ledger

_TURNS = "SELECT at, role, text FROM words"


class Progress(IntEnum):
    NEW = 0  # waiting for the rules
    HANDLED = 1  # waiting for the model's reading
    READ = 2


class NewRow(NamedTuple):
    place: int
    turn: Turn


def last_heard(ledger: Ledger, now: float) -> float | None:
    at: float | None = ledger.value("SELECT max(at) FROM activity WHERE at <= ?", now + DAY)
    return at


def first_heard(ledger: Ledger) -> float:
    """FOREVER if never, so that no message lies after it."""
    return ledger.value("SELECT min(at) FROM activity") or FOREVER


def count_between(ledger: Ledger, start: float, end: float, most: int) -> int:
    query = "SELECT count(*) FROM (SELECT 1 FROM activity WHERE at BETWEEN ? AND ? LIMIT ?)"
    return int(ledger.value(query, start, end, most))


def add_time(ledger: Ledger, at: float) -> bool:
    """Returns whether it is the first in its hour."""
    hour = at // HOUR * HOUR
    first = not ledger.value("SELECT 1 FROM activity WHERE at >= ? AND at < ?", hour, hour + HOUR)
    ledger.run("INSERT OR IGNORE INTO activity (at) VALUES (?)", (at,))
    return first


def add(ledger: Ledger, turn: Turn) -> bool:
    """Returns whether the row is new.

    Its checksum outlives the words, so that a forgotten row is not learned again.
    """
    digest = zlib.crc32(f"{turn.role} {turn.text}".encode())
    progress = Progress.READ if turn.role is Role.ASSISTANT else Progress.NEW
    query = "INSERT OR IGNORE INTO words (at, digest, role, text, stage) VALUES (?, ?, ?, ?, ?)"
    return ledger.run(query, (turn.at, digest, turn.role, turn.text, progress)).rowcount == 1


def new_rows(ledger: Ledger, most: int) -> list[NewRow]:
    """Oldest first."""
    query = "SELECT rowid, at, role, text FROM words WHERE stage = ? ORDER BY at, rowid LIMIT ?"
    rows = ledger.run(query, (Progress.NEW, most))
    return [NewRow(place, Turn(at, Role(role), text)) for place, at, role, text in rows]


def mark_handled(ledger: Ledger, row: NewRow) -> bool:
    """Returns False if another command got there first."""
    query = "UPDATE words SET stage = ? WHERE rowid = ? AND stage = ?"
    return ledger.run(query, (Progress.HANDLED, row.place, Progress.NEW)).rowcount == 1


def take_unread(ledger: Ledger, most: int) -> list[Turn]:
    """The user's latest turns that no model has read, oldest first. They count as read now."""
    query = f"{_TURNS} WHERE stage = ? AND role = 'user' AND text != '' ORDER BY at DESC LIMIT ?"
    turns = _oldest_first(ledger, query, Progress.HANDLED, most)
    ledger.run("UPDATE words SET stage = ? WHERE stage = ?", (Progress.READ, Progress.HANDLED))
    return turns


def last_turns(ledger: Ledger, since: float, now: float, count: int) -> list[Turn]:
    query = f"""{_TURNS} WHERE at > ? AND at <= ? AND text != '' AND role IN ('user', 'assistant')
                ORDER BY at DESC LIMIT ?"""
    return _oldest_first(ledger, query, since, now + DAY, count)


def habits(ledger: Ledger) -> Habits | None:
    row = ledger.run("SELECT first, latest, lately, hours FROM habits").fetchone()
    if not row:
        return None
    first, latest, lately, hours = row
    return Habits(first, latest, lately, tuple(json.loads(hours)))


def save_habits(ledger: Ledger, known: Habits | None) -> None:
    ledger.run("DELETE FROM habits")
    if known:
        hours = json.dumps([round(count, 4) for count in known.hours])
        ledger.put("habits", known._asdict() | {"hours": hours})


def _oldest_first(ledger: Ledger, newest_first: str, *values: object) -> list[Turn]:
    return [Turn(at, Role(role), text) for at, role, text in ledger.run(newest_first, values)][::-1]
