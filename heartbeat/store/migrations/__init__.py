"""The ledger's format. A released step is never edited: a change is a new step."""

import sqlite3

from heartbeat.store.migrations import format_1, format_2, format_3

MIGRATIONS = (format_1.create, format_2.upgrade, format_3.upgrade)


def migrate(connection: sqlite3.Connection) -> None:
    """In one transaction, so that a migration that is killed leaves the old format whole."""
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        # Read under the lock, since another command may have migrated it meanwhile.
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        for number, step in enumerate(MIGRATIONS[version:], version + 1):
            step(connection)
            connection.execute(f"PRAGMA user_version = {number}")
