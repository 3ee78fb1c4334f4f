"""The ledger's concerns."""

from collections.abc import Iterable
from typing import Any

from heartbeat.policy.concerns import Concern, Kind, State
from heartbeat.policy.tries import Tries
from heartbeat.store.ledger import Ledger, as_record
from heartbeat.store.retention import tidy_by

_OWN = tuple(name for name in Concern._fields if name != "tries")
_SELECT = f"SELECT {', '.join((*_OWN, *Tries._fields))} FROM concerns"
_LIVE = "(ends_at IS NULL OR ends_at > :now) AND instr(:kinds, ' ' || kind || ' ')"
_UNANSWERED = "NOT EXISTS (SELECT 1 FROM messages WHERE id = message_id AND answered)"


def find(ledger: Ledger, key: str) -> Concern | None:
    return next(iter(_select(ledger, "WHERE key = :key", key=key)), None)


def every_one(ledger: Ledger) -> list[Concern]:
    return _select(ledger, "")


def open_ones(ledger: Ledger) -> list[Concern]:
    return _select(ledger, "WHERE state = 'open'")


def said_in(ledger: Ledger, message_id: str) -> list[Concern]:
    return _select(ledger, "WHERE said_in = :id AND state = 'open' ORDER BY rowid", id=message_id)


def due_at(ledger: Ledger, at: float) -> list[Concern]:
    return _select(ledger, "WHERE next_at = :at AND kind = 'due'", at=at)


def coming_reminders(ledger: Ledger, now: float, most: int) -> list[Concern]:
    rest = "WHERE next_at > :now AND kind = 'due' ORDER BY next_at LIMIT :most"
    return _select(ledger, rest, now=now, most=most)


def newest_titles(ledger: Ledger, most: int) -> list[str]:
    query = "SELECT title FROM concerns WHERE state = 'open' ORDER BY added_at DESC LIMIT ?"
    return [title for (title,) in ledger.run(query, (most,))]


def waiting(ledger: Ledger, now: float, kinds: Iterable[Kind] = Kind) -> list[Concern]:
    """Those whose time has come, or whose unconfirmed message is to be tried again."""
    rest = f"""WHERE rowid IN (SELECT rowid FROM concerns WHERE next_at <= :now UNION
                               SELECT rowid FROM concerns WHERE retry_at <= :now AND {_UNANSWERED})
               AND {_LIVE} ORDER BY rowid"""
    return _select(ledger, rest, now=now, kinds=f" {' '.join(kinds)} ")


def count_unsaid(ledger: Ledger) -> int:
    return int(ledger.value("SELECT count(*) FROM concerns WHERE next_at IS NOT NULL"))


def next_reminder_time(ledger: Ledger, now: float, until: float) -> float | None:
    query = "SELECT min(next_at) FROM concerns WHERE next_at > ? AND next_at < ? AND kind = 'due'"
    at: float | None = ledger.value(query, now, until)
    return at


def missed(ledger: Ledger) -> list[Concern]:
    """Those that may never have reached the user, newest first."""
    return _select(ledger, f"WHERE miss != '' AND {_UNANSWERED} ORDER BY missed_at DESC")


def listed_by_commands_of(ledger: Ledger, person: str) -> list[Concern]:
    rest = "WHERE substr(source, 1, length(:owner)) = :owner AND state != 'gone'"
    return _select(ledger, rest, owner=f"{person}:")


def past_their_end(ledger: Ledger, now: float) -> list[Concern]:
    return _select(ledger, "WHERE state = 'open' AND ends_at <= :now", now=now)


def maybe_misplaced(ledger: Ledger, now: float) -> list[Concern]:
    """Those that recur or have a time to come, and those that bear a time from the future."""
    rest = """WHERE every != '' OR due > :now OR (state = 'expired' AND ends_at > :now)
              OR max(added_at, coalesce(said_at, 0), coalesce(missed_at, 0)) > :now"""
    return _select(ledger, rest, now=now)


def save(ledger: Ledger, concern: Concern) -> None:
    ledger.put(
        "concerns", {name: getattr(concern, name) for name in _OWN} | concern.tries._asdict()
    )
    if concern.state is State.OPEN and concern.ends_at:
        tidy_by(ledger, concern.ends_at)


def delete(ledger: Ledger, concern: Concern) -> None:
    ledger.run("DELETE FROM concerns WHERE key = ?", (concern.key,))


def _select(ledger: Ledger, rest: str, **values: Any) -> list[Concern]:
    rows = ledger.run(f"{_SELECT} {rest}", values)
    return [
        as_record(Concern, (*row[: len(_OWN)], as_record(Tries, row[len(_OWN) :]))) for row in rows
    ]
