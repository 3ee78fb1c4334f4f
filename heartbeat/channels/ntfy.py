"""An ntfy topic. Its buttons post a code to a second topic, which the ntfy source reads."""

import json
from typing import Any

from heartbeat.channels.parcel import Parcel, Traits
from heartbeat.channels.receipts import unconfirmed
from heartbeat.core.values import DELIVERED, Receipt
from heartbeat.language.phrases import wording
from heartbeat.outside import http
from heartbeat.outside.platforms import base
from heartbeat.settings.schema import Service

TRAITS = Traits(limit=4000, encoding="utf-8", buttons=True, voice=True)
MOST_BUTTONS = 3


def deliver(service: Service, parcel: Parcel) -> Receipt:
    headers, buttons = http.bearer(service.token), _buttons(parcel)
    if parcel.audio:
        fields = {"message": parcel.text, "filename": f"voice.{parcel.audio.format}", "actions": json.dumps(buttons)}
        url = f"{base(service)}/{service.topic}"
        reply = http.request("PUT", url, parcel.timeout, params=fields, content=parcel.audio.data, headers=headers)
    else:
        body = {"topic": service.topic, "message": parcel.text} | ({"actions": buttons} if buttons else {})
        reply = http.request("POST", f"{base(service)}/", parcel.timeout, json=body, headers=headers)
    data = reply.json
    if reply.ok and data.get("id") and not data.get("error"):
        return Receipt(DELIVERED, platform_id=str(data["id"]))
    return unconfirmed(reply, data.get("code") or data.get("error"), data.get("error"))


def _buttons(parcel: Parcel) -> list[dict[str, Any]]:
    buttons: list[dict[str, Any]] = [{"action": "view"} | parcel.action] if parcel.action else []
    if replies := parcel.replies:
        labels = {"up": "👍", "down": "👎", "pause": wording(parcel.language, "pause_button")}
        # Every subscriber can read a button's headers, so the account's own token never goes in.
        login = {"headers": http.bearer(replies.reply_token)} if replies.reply_token else {}
        post = {"action": "http", "url": f"{base(replies)}/{replies.topic}", "method": "POST", "clear": True} | login
        presses = [post | {"label": label, "body": f"heartbeat:{code}:{parcel.id}"} for code, label in labels.items()]
        buttons += presses[len(buttons) - MOST_BUTTONS :]
    return buttons
