"""Replies and button presses on an ntfy topic."""

import json
from collections.abc import Iterator

from heartbeat.core.values import Turn
from heartbeat.listen.sources.polling import poll, refusal
from heartbeat.outside.platforms import base
from heartbeat.settings.schema import Service
from heartbeat.store.home import Home


def read(home: Home, source: Service, cursors: dict[str, str]) -> Iterator[Turn]:
    # By time: an id that has left the cache replays everything. The last second comes again, and is known by then.
    asked = {"poll": 1, "since": cursors.get("since", "all")}
    reply = poll(home, source, "GET", f"{base(source)}/{source.topic}/json", source.token, params=asked)
    try:
        events = [json.loads(line) for line in reply.body.splitlines() if line.strip()]
        said = [(int(event["time"]), str(event.get("message", ""))) for event in events if event["event"] == "message"]
    except (ValueError, KeyError, TypeError):
        raise refusal(source, reply) from None
    if not reply.ok:
        raise refusal(source, reply)
    for at, text in said:
        cursors["since"] = str(at)
        if text.startswith("heartbeat:"):
            yield Turn(at, "button", text.removeprefix("heartbeat:"))
        elif text != "triggered":  # What ntfy makes of an empty post.
            yield Turn(at, "user", text)
