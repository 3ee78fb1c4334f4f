"""Replies in a Feishu or Lark chat."""

import json
import re
from collections.abc import Iterator
from typing import Any

from heartbeat.clients.http import objects, part
from heartbeat.clients.platforms import feishu_token
from heartbeat.core.outcome import Failure
from heartbeat.core.values import Role, Turn
from heartbeat.listen.sources import Poll
from heartbeat.listen.sources.polling import NO_CAPTION, TRIES_AGAIN, fetch, refusal
from heartbeat.policy.retention import RAW_WORDS
from heartbeat.settings.sources import FeishuSource

MOST_PAGES = 20
MOST_THREADS = 3
_RATE_LIMITS = (99991400, 230020)

Item = dict[str, Any]


def read(source: FeishuSource, poll: Poll) -> Iterator[Turn]:
    try:
        token = feishu_token(source, poll.tick.time_left(source.timeout))
    except Failure as failure:
        raise Failure("source", failure.sentence) from None
    oldest = int(poll.tick.now - RAW_WORDS)
    since = int(poll.cursors.get("since", oldest))
    chat = {"container_id_type": "chat", "container_id": source.chat_id}
    items = _latest(poll, source, token, chat | {"start_time": str(min(since, oldest))}, since)
    yield from _turns(items, poll, "since", since)
    # A group's list shows only the first message of a thread.
    threads = list(dict.fromkeys(item["thread_id"] for item in items if item.get("thread_id")))
    cursors = {f"thread {thread}": thread for thread in threads[:MOST_THREADS]}
    for cursor in poll.cursors.keys() - {*cursors}:
        if cursor.startswith("thread "):
            del poll.cursors[cursor]
    for cursor, thread in cursors.items():
        asked = {"container_id_type": "thread", "container_id": thread}
        since = int(poll.cursors.get(cursor, oldest))
        yield from _turns(_latest(poll, source, token, asked, since), poll, cursor, since)


def _turns(items: list[Item], poll: Poll, cursor: str, since: int) -> Iterator[Turn]:
    for item in sorted(items, key=_time):
        if (at := _time(item)) < since:
            continue
        poll.cursors[cursor] = str(int(at))
        is_typed = not item.get("deleted") and item.get("msg_type") != "system"
        if is_typed and part(item, "sender", "sender_type") == "user":
            text = _text(part(item, "body", "content")) or NO_CAPTION
            yield Turn(at, Role.USER, text, str(part(item, "sender", "id")))


def _latest(
    poll: Poll, source: FeishuSource, token: str, asked: dict[str, str], since: int
) -> list[Item]:
    """Newest first: one page, and more until they reach back to `since`."""
    asked = asked | {"sort_type": "ByCreateTimeDesc", "page_size": "50"}
    url, items = f"{source.base_url}/open-apis/im/v1/messages", list[Item]()
    for _ in range(MOST_PAGES):
        reply = fetch(poll, source, "GET", url, token, params=asked)
        if (code := (data := reply.json).get("code")) != 0:
            is_busy = code in _RATE_LIMITS or reply.status == 429 or reply.status >= 500
            fix = (
                TRIES_AGAIN if is_busy else "the app needs permission to read this chat's messages"
            )
            raise refusal(source, reply, code, fix)
        items += objects(part(data, "data", "items"))
        if not part(data, "data", "has_more") or (items and _time(items[-1]) < since):
            break
        asked["page_token"] = part(data, "data", "page_token")
    return items


def _time(item: Item) -> float:
    return int(item["create_time"]) / 1000


def _text(content: Any) -> str:
    try:
        body = json.loads(content)
        rich = [
            piece.get("text", "") for line in body.get("content", []) for piece in objects(line)
        ]
        return re.sub(r"@_user_\d+", "", body.get("text") or " ".join(rich)).strip()
    except TypeError, ValueError, AttributeError:
        return ""
