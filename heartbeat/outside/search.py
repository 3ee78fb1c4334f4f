"""Web search through SearXNG, Tavily or Brave, for results of the last week."""

from typing import Any

from heartbeat.core.outcome import Failure
from heartbeat.outside import http
from heartbeat.outside.items import Item, make_item
from heartbeat.settings.schema import Service

MOST_RESULTS = 8


def search(engine: Service, query: str, timeout: float) -> list[Item]:
    method, url, parts = _request(engine, query[:400])
    reply = http.fetch("material", method, url, timeout, **parts)
    if not reply.ok or not reply.json:
        hint = "; turn on its json format" if engine.type == "searxng" and reply.status == 403 else ""
        raise Failure("material", f"{engine.type} answered HTTP {reply.status} with no results{hint}")
    found = reply.json.get("web") if engine.type == "brave" else reply.json
    results = found.get("results") if isinstance(found, dict) else None
    rows = [row for row in results if isinstance(row, dict)] if isinstance(results, list) else []
    items = [make_item(row.get("title"), row.get("content") or row.get("description"), row.get("url")) for row in rows]
    return [item for item in items if item.title][:MOST_RESULTS]


def _request(engine: Service, query: str) -> tuple[str, str, dict[str, Any]]:
    if engine.type == "searxng":
        return "GET", f"{engine.base_url}/search", {"params": {"q": query, "format": "json", "time_range": "week"}}
    if engine.type == "tavily":
        body = {"query": query, "time_range": "week", "max_results": MOST_RESULTS}
        url = f"{engine.base_url or 'https://api.tavily.com'}/search"
        return "POST", url, {"json": body, "headers": http.bearer(engine.api_key)}
    asked = {"q": query, "count": MOST_RESULTS, "freshness": "pw", "text_decorations": "false"}
    headers = {"X-Subscription-Token": engine.api_key, "Accept": "application/json"}
    url = f"{engine.base_url or 'https://api.search.brave.com'}/res/v1/web/search"
    return "GET", url, {"params": asked, "headers": headers}
