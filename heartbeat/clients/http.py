"""One HTTP request, with a deadline and a size limit, that tells "never sent" from "no answer"."""

import json
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple

from heartbeat.clients.trouble import NoAnswer, NotSent
from heartbeat.core.outcome import Failure

MAX_BYTES = 1_000_000


class Reply(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes
    sent_tokens: list[str]  # an error may quote them, and the settings know no fetched one
    url: str  # after any redirects

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    @property
    def json(self) -> dict[str, Any]:
        """The body if it is a JSON object, or a list of one as Gemini's errors are; else empty."""
        try:
            found = json.loads(self.body)
        except ValueError, RecursionError:
            return {}
        match found:
            case dict():
                return found
            case [dict() as only] if not self.ok:
                return only
        return {}

    @property
    def is_page(self) -> bool:
        return looks_like_a_page(self.body)

    @property
    def retry_after(self) -> float:
        given = self.headers.get("retry-after", "")
        try:
            if "retry-after-ms" in self.headers:
                return max(0, float(self.headers["retry-after-ms"]) / 1000)
            if given[:1].isdigit():
                return float(given)
            return max(0, parsedate_to_datetime(given).timestamp() - time.time())
        except ValueError:
            return 0


def looks_like_a_page(body: bytes) -> bool:
    starts = (b"<!doctype html", b"<html", b"<head", b"<body", b"<h1")
    return body.lstrip()[:15].lower().startswith(starts)


def request(method: str, url: str, timeout: float, limit: int = MAX_BYTES, **parts: Any) -> Reply:
    """Raises NotSent or NoAnswer, which name only the host: the rest may hold a token."""
    from heartbeat.clients.transport import exchange  # httpx costs more than a silent tick.

    return exchange(method, url, timeout, limit, parts)


def fetch(
    reason: str, method: str, url: str, timeout: float, limit: int = MAX_BYTES, **parts: Any
) -> Reply:
    """For requests that change nothing, where any trouble is one failure."""
    try:
        return request(method, url, timeout, limit, **parts)
    except (NotSent, NoAnswer) as error:
        raise Failure(reason, str(error)) from None


def bearer(token: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {token}"} if token else {}


def part(data: Any, *keys: str) -> Any:
    """A value deep in JSON, or None where the shape is another."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def objects(found: Any) -> list[dict[str, Any]]:
    """The objects of a JSON list, or none where the shape is another."""
    return [one for one in found if isinstance(one, dict)] if isinstance(found, list) else []
