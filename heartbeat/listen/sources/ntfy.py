"""Replies and button presses on an ntfy topic, and words typed under the messages themselves."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from heartbeat.core.outcome import Failure
from heartbeat.core.values import PRESS, Origin, Role, Turn
from heartbeat.listen.sources import Poll
from heartbeat.listen.sources.polling import fetch, refusal
from heartbeat.settings.sources import NtfySource
from heartbeat.store import messages

# A typed message has none of these. Ours, and those of other scripts, mostly do.
_OF_A_PROGRAM = {"actions", "title", "tags", "priority", "click", "attachment"}


def read(source: NtfySource, poll: Poll) -> Iterator[Turn]:
    for event in _published(source, poll, source.topic, "since"):
        yield from _turn(source, source.topic, event)
    if source.channel_topic in ("", source.topic):
        return
    with suppress(Failure):  # The token may allow only writing there.
        for event in _published(source, poll, source.channel_topic, "channel since"):
            is_ours = messages.find(poll.home.ledger, str(event.get("id")))
            if not is_ours and not event.keys() & _OF_A_PROGRAM:
                yield from _turn(source, source.channel_topic, event)


def _published(source: NtfySource, poll: Poll, topic: str, cursor: str) -> Iterator[dict[str, Any]]:
    """By time: an id that has left the cache replays everything. The last second comes again."""
    asked = {"poll": 1, "since": poll.cursors.get(cursor, "all")}
    reply = fetch(
        poll, source, "GET", f"{source.base_url}/{topic}/json", source.token, params=asked
    )
    try:
        events = [json.loads(line) for line in reply.body.splitlines() if line.strip()]
        said = [(int(event["time"]), event) for event in events if event["event"] == "message"]
    except ValueError, KeyError, TypeError:
        raise refusal(source, reply) from None
    if not reply.ok:
        raise refusal(source, reply)
    for at, event in said:
        poll.cursors[cursor] = str(at)
        yield event


def _turn(source: NtfySource, topic: str, event: dict[str, Any]) -> Iterator[Turn]:
    at, text = int(event["time"]), str(event.get("message", ""))
    if text.startswith(PRESS):
        yield Turn(at, Role.BUTTON, text.removeprefix(PRESS))
    elif text != "triggered":  # What ntfy makes of an empty post.
        origin = Origin.DIRECT if source.is_private(topic) else Origin.STRANGER
        yield Turn(at, Role.USER, text, origin=origin)
