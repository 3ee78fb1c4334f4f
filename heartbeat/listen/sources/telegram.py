"""Replies to a Telegram bot that nothing else polls."""

from collections.abc import Iterator

from heartbeat.clients.http import objects, part
from heartbeat.clients.platforms import telegram_url
from heartbeat.core.values import Role, Turn
from heartbeat.listen.sources import Poll
from heartbeat.listen.sources.polling import NO_CAPTION, fetch, refusal
from heartbeat.settings.services import TelegramSource

_MEDIA = ("photo", "voice", "video", "video_note", "audio", "document", "animation", "sticker")


def read(source: TelegramSource, poll: Poll) -> Iterator[Turn]:
    # An offset deletes what came before it, so only one that is already saved is sent:
    # one page a read.
    asked = {"timeout": 0} | (
        {"offset": int(poll.cursors["offset"])} if "offset" in poll.cursors else {}
    )
    reply = fetch(poll, source, "POST", telegram_url(source, "getUpdates"), json=asked)
    if reply.json.get("ok") is not True:
        fix = (
            "another program or a webhook reads this bot; use a bot of its own"
            if reply.status == 409
            else "check token"
        )
        raise refusal(source, reply, fix=fix)
    for update in objects(reply.json.get("result")):
        poll.cursors["offset"] = str(update["update_id"] + 1)
        message = update.get("message")
        if (
            not isinstance(message, dict)
            or str(part(message, "chat", "id")) != source.chat_id
            or part(message, "from", "is_bot")
        ):
            continue
        text = message.get("text") or message.get("caption") or part(message, "sticker", "emoji")
        if text or any(kind in message for kind in _MEDIA):
            yield Turn(
                message["date"], Role.USER, text or NO_CAPTION, str(part(message, "from", "id"))
            )
