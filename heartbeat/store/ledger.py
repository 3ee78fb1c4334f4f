"""state.db: opening it, its transactions, and rows as records.

All SQL stands in this folder, behind named functions.
"""

import re
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from enum import Enum
from functools import cache
from pathlib import Path
from typing import Any

from heartbeat.core.files import make_folder, replace_file
from heartbeat.core.outcome import Failure
from heartbeat.core.tuples import NamedTuple
from heartbeat.store.locks import folder_lock
from heartbeat.store.migrations import MIGRATIONS, migrate

FILE = "state.db"
LOCK_PATIENCE = 10


class Ledger:
    def __init__(self, connection: sqlite3.Connection, shared: bool) -> None:
        self.connection = connection
        self.run = connection.execute
        self._shared = shared  # other processes may write to it
        self._states: dict[type, Any] = {}

    def value(self, query: str, *values: Any) -> Any:
        row = self.run(query, values).fetchone()
        return row[0] if row else None

    def select[R: NamedTuple](self, kind: type[R], rest: str, *values: Any) -> list[R]:
        """`rest` is the query from its table's name on."""
        rows = self.run(f"SELECT {', '.join(kind._fields)} FROM {rest}", values)
        return [as_record(kind, row) for row in rows]

    def put(self, table: str, row: Mapping[str, Any]) -> None:
        marks = ", ".join("?" for _ in row)
        query = f"INSERT OR REPLACE INTO {table} ({', '.join(row)}) VALUES ({marks})"
        self.run(query, tuple(row.values()))

    def state[R: NamedTuple](self, kind: type[R]) -> R:
        """One of the types of policy.state, from the one-row table that is named after it."""
        if kind not in self._states:
            (self._states[kind],) = self.select(kind, _table_of(kind))
        found: R = self._states[kind]
        return found

    def save(self, state: NamedTuple) -> None:
        if state != self.state(type(state)):
            columns = ", ".join(f"{name} = :{name}" for name in state._fields)
            self.run(f"UPDATE {_table_of(type(state))} SET {columns}", state._asdict())
            self._states[type(state)] = state

    def change[R: NamedTuple](self, kind: type[R], transition: Callable[[R], R]) -> None:
        """Read, change and save a state, with no other writer in between."""
        with self.transaction():
            self.save(transition(self.state(kind)))

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Takes the write lock first, so what is read inside still holds at the commit.

        A nested one joins in.
        """
        if self.connection.in_transaction:
            yield
            return
        self.run("BEGIN IMMEDIATE")
        self.refresh()
        try:
            yield
            self.run("COMMIT")
        except BaseException:
            self._states.clear()
            self.connection.rollback()
            raise

    def refresh(self) -> None:
        """Forget what was read, since another process may have changed it."""
        if self._shared:
            self._states.clear()

    def make_read_only(self) -> None:
        self.run("PRAGMA query_only = ON")

    def scrub(self) -> None:
        """Rewrite the file: secure_delete leaves stale copies where SQLite has moved rows."""
        if self._shared:
            self.run("VACUUM")

    def close(self) -> None:
        self.connection.close()


def as_record[R: NamedTuple](kind: type[R], row: Any) -> R:
    """With its flags and closed sets as their own types."""
    values = list(row)
    for place, convert in _conversions(kind):
        values[place] = convert(values[place])
    return kind(*values)


@cache
def _conversions(kind: type) -> list[tuple[int, type]]:
    return [
        (place, field)
        for place, field in enumerate(kind.__annotations__.values())
        if isinstance(field, type) and issubclass(field, bool | Enum)
    ]


@cache
def _table_of(kind: type) -> str:
    return re.sub("(?<=.)(?=[A-Z])", "_", kind.__name__).lower()


def open_ledger(folder: Path) -> Ledger:
    path = folder / FILE
    if not path.exists():
        _create(folder, path)
    connection = _connect(path)
    connection.execute("PRAGMA secure_delete = ON")
    _upgrade(connection, path)
    return Ledger(connection, shared=True)


def scratch_ledger(copy_of: Path | None = None) -> Ledger:
    """A ledger in memory: empty for a simulation, or a copy of a folder's for a dry run."""
    connection = _connect(":memory:")
    if copy_of and (path := copy_of / FILE).exists():
        with closing(_connect(path)) as original:
            # Reading first bounds the wait for a lock; backup() alone would retry for ever.
            original.executescript("BEGIN; SELECT 1 FROM sqlite_master")
            original.backup(connection)
        _upgrade(connection, path)
    else:
        connection.deserialize(_empty_ledger())
    return Ledger(connection, shared=False)


def as_failure(error: sqlite3.Error, folder: Path) -> Failure:
    sentence = f"{folder / FILE} cannot be used: {error}"
    if type(error) is sqlite3.DatabaseError or "no such" in str(error):
        sentence += (
            "; restore it from a backup, or move it away to start afresh"
            " (the logs still guard the cap)"
        )
    return Failure("ledger", sentence)


def _connect(path: Path | str) -> sqlite3.Connection:
    return sqlite3.connect(path, timeout=LOCK_PATIENCE, isolation_level=None)


@cache
def _empty_ledger() -> bytes:
    with closing(_connect(":memory:")) as connection:
        migrate(connection)
        connection.execute("VACUUM")
        return connection.serialize()


def _create(folder: Path, path: Path) -> None:
    """The file appears whole or not at all, so an empty one is known to be damage."""
    make_folder(folder)
    with folder_lock(folder, LOCK_PATIENCE) as held:
        if not path.exists():
            if not held:
                raise Failure("ledger", f"{folder} is locked by another command")
            replace_file(path, _empty_ledger())


def _upgrade(connection: sqlite3.Connection, path: Path) -> None:
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version < 1:
        raise sqlite3.DatabaseError("it is empty, or another program's file")
    if version > len(MIGRATIONS):
        newer = f"was written by a newer heartbeat (format {version})"
        raise Failure("ledger", f"{path} {newer}; upgrade this one")
    if version < len(MIGRATIONS):
        migrate(connection)
