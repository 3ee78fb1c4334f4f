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
from heartbeat.listen.sources.polling import NO_CAPTION, fetch, refusal
from heartbeat.policy.retention import RAW_WORDS
from heartbeat.settings.sources import FeishuSource

MOST_PAGES = 20


def read(source: FeishuSource, poll: Poll) -> Iterator[Turn]:
    for item in _items(
        poll, source, poll.cursors.get("since") or str(int(poll.tick.now - RAW_WORDS))
    ):
        at = int(item["create_time"]) / 1000
        poll.cursors["since"] = str(max(int(at), int(poll.cursors.get("since", 0))))
        if (
            part(item, "sender", "sender_type") == "user"
            and not item.get("deleted")
            and item.get("msg_type") != "system"
        ):
            yield Turn(
                at,
                Role.USER,
                _text(part(item, "body", "content")) or NO_CAPTION,
                str(part(item, "sender", "id")),
            )


def _items(poll: Poll, source: FeishuSource, since: str) -> list[dict[str, Any]]:
    try:
        token = feishu_token(source, poll.tick.time_left(source.timeout))
    except Failure as failure:
        raise Failure("source", failure.sentence) from None
    asked = {"container_id_type": "chat", "container_id": source.chat_id, "start_time": since}
    asked |= {"sort_type": "ByCreateTimeAsc", "page_size": "50"}
    items = []
    for _ in range(MOST_PAGES):
        reply = fetch(
            poll, source, "GET", f"{source.base_url}/open-apis/im/v1/messages", token, params=asked
        )
        data = reply.json
        if data.get("code") != 0:
            raise refusal(
                source,
                reply,
                data.get("code"),
                "the app needs permission to read this chat's messages",
            )
        items += objects(part(data, "data", "items"))
        if not part(data, "data", "has_more"):
            break
        asked["page_token"] = part(data, "data", "page_token")
    return items


def _text(content: Any) -> str:
    try:
        body = json.loads(content)
        rich = [
            piece.get("text", "") for line in body.get("content", []) for piece in objects(line)
        ]
        return re.sub(r"@_user_\d+", "", body.get("text") or " ".join(rich)).strip()
    except TypeError, ValueError, AttributeError:
        return ""
