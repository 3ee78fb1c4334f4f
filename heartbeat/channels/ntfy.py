"""An ntfy topic. Its buttons post a code to a second topic, which the ntfy source reads."""

import json
from typing import Any

from heartbeat.channels.parcel import Parcel, Traits
from heartbeat.channels.receipts import unconfirmed
from heartbeat.clients import http
from heartbeat.core.values import Delivery, Receipt
from heartbeat.settings.channels import NtfyChannel
from heartbeat.settings.sources import NtfySource

TRAITS = Traits(limit=4000, encoding="utf-8", buttons=True, voice=True)
MOST_BUTTONS = 3


def deliver(channel: NtfyChannel, parcel: Parcel) -> Receipt:
    headers, buttons = http.bearer(channel.token), _buttons(parcel)
    if parcel.audio:
        fields = {
            "message": parcel.text,
            "filename": f"voice.{parcel.audio.format}",
            "actions": json.dumps(buttons),
        }
        url = f"{channel.base_url}/{channel.topic}"
        reply = http.request(
            "PUT", url, parcel.timeout, params=fields, content=parcel.audio.data, headers=headers
        )
    else:
        body = {"topic": channel.topic, "message": parcel.text} | (
            {"actions": buttons} if buttons else {}
        )
        reply = http.request(
            "POST", f"{channel.base_url}/", parcel.timeout, json=body, headers=headers
        )
    data = reply.json
    if reply.ok and data.get("id") and not data.get("error"):
        return Receipt(Delivery.DELIVERED, platform_id=str(data["id"]))
    return unconfirmed(reply, data.get("code") or data.get("error"), data.get("error"))


def _buttons(parcel: Parcel) -> list[dict[str, Any]]:
    buttons: list[dict[str, Any]] = (
        [{"action": "view"} | parcel.link._asdict()] if parcel.link else []
    )
    if isinstance(replies := parcel.replies, NtfySource):
        # Every subscriber can read a button's headers, so the account's own token never goes in.
        login = {"headers": http.bearer(replies.reply_token)} if replies.reply_token else {}
        post = {
            "action": "http",
            "url": f"{replies.base_url}/{replies.topic}",
            "method": "POST",
            "clear": True,
        } | login
        presses = [post | {"label": label, "body": code} for label, code in parcel.presses.items()]
        buttons += presses[len(buttons) - MOST_BUTTONS :]
    return buttons
