"""Notes on the outside world."""

from heartbeat.core.tuples import NamedTuple
from heartbeat.store.ledger import Ledger


class Integration(NamedTuple):
    """What `integrate` did, for `--undo`."""

    host: str
    workspace: str
    added_source: bool


def cached(ledger: Ledger, namespace: str) -> dict[str, str]:
    """Reading positions, feeds and models' quirks: things that can be found again if lost."""
    return dict(ledger.run("SELECT name, value FROM cache WHERE namespace = ?", (namespace,)))


def cached_one(ledger: Ledger, namespace: str, name: str) -> str | None:
    query = "SELECT value FROM cache WHERE namespace = ? AND name = ?"
    value: str | None = ledger.value(query, namespace, name)
    return value


def cache(ledger: Ledger, namespace: str, name: str, value: str | None) -> None:
    """None removes the entry."""
    if value is None:
        ledger.run("DELETE FROM cache WHERE namespace = ? AND name = ?", (namespace, name))
    else:
        ledger.put("cache", {"namespace": namespace, "name": name, "value": value})


def integration(ledger: Ledger, host: str) -> Integration | None:
    return next(iter(ledger.select(Integration, "integration WHERE host = ?", host)), None)


def save_integration(ledger: Ledger, done: Integration) -> None:
    ledger.put("integration", done._asdict())


def forget_integration(ledger: Ledger, host: str) -> None:
    ledger.run("DELETE FROM integration WHERE host = ?", (host,))
