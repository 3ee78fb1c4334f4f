"""OneBot v11 over HTTP (NapCat and others). A text segment is never parsed for CQ codes."""

import base64
from contextlib import suppress

from heartbeat.channels.parcel import Parcel, Traits
from heartbeat.channels.receipts import unconfirmed
from heartbeat.clients import http
from heartbeat.clients.http import part
from heartbeat.clients.platforms import onebot_target
from heartbeat.clients.trouble import NoAnswer, NotSent
from heartbeat.core.values import Delivery, Receipt
from heartbeat.settings.channels import OneBotChannel

TRAITS = Traits(limit=3000, voice=True)


def deliver(channel: OneBotChannel, parcel: Parcel) -> Receipt:
    reply = _post(channel, parcel, "text", {"text": parcel.text})
    data = reply.json
    said = str(data.get("message") or data.get("wording") or "")
    if data.get("status") == "async" or data.get("retcode") == 1 or "Timeout: NTEvent" in said:
        return Receipt(Delivery.UNKNOWN, "the bot took it but did not confirm it")
    if not reply.ok or data.get("retcode") != 0 or data.get("status") == "failed":
        return unconfirmed(reply, data.get("retcode"), said)
    if parcel.audio:
        # QQ shows a recording only in a message of its own.
        # The text has arrived, whatever becomes of it.
        with suppress(NotSent, NoAnswer):
            _post(
                channel,
                parcel,
                "record",
                {"file": f"base64://{base64.b64encode(parcel.audio.data).decode()}"},
            )
    return Receipt(Delivery.DELIVERED, platform_id=str(part(data, "data", "message_id") or ""))


def _post(channel: OneBotChannel, parcel: Parcel, kind: str, content: dict[str, str]) -> http.Reply:
    url = f"{channel.base_url}/{'send_group_msg' if channel.group_id else 'send_private_msg'}"
    body = onebot_target(channel) | {"message": [{"type": kind, "data": content}]}
    return http.request("POST", url, parcel.timeout, json=body, headers=http.bearer(channel.token))
