"""What the sources that poll a platform share."""

from typing import Any

from heartbeat.core.outcome import Failure
from heartbeat.outside import http
from heartbeat.settings.schema import Service
from heartbeat.store.home import Home

MAX_BYTES = 10_000_000
NO_CAPTION = "[media]"


def poll(home: Home, source: Service, method: str, url: str, token: str = "", **parts: Any) -> http.Reply:
    return http.fetch(
        "source", method, url, home.time_left(source.timeout), MAX_BYTES, headers=http.bearer(token), **parts
    )


def refusal(source: Service, reply: http.Reply, code: object = None, fix: str = "check its settings") -> Failure:
    coded = "" if code is None else f", code {str(code)[:20]}"
    return Failure("source", f"{source.type} would not give the replies (HTTP {reply.status}{coded}); {fix}")


def objects(found: Any) -> list[dict[str, Any]]:
    return [one for one in found if isinstance(one, dict)] if isinstance(found, list) else []
