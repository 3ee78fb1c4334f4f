"""A Telegram bot. With no parse_mode, the text is never read as markup."""

import json
from typing import Any

from heartbeat.channels.parcel import Parcel, Traits
from heartbeat.channels.receipts import unconfirmed
from heartbeat.clients import http
from heartbeat.clients.http import part
from heartbeat.clients.platforms import telegram_url
from heartbeat.core.values import Delivery, Receipt
from heartbeat.settings.channels import TelegramChannel

TRAITS = Traits(limit=2 * 4096, encoding="utf-16-le", buttons=True, voice=True)
LONGEST_CAPTION = 2 * 1024
_FIXES = {
    400: "check chat_id",
    401: "check token",
    403: "send /start to the bot, or unblock it",
    404: "check token",
}


def deliver(channel: TelegramChannel, parcel: Parcel) -> Receipt:
    reply = _post(channel, parcel)
    data = reply.json
    if data.get("ok") is True:
        return Receipt(
            Delivery.DELIVERED, platform_id=str(part(data, "result", "message_id") or "")
        )
    if parcel.link and reply.status == 400 and "button" in str(data.get("description")).lower():
        # Telegram takes no button for an address on a private network.
        return deliver(
            channel, parcel._replace(text=f"{parcel.text}\n{parcel.link.url}", card=None)
        )
    code = data.get("error_code", reply.status) if data.get("ok") is False else None
    receipt = unconfirmed(reply, code, data.get("description"), _fix(reply))
    wait = part(data, "parameters", "retry_after")
    return receipt._replace(retry_after=wait) if isinstance(wait, int) else receipt


def _fix(reply: http.Reply) -> str:
    if new_id := part(reply.json, "parameters", "migrate_to_chat_id"):
        return f"the group has a new id; set chat_id to {str(new_id)[:20]}"
    if "thread not found" in str(reply.json.get("description")):
        return "check message_thread_id"
    return _FIXES.get(reply.status, "")


def _post(channel: TelegramChannel, parcel: Parcel) -> http.Reply:
    body: dict[str, Any] = {"chat_id": channel.chat_id}
    if channel.message_thread_id:
        body["message_thread_id"] = int(channel.message_thread_id)
    link = [{"text": parcel.link.label, "url": parcel.link.url}] if parcel.link else []
    presses = [{"text": label, "callback_data": code} for label, code in parcel.presses.items()]
    if rows := list(filter(None, (link, presses))):
        body["reply_markup"] = {"inline_keyboard": rows}
    if not parcel.audio or len(parcel.text.encode(TRAITS.encoding)) > LONGEST_CAPTION:
        return http.request(
            "POST",
            telegram_url(channel, "sendMessage"),
            parcel.timeout,
            json=body | {"text": parcel.text},
        )
    # A voice note must be Ogg or MP3; other audio goes as a file.
    field = "voice" if parcel.audio.format in ("ogg", "mp3") else "document"
    form = {
        name: value if isinstance(value, str) else json.dumps(value) for name, value in body.items()
    }
    files = {field: (f"voice.{parcel.audio.format}", parcel.audio.data)}
    url = telegram_url(channel, f"send{field.capitalize()}")
    return http.request(
        "POST", url, parcel.timeout, data=form | {"caption": parcel.text}, files=files
    )
