"""What the user said: the words for three days, and their times for good."""

import zlib
from collections.abc import Iterator

from heartbeat.core.clock import DAY, FOREVER, HOUR
from heartbeat.core.values import Turn
from heartbeat.store.ledger import Ledger

# A row's stage: waiting for the rules, waiting for the model's reading, or finished with.
NEW, HANDLED, READ = 0, 1, 2


def last_heard(ledger: Ledger, now: float) -> float | None:
    at: float | None = ledger.value("SELECT max(at) FROM activity WHERE at <= ?", now + DAY)
    return at


def first_heard(ledger: Ledger) -> float:
    """FOREVER if never, so that no message lies after it."""
    return ledger.value("SELECT min(at) FROM activity") or FOREVER


def add_time(ledger: Ledger, at: float) -> bool:
    """Returns whether it is the first in its hour."""
    hour = at // HOUR * HOUR
    first = not ledger.value("SELECT 1 FROM activity WHERE at >= ? AND at < ?", hour, hour + HOUR)
    ledger.run("INSERT OR IGNORE INTO activity VALUES (?)", (at,))
    return first


def add(ledger: Ledger, turn: Turn) -> bool:
    """Returns whether the row is new. The checksum outlives the words, so a forgotten row is not learned again."""
    digest = zlib.crc32(f"{turn.role} {turn.text}".encode())
    row = (turn.at, digest, turn.role, turn.text, READ if turn.role == "assistant" else NEW)
    return ledger.run("INSERT OR IGNORE INTO words VALUES (?, ?, ?, ?, ?)", row).rowcount == 1


def any_new(ledger: Ledger) -> bool:
    return bool(ledger.value("SELECT 1 FROM words WHERE stage = ?", NEW))


def take_new(ledger: Ledger) -> Iterator[Turn]:
    """Each new row, oldest first, marked as handled."""
    query = "SELECT rowid, at, role, text FROM words WHERE stage = ? ORDER BY at, rowid LIMIT 200"
    while rows := ledger.run(query, (NEW,)).fetchall():
        for place, *turn in rows:
            ledger.run("UPDATE words SET stage = ? WHERE rowid = ?", (HANDLED, place))
            yield Turn(*turn)


def take_unread(ledger: Ledger, most: int) -> list[Turn]:
    query = "SELECT at, role, text FROM words WHERE stage = ? AND role = 'user' AND text != '' ORDER BY at DESC LIMIT ?"
    turns = [Turn(*row) for row in ledger.run(query, (HANDLED, most))]
    ledger.run("UPDATE words SET stage = ? WHERE stage = ?", (READ, HANDLED))
    return turns[::-1]


def last_turns(ledger: Ledger, since: float, now: float, count: int) -> list[Turn]:
    query = """SELECT at, role, text FROM words WHERE at > ? AND at <= ? AND text != ''
               AND role IN ('user', 'assistant') ORDER BY at DESC LIMIT ?"""
    return [Turn(*row) for row in ledger.run(query, (since, now + DAY, count))][::-1]


def count_between(ledger: Ledger, start: float, end: float, most: int) -> int:
    query = "SELECT count(*) FROM (SELECT 1 FROM activity WHERE at BETWEEN ? AND ? LIMIT ?)"
    return int(ledger.value(query, start, end, most))
