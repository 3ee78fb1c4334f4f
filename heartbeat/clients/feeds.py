"""RSS and Atom feeds, fetched conditionally."""

import calendar
import io
from contextlib import suppress
from datetime import UTC
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from heartbeat.clients import http
from heartbeat.clients.items import Item, make_item, text_of
from heartbeat.core.clock import HOUR
from heartbeat.core.outcome import Failure
from heartbeat.core.parsing import parse_time
from heartbeat.language.text import has_chinese

MAX_BYTES = 10_000_000
MOST_ITEMS = 50
CHINA_AHEAD_OF_CHICAGO = 14 * HOUR  # Both write "CST".


class Feed(NamedTuple):
    etag: str
    modified: str
    items: list[Item]


def fetch_feed(url: str, known: Feed | None, timeout: float) -> Feed:
    conditions = {"If-None-Match": known.etag, "If-Modified-Since": known.modified} if known else {}
    headers = {name: value for name, value in conditions.items() if value and value.isascii()}
    reply = http.fetch("material", "GET", url, timeout, MAX_BYTES, headers=headers)
    if known and reply.status == 304:
        return known
    name = f"the feed at {urlsplit(url).hostname}"
    if not reply.ok:
        raise Failure("material", f"{name} answered HTTP {reply.status}")
    try:
        items = [item for entry in _entries(name, reply) if (item := _item(entry)).title]
    except (ValueError, OverflowError, LookupError, AttributeError, RecursionError) as error:
        raise Failure("material", f"{name} cannot be parsed ({type(error).__name__})") from None
    items.sort(key=lambda item: -(item.at or 0))
    etag, modified = (reply.headers.get(one, "") for one in ("etag", "last-modified"))
    return Feed(etag, modified, items[:MOST_ITEMS])


def _entries(name: str, reply: http.Reply) -> Any:
    import feedparser  # Most messages need no feed.

    # With no charset, feedparser takes text/xml for ASCII, whatever the document declares.
    kind = reply.headers.get("content-type", "")
    parsed = feedparser.parse(
        # As a stream: feedparser takes bare bytes for a file name if such a file exists.
        io.BytesIO(reply.body.replace(b"<!ENTITY", b"<!ignored")),
        response_headers={
            "content-type": kind if "charset=" in kind.lower() else "application/xml",
            "content-location": reply.url,
        },
        sanitize_html=False,
        resolve_relative_uris=False,
    )
    if not parsed.get("version"):
        raise Failure("material", f"what {name} answered is not an RSS or Atom feed")
    guessed = (feedparser.CharacterEncodingOverride, feedparser.CharacterEncodingUnknown)
    if isinstance(parsed.get("bozo_exception"), guessed):
        raise Failure("material", f"{name} is not in the encoding that it declares")
    return parsed.entries


def _item(entry: Any) -> Item:
    title, summary = _text(entry, "title"), _text(entry, "summary")
    return make_item(title, summary, entry.get("link"), _time(entry, has_chinese(title)))


def _text(entry: Any, field: str) -> str:
    text, kind = str(entry.get(field, "")), entry.get(f"{field}_detail", {}).get("type")
    return text if kind == "text/plain" and "</" not in text else text_of(text)


def _time(entry: Any, is_chinese: bool) -> float | None:
    field = "published" if dict.get(entry, "published") else "updated"
    written, parsed = str(dict.get(entry, field, "")), dict.get(entry, f"{field}_parsed")
    if has_chinese(written):  # feedparser reads only its year.
        with suppress(ValueError):
            return parse_time(written, UTC)
        return None
    shift = CHINA_AHEAD_OF_CHICAGO if is_chinese and written.endswith("CST") else 0
    return calendar.timegm(parsed) - shift if parsed else None
