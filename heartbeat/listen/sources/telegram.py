"""A Telegram bot's updates, and the turns of one chat in them."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from heartbeat.clients.http import objects, part
from heartbeat.clients.platforms import telegram_url
from heartbeat.core.outcome import Failure
from heartbeat.core.values import PRESS, Button, Origin, Role, Turn
from heartbeat.listen.sources import Poll
from heartbeat.listen.sources.polling import NO_CAPTION, TRIES_AGAIN, fetch, refusal
from heartbeat.settings.sources import TelegramSource

Update = dict[str, Any]

FORWARDED = "Fwd: "
# Reactions come only when asked for, and an earlier program's choice stays in force until then.
_KINDS = ("message", "edited_message", "callback_query", "message_reaction")
_WORDLESS = {"photo", "voice", "video", "video_note", "audio", "document", "animation", "sticker"}
_WORDLESS |= {"location", "venue", "contact", "dice", "poll", "story"}
_OPINIONS = dict.fromkeys("👍❤🔥🥰👏😍🤩💯", Button.UP) | dict.fromkeys("👎💩🥱", Button.DOWN)
_FIXES = {
    401: "check token",
    404: "check token",
    409: "another program or a webhook reads this bot; use a bot of its own",
}


def read(source: TelegramSource, poll: Poll) -> Iterator[Turn]:
    """Without taking anything off the bot's queue, as a dry run must."""
    return turns_in(updates_from(0, source, poll), source, poll)


def updates_from(offset: int, source: TelegramSource, poll: Poll) -> list[Update]:
    """One page. Asking for it deletes the updates before `offset`, whoever they were for."""
    asked = {"timeout": 0, "allowed_updates": _KINDS} | ({"offset": offset} if offset else {})
    reply = fetch(poll, source, "POST", telegram_url(source, "getUpdates"), json=asked)
    if reply.json.get("ok") is not True:
        raise refusal(source, reply, fix=_FIXES.get(reply.status, TRIES_AGAIN))
    return objects(reply.json.get("result"))


def is_for(source: TelegramSource, update: Update) -> bool:
    content = next((update[kind] for kind in _KINDS if kind in update), None)
    message = part(content, "message") or content  # A press names the message that it is under.
    names = (str(part(message, "chat", "id")), f"@{part(message, 'chat', 'username')}".lower())
    topic = str(part(message, "message_thread_id"))
    # A reaction does not say which forum topic it is in.
    is_in_topic = source.message_thread_id in ("", topic) or "message_reaction" in update
    return source.chat_id.lower() in names and is_in_topic


def turns_in(updates: Iterable[Update], source: TelegramSource, poll: Poll) -> Iterator[Turn]:
    for update in updates:
        match update if is_for(source, update) else None:
            case {"callback_query": press}:
                yield from _pressed(source, poll, press)
            case {"message_reaction": reaction}:
                yield from _reacted(reaction)
            case {"message": message} if _words_of(message) or message.keys() & _WORDLESS:
                yield from _written(message, message["date"])
            case {"edited_message": message} if _words_of(message):
                yield from _written(message, message["edit_date"], Origin.EDIT)


def _words_of(message: dict[str, Any]) -> str:
    return str(
        message.get("text") or message.get("caption") or part(message, "sticker", "emoji") or ""
    )


def _written(message: dict[str, Any], at: float, origin: Origin = Origin.DIRECT) -> Iterator[Turn]:
    if not part(message, "from", "is_bot"):
        mark = FORWARDED if message.keys() & {"forward_origin", "forward_date"} else ""
        text, sender = _words_of(message) or NO_CAPTION, str(part(message, "from", "id"))
        yield Turn(at, Role.USER, f"{mark}{text}", sender, origin)


def _reacted(reaction: dict[str, Any]) -> Iterator[Turn]:
    """Any reaction is an answer. One that takes a side also counts as that button."""
    if (added := objects(reaction.get("new_reaction"))) and "user" in reaction:
        button = _OPINIONS.get(str(added[-1].get("emoji"))[:1], "")
        code = f"{button}:{reaction['message_id']}"
        yield Turn(reaction["date"], Role.BUTTON, code, str(part(reaction, "user", "id")))


def _pressed(source: TelegramSource, poll: Poll, press: dict[str, Any]) -> Iterator[Turn]:
    """A press has no time of its own, and Telegram keeps it for only a couple of minutes."""
    if not (code := str(press.get("data"))).startswith(PRESS):
        return
    yield Turn(poll.tick.now, Role.BUTTON, code.removeprefix(PRESS), str(part(press, "from", "id")))
    if poll.home.keeps:
        with suppress(Failure):  # It only stops the button's spinner.
            url = telegram_url(source, "answerCallbackQuery")
            fetch(poll, source, "POST", url, json={"callback_query_id": press.get("id")})
