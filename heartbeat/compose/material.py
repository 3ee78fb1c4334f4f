"""Things to talk about, fetched once a roll has triggered. A dead source is passed over."""

import hashlib
import json
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from threading import Lock

from heartbeat.clients import process
from heartbeat.clients.feeds import Feed, fetch_feed
from heartbeat.clients.items import Item, make_item
from heartbeat.clients.search import search
from heartbeat.core.clock import MINUTE, WEEK
from heartbeat.core.outcome import Failure
from heartbeat.core.tick import Tick
from heartbeat.language.credentials import has_credential
from heartbeat.language.naming import mentions_topic
from heartbeat.settings.schema import Sub
from heartbeat.store import notes, topics
from heartbeat.store.home import Home
from heartbeat.store.journal import Journal

FRESH_FOR = 20 * MINUTE
TIMEOUT = 20
MOST_FETCHES = 8

# One fetch of each feed serves everyone in a sweep.
_fetches: dict[tuple[str, float], Future[Feed]] = {}
_fetches_lock = Lock()


def material_for(home: Home, tick: Tick, journal: Journal, sub: Sub) -> list[Item]:
    """Unused items from the first of its command, feeds and search that has any."""
    sources: list[tuple[object, Callable[[], list[Item]]]] = [
        (sub.command, lambda: _printed(home, tick, sub.command)),
        (sub.feeds, lambda: _newest(feed_items(home, tick, journal, sub.feeds), tick.now)),
        (sub.search, lambda: _searched(home, tick, sub.search)),
    ]
    for configured, gather in sources:
        try:
            if configured and (items := unused(home, gather())):
                return items
        except Failure as failure:
            journal.set_back(failure)
    return []


def unused(home: Home, items: Iterable[Item]) -> list[Item]:
    fresh = (item for item in items if not topics.was_used(home.ledger, item.keys))
    muted = topics.muted(home.ledger)
    return [item for item in fresh if _is_fit(f"{item.title} {item.summary}", muted)]


def _is_fit(text: str, muted: list[str]) -> bool:
    return not has_credential(text) and not any(mentions_topic(text, name) for name in muted)


def feed_items(
    home: Home, tick: Tick, journal: Journal, urls: Iterable[str]
) -> dict[str, list[Item]]:
    cached, found, fetching = notes.cached(home.ledger, "feeds"), {}, {}
    with ThreadPoolExecutor(MOST_FETCHES) as pool:
        for url in urls:
            at, etag, modified, items = json.loads(cached.get(_name(url), '[0, "", "", []]'))
            found[url] = [Item(*item) for item in items]
            if not 0 <= tick.now - at < FRESH_FOR:
                known = Feed(etag, modified, found[url]) if at else None
                fetching[url] = _shared_fetch(pool, tick, url, known)
    for url, fetch in fetching.items():
        try:
            feed = fetch.result()
        except Failure as failure:
            journal.set_back(failure)
            found[url] = []
            continue
        # An item with no date counts from when it was first seen.
        first_seen = {item.title: item.at for item in found[url]}
        found[url] = [
            item._replace(at=item.at or first_seen.get(item.title) or tick.now)
            for item in feed.items
        ]
        entry = json.dumps([tick.now, feed.etag, feed.modified, found[url]], ensure_ascii=False)
        notes.cache(home.ledger, "feeds", _name(url), entry)
    return found


def _name(url: str) -> str:
    """A digest, since a feed's address may hold a key."""
    return hashlib.sha256(url.encode()).hexdigest()[:16]


def _shared_fetch(
    pool: ThreadPoolExecutor, tick: Tick, url: str, known: Feed | None
) -> Future[Feed]:
    key = (url, tick.now // FRESH_FOR)
    with _fetches_lock:
        if key not in _fetches:
            _fetches[key] = pool.submit(fetch_feed, url, known, tick.time_left(TIMEOUT))
        return _fetches[key]


def _newest(by_feed: dict[str, list[Item]], now: float) -> list[Item]:
    fresh = (item for items in by_feed.values() for item in items if now - (item.at or 0) < WEEK)
    return sorted(fresh, key=lambda item: -(item.at or 0))


def _searched(home: Home, tick: Tick, query: str) -> list[Item]:
    engine = home.settings.search
    return search(engine, query, tick.time_left(engine.timeout)) if engine else []


def _printed(home: Home, tick: Tick, command: tuple[str, ...]) -> list[Item]:
    """JSON lines with a title, or else plain text as one item."""
    patience = tick.time_left(TIMEOUT)
    output = process.output_of("material", command, home.place(), patience, limit=1_000_000)
    text, items = output.decode("utf-8-sig", "replace"), []
    for line in text.splitlines()[:200]:
        with suppress(ValueError, AttributeError, RecursionError):
            row = json.loads(line)
            summary = row.get("summary") or row.get("detail")
            items.append(make_item(row.get("title"), summary, row.get("url")))
    whole = make_item(text, text[190:] if len(text) > 200 else "")
    return [item for item in items if item.title] or ([whole] if whole.title else [])
