"""Replies through the message history that NapCat and some other OneBot servers add."""

import html
import re
from collections.abc import Iterator
from typing import Any

from heartbeat.clients.http import objects, part
from heartbeat.clients.platforms import onebot_target
from heartbeat.core.values import Role, Turn
from heartbeat.listen.sources import Poll
from heartbeat.listen.sources.polling import NO_CAPTION, fetch, refusal
from heartbeat.settings.sources import OneBotSource

COUNT = 100


def read(source: OneBotSource, poll: Poll) -> Iterator[Turn]:
    action = "get_group_msg_history" if source.group_id else "get_friend_msg_history"
    url = f"{source.base_url}/{action}"
    reply = fetch(
        poll, source, "POST", url, source.token, json=onebot_target(source) | {"count": COUNT}
    )
    data = reply.json
    # NapCat reports a chat with no messages yet as a missing message.
    if data.get("retcode") != 0 and not re.fullmatch("消息.*不存在", str(data.get("message"))):
        raise refusal(source, reply, data.get("retcode"))
    for message in objects(part(data, "data", "messages")):
        sender = str(part(message, "sender", "user_id") or message.get("user_id"))
        if (
            sender in (source.sender or (source.user_id,))
            and message.get("post_type") != "message_sent"
            and message.get("message")
        ):
            yield Turn(message["time"], Role.USER, _text(message["message"]) or NO_CAPTION, sender)


def _text(message: Any) -> str:
    if isinstance(message, str):
        return html.unescape(re.sub(r"\[CQ:[^\[\]]*\]", "", message)).strip()
    return "".join(
        str(part(one, "data", "text")) for one in objects(message) if one.get("type") == "text"
    ).strip()
