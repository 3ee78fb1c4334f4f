"""Replies to a Telegram bot that nothing else polls."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from heartbeat.clients.http import objects, part
from heartbeat.clients.platforms import telegram_url
from heartbeat.core.outcome import Failure
from heartbeat.core.values import PRESS, Role, Turn
from heartbeat.listen.sources import Poll
from heartbeat.listen.sources.polling import NO_CAPTION, fetch, refusal
from heartbeat.settings.sources import TelegramSource

FORWARDED = "Fwd: "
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
        if isinstance(press := update.get("callback_query"), dict):
            yield from _pressed(source, poll, press)
        message = update.get("message")
        if (
            not isinstance(message, dict)
            or str(part(message, "chat", "id")) != source.chat_id
            or part(message, "from", "is_bot")
        ):
            continue
        text = message.get("text") or message.get("caption") or part(message, "sticker", "emoji")
        if text or any(kind in message for kind in _MEDIA):
            mark = FORWARDED if message.keys() & {"forward_origin", "forward_date"} else ""
            sender = str(part(message, "from", "id"))
            yield Turn(message["date"], Role.USER, f"{mark}{text or NO_CAPTION}", sender)


def _pressed(source: TelegramSource, poll: Poll, press: dict[str, Any]) -> Iterator[Turn]:
    """A press has no time of its own, and Telegram keeps it for only a couple of minutes."""
    code = str(press.get("data"))
    if str(part(press, "message", "chat", "id")) != source.chat_id or not code.startswith(PRESS):
        return
    yield Turn(poll.tick.now, Role.BUTTON, code.removeprefix(PRESS), str(part(press, "from", "id")))
    if poll.home.keeps:
        with suppress(Failure):  # It only stops the button's spinner.
            url = telegram_url(source, "answerCallbackQuery")
            fetch(poll, source, "POST", url, json={"callback_query_id": press.get("id")})
