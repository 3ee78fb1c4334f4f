"""Things to talk about, fetched once a roll has triggered. A dead source is passed over."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice

from heartbeat.clients import process
from heartbeat.clients.items import Item, make_item, text_of
from heartbeat.clients.search import search
from heartbeat.compose.feed_cache import TIMEOUT, feed_items, feed_name
from heartbeat.core.clock import WEEK, within
from heartbeat.core.outcome import Failure
from heartbeat.core.tick import Tick
from heartbeat.language.credentials import has_credential
from heartbeat.language.diet import diet_in
from heartbeat.language.headlines import holds_phrase, is_grim
from heartbeat.language.naming import mentions_topic
from heartbeat.policy.retention import USED_HEADLINES
from heartbeat.policy.roulette import FEEDS, interest_weight
from heartbeat.settings.schema import Sub
from heartbeat.settings.services import SearchFeed
from heartbeat.store import topics
from heartbeat.store.home import Home
from heartbeat.store.journal import Journal

MOST_ITEMS = 10


def material_for(home: Home, tick: Tick, journal: Journal, name: str, sub: Sub) -> list[Item]:
    """Best first, from the first source that has any: its own, and then the general feeds."""

    def in_the_news() -> list[Item]:
        items = from_feeds(home, tick, journal, home.settings.news.feeds)
        return [item for item in items if holds_phrase(item.text, name)]

    sources: list[tuple[object, Callable[[], list[Item]]]] = [
        (sub.command, lambda: _printed(home, tick, sub.command)),
        (sub.feeds, lambda: from_feeds(home, tick, journal, sub.feeds)),
        (sub.query(name), lambda: searched(home, tick, journal, sub.query(name))),
        (sub.search is not False, in_the_news),
    ]
    for is_configured, gather in sources:
        try:
            if is_configured and (items := list(islice(fit(home, tick, gather()), MOST_ITEMS))):
                return items
        except Failure as failure:
            journal.set_back(failure)
    return []


def fit(home: Home, tick: Tick, items: list[Item]) -> Iterator[Item]:
    """Those that are unused, and fit for small talk with this user."""
    if not items:  # The diet costs a reading of every memory.
        return
    muted = topics.muted(home.ledger)
    diet = diet_in(memory.gist for memory in home.pages.all())
    for item in items:
        if _was_used(home, tick, item) or is_grim(item.text) or has_credential(item.text):
            continue
        if not (diet.rules_out(item.text) or any(mentions_topic(item.text, one) for one in muted)):
            yield item


def from_feeds(home: Home, tick: Tick, journal: Journal, urls: Iterable[str]) -> list[Item]:
    """The last week's items, newest first, from the feeds that are not marked down."""
    interests = topics.interests(home.ledger)
    liked = [url for url in urls if interest_weight(interests.get((FEEDS, feed_name(url)), 0))]
    items = (item for each in feed_items(home, tick, journal, liked).values() for item in each)
    return _newest(items, tick)


def searched(home: Home, tick: Tick, journal: Journal, query: str) -> list[Item]:
    engine = home.settings.search
    if isinstance(engine, SearchFeed):
        found = from_feeds(home, tick, journal, [engine.url_for(query)])
    else:
        found = search(engine, query, tick.time_left(engine.timeout)) if engine else []
        # The engine was asked for the last week alone, which must do where it dates nothing.
        found = _newest(found, tick) if any(item.at for item in found) else found
    return sorted(found, key=lambda item: not holds_phrase(item.text, query))


def _newest(items: Iterable[Item], tick: Tick) -> list[Item]:
    fresh = (item for item in items if within(item.at, WEEK, tick.now))
    return sorted(fresh, key=lambda item: -(item.at or 0))


def _was_used(home: Home, tick: Tick, item: Item) -> bool:
    """Its link ever, or its headline lately."""
    times = [topics.last_used(home.ledger, key) for key in item.keys]
    if not times:
        return False
    return times[-1] is not None or within(times[0], USED_HEADLINES, tick.now)


def _printed(home: Home, tick: Tick, command: tuple[str, ...]) -> list[Item]:
    """JSON lines with a title, or else plain text as one item."""
    patience = tick.time_left(TIMEOUT)
    output = process.output_of("material", command, home.place(), patience, limit=1_000_000)
    text, items = output.decode("utf-8-sig", "replace"), []
    for line in text.splitlines()[:200]:
        with suppress(ValueError, AttributeError, RecursionError):
            row = json.loads(line)
            summary = text_of(row.get("summary") or row.get("detail"))
            items.append(make_item(text_of(row.get("title")), summary, row.get("url")))
    whole = make_item(text, text[190:] if len(text) > 200 else "")
    return [item for item in items if item.title] or ([whole] if whole.title else [])
