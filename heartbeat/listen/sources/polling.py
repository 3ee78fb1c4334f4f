"""What the sources that poll a platform share."""

from typing import Any

from heartbeat.clients import http
from heartbeat.core.outcome import Failure
from heartbeat.listen.sources import Poll
from heartbeat.settings.sources import Source

MAX_BYTES = 10_000_000
NO_CAPTION = "[media]"
TRIES_AGAIN = "it is busy, and will be asked again on the next tick"


def fetch(
    poll: Poll, source: Source, method: str, url: str, token: str = "", **parts: Any
) -> http.Reply:
    return http.fetch(
        "source",
        method,
        url,
        poll.tick.time_left(source.timeout),
        MAX_BYTES,
        headers=http.bearer(token),
        **parts,
    )


def refusal(
    source: Source, reply: http.Reply, code: object = None, fix: str = "check its settings"
) -> Failure:
    coded = "" if code is None else f", code {str(code)[:20]}"
    return Failure(
        "source", f"{source.type} would not give the replies (HTTP {reply.status}{coded}); {fix}"
    )
