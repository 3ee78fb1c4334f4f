"""RSS and Atom feeds, fetched conditionally."""

import calendar
import io
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from heartbeat.clients import http
from heartbeat.clients.items import Item, make_item
from heartbeat.core.outcome import Failure

MAX_BYTES = 10_000_000
MOST_ITEMS = 50


class Feed(NamedTuple):
    etag: str
    modified: str
    items: list[Item]


def fetch_feed(url: str, known: Feed | None, timeout: float) -> Feed:
    import feedparser  # Most messages need no feed.

    conditions = {"If-None-Match": known.etag, "If-Modified-Since": known.modified} if known else {}
    headers = {name: value for name, value in conditions.items() if value}
    reply = http.fetch("material", "GET", url, timeout, MAX_BYTES, headers=headers)
    if known and reply.status == 304:
        return known
    host = urlsplit(url).hostname
    if not reply.ok:
        raise Failure("material", f"the feed at {host} answered HTTP {reply.status}")
    try:
        # As a stream: feedparser takes bare bytes for a file name if such a file exists.
        parsed = feedparser.parse(
            io.BytesIO(reply.body.replace(b"<!ENTITY", b"<!ignored")),
            response_headers={
                "content-type": reply.headers.get("content-type", ""),
                "content-location": url,
            },
            sanitize_html=False,
            resolve_relative_uris=False,
        )
        items = [item for entry in parsed.entries if (item := _item(entry)).title]
    except (ValueError, OverflowError, LookupError, AttributeError, RecursionError) as error:
        raise Failure(
            "material", f"the feed at {host} cannot be parsed ({type(error).__name__})"
        ) from None
    if not parsed.get("version"):
        raise Failure("material", f"what {host} answered is not an RSS or Atom feed")
    items.sort(key=lambda item: -(item.at or 0))
    return Feed(
        reply.headers.get("etag", ""), reply.headers.get("last-modified", ""), items[:MOST_ITEMS]
    )


def _item(entry: Any) -> Item:
    dated = dict.get(entry, "published_parsed") or dict.get(entry, "updated_parsed")
    return make_item(
        entry.get("title"),
        entry.get("summary"),
        entry.get("link"),
        dated and calendar.timegm(dated),
    )
