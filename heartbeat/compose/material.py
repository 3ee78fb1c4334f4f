"""Things to talk about, fetched only once a roll has triggered. A dead source is logged and passed over."""

import hashlib
import json
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from threading import Lock
from typing import TYPE_CHECKING

from heartbeat.core.clock import MINUTE, WEEK
from heartbeat.core.outcome import Failure
from heartbeat.language.credentials import has_credential
from heartbeat.outside import process
from heartbeat.outside.items import Item, make_item
from heartbeat.settings.schema import Sub
from heartbeat.store.home import Home

if TYPE_CHECKING:
    from heartbeat.outside.feeds import Feed

FRESH_FOR = 20 * MINUTE
TIMEOUT = 20
AT_ONCE = 8

# One fetch of each feed serves everyone in a sweep.
_fetches: dict[tuple[str, float], "Future[Feed]"] = {}
_fetches_lock = Lock()


def material_for(home: Home, sub: Sub) -> list[Item]:
    """Unused items from the first of its command, feeds and search that has any."""
    sources: list[tuple[object, Callable[[], list[Item]]]] = [
        (sub.command, lambda: _printed(home, sub.command)),
        (sub.feeds, lambda: _newest(home, sub.feeds)),
        (sub.search, lambda: _searched(home, sub.search)),
    ]
    for configured, gather in sources:
        try:
            if configured and (items := unused(home, gather())):
                return items
        except Failure as failure:
            home.event("failed", "material", failure.sentence)
    return []


def unused(home: Home, items: Iterable[Item]) -> list[Item]:
    query = "SELECT 1 FROM used_items WHERE key = ?"
    fresh = (item for item in items if not any(home.ledger.value(query, key) for key in item.keys))
    return [item for item in fresh if not has_credential(f"{item.title} {item.summary}")]


def feed_items(home: Home, urls: Iterable[str]) -> dict[str, list[Item]]:
    from heartbeat.outside.feeds import Feed

    # By digest, since a feed's address may hold a key.
    names = {url: hashlib.sha256(url.encode()).hexdigest()[:16] for url in urls}
    notes, found, fetching = home.ledger.notes("feeds"), {}, {}
    with ThreadPoolExecutor(AT_ONCE) as pool:
        for url, name in names.items():
            at, etag, modified, items = json.loads(notes.get(name, '[0, "", "", []]'))
            found[url] = [Item(*item) for item in items]
            if not 0 <= home.now - at < FRESH_FOR:
                fetching[url] = _shared_fetch(pool, home, url, Feed(etag, modified, found[url]) if at else None)
    for url, fetch in fetching.items():
        try:
            feed = fetch.result()
        except Failure as failure:
            home.event("failed", "material", failure.sentence)
            found[url] = []
            continue
        # An item with no date counts from when it was first seen.
        first_seen = {item.title: item.at for item in found[url]}
        found[url] = [item._replace(at=item.at or first_seen.get(item.title) or home.now) for item in feed.items]
        home.ledger.note("feeds", names[url], json.dumps([home.now, *feed[:2], found[url]], ensure_ascii=False))
    return found


def _shared_fetch(pool: ThreadPoolExecutor, home: Home, url: str, known: "Feed | None") -> "Future[Feed]":
    from heartbeat.outside.feeds import fetch_feed

    key = (url, home.now // FRESH_FOR)
    with _fetches_lock:
        if key not in _fetches:
            _fetches[key] = pool.submit(fetch_feed, url, known, home.time_left(TIMEOUT))
        return _fetches[key]


def _newest(home: Home, feeds: tuple[str, ...]) -> list[Item]:
    items = [item for items in feed_items(home, feeds).values() for item in items]
    return sorted((item for item in items if home.now - (item.at or 0) < WEEK), key=lambda item: -(item.at or 0))


def _searched(home: Home, query: str) -> list[Item]:
    from heartbeat.outside.search import search

    engine = home.settings.search
    return search(engine, query, home.time_left(engine.timeout)) if engine else []


def _printed(home: Home, command: tuple[str, ...]) -> list[Item]:
    """JSON lines with a title, or else plain text as one item."""
    output = process.output_of("material", command, home.place(), home.time_left(TIMEOUT), limit=1_000_000)
    text, items = output.decode("utf-8-sig", "replace"), []
    for line in text.splitlines()[:200]:
        with suppress(ValueError, AttributeError, RecursionError):
            row = json.loads(line)
            items.append(make_item(row.get("title"), row.get("summary") or row.get("detail"), row.get("url")))
    whole = make_item(text, text[190:] if len(text) > 200 else "")
    return [item for item in items if item.title] or ([whole] if whole.title else [])
