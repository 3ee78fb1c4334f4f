"""Web search through SearXNG, Tavily or Brave, for results of the last week."""

from contextlib import suppress
from datetime import UTC
from typing import Any

from heartbeat.clients import http
from heartbeat.clients.items import Item, make_item, text_of
from heartbeat.core.outcome import Failure
from heartbeat.core.parsing import parse_time
from heartbeat.settings.services import Brave, SearchEngine, Searxng, Tavily

MOST_RESULTS = 8
_SEARXNG_FIXES = {403: "; turn on its json format", 429: "; turn its limiter off for this address"}
# SearXNG's limiter takes a request without these for a bot's.
_AS_A_READER = {"Accept": "text/html, application/json", "Accept-Language": "*"}


def search(engine: SearchEngine, query: str, timeout: float) -> list[Item]:
    method, url, parts = _request(engine, query[:400])
    reply = http.fetch("material", method, url, timeout, **parts)
    if not reply.ok or not reply.json:
        fix = _SEARXNG_FIXES.get(reply.status, "") if isinstance(engine, Searxng) else ""
        raise Failure(
            "material", f"{engine.type} answered HTTP {reply.status} with no results{fix}"
        )
    found = reply.json.get("web") if isinstance(engine, Brave) else reply.json
    items = [
        item for row in http.objects(http.part(found, "results")) if (item := _item(row)).title
    ]
    if not items and reply.json.get("unresponsive_engines"):
        raise Failure("material", f"{engine.type} found nothing, since its own engines failed")
    return items[:MOST_RESULTS]


def _item(row: dict[str, Any]) -> Item:
    at = None
    with suppress(ValueError):
        written = row.get("publishedDate") or row.get("published_date") or row.get("page_age")
        at = parse_time(str(written), UTC) if written else None
    summary = text_of(row.get("content") or row.get("description"))
    return make_item(text_of(row.get("title")), summary, row.get("url"), at)


def _request(engine: SearchEngine, query: str) -> tuple[str, str, dict[str, Any]]:
    """News is asked for, since only news comes with its date."""
    asked: dict[str, object]
    match engine:
        case Searxng():
            asked = {"q": query, "format": "json", "time_range": "week"}
            asked |= {"categories": "news,general"}
            return "GET", f"{engine.base_url}/search", {"params": asked, "headers": _AS_A_READER}
        case Tavily():
            asked = {"query": query, "time_range": "week", "max_results": MOST_RESULTS}
            asked |= {"topic": "news"}
            headers = http.bearer(engine.api_key)
            return "POST", f"{engine.base_url}/search", {"json": asked, "headers": headers}
        case Brave():
            asked = {"q": query, "count": MOST_RESULTS, "freshness": "pw"}
            asked |= {"text_decorations": "false"}
            headers = {"X-Subscription-Token": engine.api_key, "Accept": "application/json"}
            url = f"{engine.base_url}/res/v1/web/search"
            return "GET", url, {"params": asked, "headers": headers}
    raise TypeError(f"nothing asks {type(engine).__name__}")
