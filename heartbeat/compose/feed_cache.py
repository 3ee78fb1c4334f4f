"""The items of feeds, fetched side by side and kept for a while. A dead feed is passed over."""

import hashlib
import json
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from threading import Lock
from urllib.parse import urlsplit

from heartbeat.clients.feeds import Feed, fetch_feed
from heartbeat.clients.items import Item
from heartbeat.core.clock import MINUTE
from heartbeat.core.outcome import Failure
from heartbeat.core.tick import Tick
from heartbeat.store import notes
from heartbeat.store.home import Home
from heartbeat.store.journal import Journal

FRESH_FOR = 20 * MINUTE
TIMEOUT = 20
MOST_FETCHES = 8

# One fetch of each feed serves everyone in a sweep.
_fetches: dict[tuple[str, float], Future[Feed]] = {}
_fetches_lock = Lock()


def feed_name(url: str) -> str:
    """For the listings. Several feeds may share a host."""
    return f"{urlsplit(url).hostname} #{_digest(url)[:4]}"


def feed_items(
    home: Home, tick: Tick, journal: Journal, urls: Iterable[str]
) -> dict[str, list[Item]]:
    found, fetching = {}, {}
    with ThreadPoolExecutor(MOST_FETCHES) as pool:
        for url in urls:
            at, known = _cached(home, url)
            if known and 0 <= tick.now - at < FRESH_FOR:
                found[url] = known.items
            else:
                fetching[url] = known, _shared_fetch(pool, tick, url, known)
    for url, (known, fetch) in fetching.items():
        try:
            feed = fetch.result()
        except Failure as failure:
            journal.set_back(failure)
            continue
        found[url] = _dated(feed.items, known, tick.now)
        entry = json.dumps([tick.now, feed.etag, feed.modified, found[url]], ensure_ascii=False)
        notes.cache(home.ledger, "feeds", _digest(url), entry)
    return {url: [one._replace(feed=feed_name(url)) for one in found[url]] for url in found}


def _cached(home: Home, url: str) -> tuple[float, Feed | None]:
    if not (entry := notes.cached_one(home.ledger, "feeds", _digest(url))):
        return 0, None
    at, etag, modified, items = json.loads(entry)
    return at, Feed(etag, modified, [Item(*item) for item in items])


def _dated(items: list[Item], known: Feed | None, now: float) -> list[Item]:
    """One with no date counts from when it appeared. At the first fetch it may be years old."""
    if not known:
        return items
    seen = {(one.title, one.url): one.at for one in known.items}
    return [one._replace(at=one.at or seen.get((one.title, one.url), now)) for one in items]


def _digest(url: str) -> str:
    """A feed's address may hold a key."""
    return hashlib.sha256(url.encode()).hexdigest()[:16]


def _shared_fetch(
    pool: ThreadPoolExecutor, tick: Tick, url: str, known: Feed | None
) -> Future[Feed]:
    key = (url, tick.now // FRESH_FOR)
    with _fetches_lock:
        if key not in _fetches:
            _fetches[key] = pool.submit(fetch_feed, url, known, tick.time_left(TIMEOUT))
        return _fetches[key]
