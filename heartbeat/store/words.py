"""What the user said: the words for three days, and their times for good."""

import json
import zlib
from enum import IntEnum

from heartbeat.core.clock import DAY, FOREVER, HOUR
from heartbeat.core.tuples import NamedTuple
from heartbeat.core.values import Origin, Role, Turn
from heartbeat.policy.habits import Habits
from heartbeat.store.ledger import Ledger


class Progress(IntEnum):
    NEW = 0  # waiting for the rules
    HANDLED = 1  # waiting for the model's reading
    READ = 2
    ASKS = 3  # waiting likewise, and it may be a request that the rules could not settle
    SETTLED = 4  # waiting likewise, and the rules have done what it asked


_UNREAD = (
    f"stage IN ({Progress.HANDLED}, {Progress.ASKS}, {Progress.SETTLED})"
    " AND role = 'user' AND text != ''"
)


class Unread(NamedTuple):
    place: int
    progress: Progress
    turn: Turn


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


def add(ledger: Ledger, turn: Turn, as_typed: str = "") -> bool:
    """Returns whether the row is new. `as_typed` is kept only until the rules have read it.

    Its checksum outlives the words, so that a forgotten row is not learned again.
    """
    digest = zlib.crc32(f"{turn.role} {turn.text}".encode())
    progress = Progress.READ if turn.role is Role.ASSISTANT else Progress.NEW
    row = (turn.at, digest, turn.role, turn.text, progress, turn.origin, as_typed)
    return ledger.run("INSERT OR IGNORE INTO words VALUES (?, ?, ?, ?, ?, ?, ?)", row).rowcount == 1


def has_any_at(ledger: Ledger, at: float) -> bool:
    return bool(ledger.value("SELECT 1 FROM words WHERE at = ? AND text != ''", at))


def new_rows(ledger: Ledger, most: int) -> list[NewRow]:
    """Oldest first."""
    query = """SELECT rowid, at, role, coalesce(nullif(as_typed, ''), text), origin FROM words
               WHERE stage = ? ORDER BY at, rowid LIMIT ?"""
    return [NewRow(place, _turn(*row)) for place, *row in ledger.run(query, (Progress.NEW, most))]


def claim(ledger: Ledger, row: NewRow) -> bool:
    """Returns False if another command got there first."""
    query = "UPDATE words SET stage = ?, as_typed = '' WHERE rowid = ? AND stage = ?"
    return ledger.run(query, (Progress.READ, row.place, Progress.NEW)).rowcount == 1


def mark(ledger: Ledger, row: NewRow, progress: Progress) -> None:
    ledger.run("UPDATE words SET stage = ? WHERE rowid = ?", (progress, row.place))


def blank(ledger: Ledger, at: float) -> None:
    ledger.run("UPDATE words SET text = '' WHERE at = ? AND stage != ?", (at, Progress.NEW))


def unread(ledger: Ledger, most: int) -> list[Unread]:
    """By the model. Requests come first, the oldest of them first, and then the newest others."""
    query = f"""SELECT rowid, stage, at, role, text, origin FROM words WHERE {_UNREAD}
                ORDER BY CASE stage WHEN {Progress.ASKS} THEN -1e12 + at ELSE -at END LIMIT ?"""
    rows = ledger.run(query, (most,))
    return [Unread(place, Progress(stage), _turn(*row)) for place, stage, *row in rows]


def mark_read(ledger: Ledger, read: list[Unread]) -> list[Unread]:
    """And the talk before them that did not fit. Returns those that were still there to read."""
    query = f"UPDATE words SET stage = {Progress.READ} WHERE {_UNREAD} AND "
    marked = [one for one in read if ledger.run(query + "rowid = ?", (one.place,)).rowcount]
    latest = max((one.turn.at for one in read), default=0)
    ledger.run(query + f"at <= ? AND stage != {Progress.ASKS}", (latest,))
    return marked


def count_unsettled(ledger: Ledger, start: float, end: float) -> int:
    """Of the user's turns between the two, those that were not just a request."""
    query = "SELECT count(*) FROM words WHERE at >= ? AND at < ? AND role = 'user' AND stage != ?"
    return int(ledger.value(query, start, end, Progress.SETTLED))


def last_turns(ledger: Ledger, since: float, now: float, count: int) -> list[Turn]:
    """Oldest first."""
    query = """SELECT at, role, text, origin FROM words
               WHERE at > ? AND at <= ? AND text != '' AND role IN ('user', 'assistant')
               ORDER BY at DESC LIMIT ?"""
    return [_turn(*row) for row in ledger.run(query, (since, now + DAY, count))][::-1]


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


def _turn(at: float, role: str, text: str, origin: int) -> Turn:
    return Turn(at, Role(role), text, origin=Origin(origin))
