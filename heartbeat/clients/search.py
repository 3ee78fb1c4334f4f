"""Web search through SearXNG, Tavily or Brave, for results of the last week."""

from typing import Any

from heartbeat.clients import http
from heartbeat.clients.items import Item, make_item
from heartbeat.core.outcome import Failure
from heartbeat.settings.services import Brave, SearchEngine, Searxng, Tavily

MOST_RESULTS = 8


def search(engine: SearchEngine, query: str, timeout: float) -> list[Item]:
    method, url, parts = _request(engine, query[:400])
    reply = http.fetch("material", method, url, timeout, **parts)
    if not reply.ok or not reply.json:
        needs_json = isinstance(engine, Searxng) and reply.status == 403
        hint = "; turn on its json format" if needs_json else ""
        raise Failure(
            "material", f"{engine.type} answered HTTP {reply.status} with no results{hint}"
        )
    found = reply.json.get("web") if isinstance(engine, Brave) else reply.json
    items = [
        make_item(row.get("title"), row.get("content") or row.get("description"), row.get("url"))
        for row in http.objects(http.part(found, "results"))
    ]
    return [item for item in items if item.title][:MOST_RESULTS]


def _request(engine: SearchEngine, query: str) -> tuple[str, str, dict[str, Any]]:
    asked: dict[str, object]
    match engine:
        case Searxng():
            asked = {"q": query, "format": "json", "time_range": "week"}
            return "GET", f"{engine.base_url}/search", {"params": asked}
        case Tavily():
            asked = {"query": query, "time_range": "week", "max_results": MOST_RESULTS}
            headers = http.bearer(engine.api_key)
            return "POST", f"{engine.base_url}/search", {"json": asked, "headers": headers}
        case Brave():
            asked = {
                "q": query,
                "count": MOST_RESULTS,
                "freshness": "pw",
                "text_decorations": "false",
            }
            headers = {"X-Subscription-Token": engine.api_key, "Accept": "application/json"}
            url = f"{engine.base_url}/res/v1/web/search"
            return "GET", url, {"params": asked, "headers": headers}
    raise TypeError(f"nothing asks {type(engine).__name__}")
