"""The doctor's check of the feeds and the search engine."""

from collections.abc import Callable, Iterator
from functools import partial

from heartbeat.clients.feeds import fetch_feed
from heartbeat.clients.items import Item
from heartbeat.clients.search import search
from heartbeat.compose.feed_cache import feed_name
from heartbeat.core.clock import WEEK
from heartbeat.core.outcome import Failure
from heartbeat.core.remarks import Remark
from heartbeat.settings.services import SearchFeed
from heartbeat.setup.findings import Finding
from heartbeat.steps.run import Run

PATIENCE = 10
MOST_FEEDS = 10


def check_material(run: Run) -> Iterator[Remark]:
    settings = run.home.settings
    if not settings.limits.small_talk or not settings.enabled:
        return
    own = (url for sub in settings.subs.values() for url in sub.feeds)
    urls = list(dict.fromkeys((*settings.news.feeds, *own)))[:MOST_FEEDS]
    queries = (sub.query(name) for (_, name), sub in settings.subs.items())
    if (engine := settings.search) and (query := next(filter(None, queries), "")):
        if isinstance(engine, SearchFeed):
            urls.append(engine.url_for(query))
        else:
            yield _tried(run, engine.type, partial(search, engine, query, PATIENCE), True)
    elif not urls and not any(sub.command for sub in settings.subs.values()):
        yield Finding.NO_MATERIAL()
    for url in urls:
        yield _tried(run, feed_name(url), partial(_items_of, url), False)


def _items_of(url: str) -> list[Item]:
    return fetch_feed(url, None, PATIENCE).items


def _tried(run: Run, source: str, fetch: Callable[[], list[Item]], is_recent: bool) -> Remark:
    """`is_recent`: it gives only the last week's items, dated or not."""
    try:
        items = fetch()
    except Failure as failure:
        return Finding.MATERIAL_BROKEN(error=str(failure))
    count = sum(run.tick.now - one.at < WEEK if one.at else is_recent for one in items)
    return (
        Finding.MATERIAL(source=source, count=count)
        if count
        else Finding.STALE_MATERIAL(source=source)
    )
