"""state.db: opening it, transactions, and the small facts and notes in it."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from heartbeat.core.files import make_folder, replace_file
from heartbeat.core.outcome import Failure
from heartbeat.core.values import State
from heartbeat.store.locks import folder_lock
from heartbeat.store.migrations import MIGRATIONS

FILE = "state.db"
LOCK_PATIENCE = 10


class Ledger:
    def __init__(self, connection: sqlite3.Connection, shared: bool) -> None:
        self.connection = connection
        self.run = connection.execute
        self._shared = shared
        self._state: State | None = None

    def value(self, query: str, *values: Any) -> Any:
        row = self.run(query, values).fetchone()
        return row[0] if row else None

    def put(self, table: str, row: tuple[Any, ...]) -> None:
        self.run(f"INSERT OR REPLACE INTO {table} VALUES ({','.join('?' * len(row))})", row)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Takes the write lock first, so what is read inside still holds at the commit. A nested one joins in."""
        if self.connection.in_transaction:
            yield
            return
        self.run("BEGIN IMMEDIATE")
        self.refresh()
        try:
            yield
            self.run("COMMIT")
        except BaseException:
            self._state = None
            self.connection.rollback()
            raise

    def refresh(self) -> None:
        if self._shared:
            self._state = None

    @property
    def state(self) -> State:
        if self._state is None:
            self._state = State(**dict(self.run("SELECT name, value FROM state")))
        return self._state

    def update(self, **changes: Any) -> None:
        with self.transaction():
            state = self.state
            changed = [(name, value) for name, value in changes.items() if getattr(state, name) != value]
            self.connection.executemany("INSERT OR REPLACE INTO state VALUES (?, ?)", changed)
            self._state = state._replace(**changes)

    def tidy_by(self, at: float) -> None:
        """Something expires then; upkeep does nothing before the earliest such time."""
        if at < self.state.tidy_at:
            self.update(tidy_at=at)

    def notes(self, shelf: str) -> dict[str, str]:
        """Reading positions, cached feeds and models' quirks: things that can be found again if lost."""
        return dict(self.run("SELECT name, value FROM notes WHERE shelf = ?", (shelf,)))

    def note(self, shelf: str, name: str, value: str | None) -> None:
        if value is None:
            self.run("DELETE FROM notes WHERE shelf = ? AND name = ?", (shelf, name))
        else:
            self.put("notes", (shelf, name, value))

    def scrub(self) -> None:
        """Rewrite the file: secure_delete alone leaves stale copies where SQLite has moved rows between pages."""
        if self._shared:
            self.run("VACUUM")


def open_ledger(folder: str) -> Ledger:
    path = os.path.join(folder, FILE)
    if not os.path.exists(path):
        _create(folder, path)
    connection = _connect(path)
    _upgrade(connection, path)
    connection.execute("PRAGMA secure_delete = ON")
    return Ledger(connection, shared=True)


def scratch_ledger(copy_of: str | None = None) -> Ledger:
    """A ledger in memory: empty for a simulation, or a copy of a folder's for a dry run."""
    connection = _connect(":memory:")
    path = os.path.join(copy_of, FILE) if copy_of else ""
    if os.path.exists(path):
        with closing(_connect(path)) as original:
            # Reading first bounds the wait for a lock; backup() alone would retry for ever.
            original.executescript("BEGIN; SELECT 1 FROM sqlite_master")
            original.backup(connection)
        _upgrade(connection, path)
    else:
        _migrate(connection, 0)
    return Ledger(connection, shared=False)


def _connect(path: str) -> sqlite3.Connection:
    return sqlite3.connect(path, timeout=LOCK_PATIENCE, isolation_level=None)


def _create(folder: str, path: str) -> None:
    """The file appears whole or not at all, so an empty one is known to be damage and not a fresh start."""
    make_folder(folder)
    with folder_lock(folder, LOCK_PATIENCE) as held:
        if not os.path.exists(path):
            if not held:
                raise Failure("ledger", f"{folder} is locked by another command")
            replace_file(path, scratch_ledger().connection.serialize())


def _upgrade(connection: sqlite3.Connection, path: str) -> None:
    version = connection.execute("PRAGMA user_version").fetchone()[0]
    if version < 1:
        raise sqlite3.DatabaseError("it is empty, or another program's file")
    if version > len(MIGRATIONS):
        raise Failure("ledger", f"{path} was written by a newer heartbeat (format {version}); upgrade this one")
    _migrate(connection, version)


def _migrate(connection: sqlite3.Connection, version: int) -> None:
    for number, script in enumerate(MIGRATIONS[version:], version + 1):
        connection.executescript(f"BEGIN IMMEDIATE; {script} PRAGMA user_version = {number}; COMMIT")
