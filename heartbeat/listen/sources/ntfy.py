"""Replies and button presses on an ntfy topic."""

import json
from collections.abc import Iterator

from heartbeat.core.values import Role, Turn
from heartbeat.listen.sources import Poll
from heartbeat.listen.sources.polling import fetch, refusal
from heartbeat.settings.services import NtfySource


def read(source: NtfySource, poll: Poll) -> Iterator[Turn]:
    # By time: an id that has left the cache replays everything. The last second comes again, and is
    # known by then.
    asked = {"poll": 1, "since": poll.cursors.get("since", "all")}
    reply = fetch(
        poll, source, "GET", f"{source.base_url}/{source.topic}/json", source.token, params=asked
    )
    try:
        events = [json.loads(line) for line in reply.body.splitlines() if line.strip()]
        said = [
            (int(event["time"]), str(event.get("message", "")))
            for event in events
            if event["event"] == "message"
        ]
    except (ValueError, KeyError, TypeError):
        raise refusal(source, reply) from None
    if not reply.ok:
        raise refusal(source, reply)
    for at, text in said:
        poll.cursors["since"] = str(at)
        if text.startswith("heartbeat:"):
            yield Turn(at, Role.BUTTON, text.removeprefix("heartbeat:"))
        elif text != "triggered":  # What ntfy makes of an empty post.
            yield Turn(at, Role.USER, text)
