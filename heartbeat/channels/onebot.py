"""OneBot v11 over HTTP (NapCat and others). A text segment is never parsed for CQ codes."""

import base64
from contextlib import suppress

from heartbeat.channels.parcel import Parcel, Traits
from heartbeat.channels.receipts import unconfirmed
from heartbeat.core.values import DELIVERED, UNKNOWN, Receipt
from heartbeat.outside import http
from heartbeat.outside.platforms import onebot_target, part
from heartbeat.outside.trouble import NoAnswer, NotSent
from heartbeat.settings.schema import Service

TRAITS = Traits(limit=3000, voice=True)


def deliver(service: Service, parcel: Parcel) -> Receipt:
    reply = _post(service, parcel, "text", {"text": parcel.text})
    data = reply.json
    said = str(data.get("message") or data.get("wording") or "")
    if data.get("status") == "async" or data.get("retcode") == 1 or "Timeout: NTEvent" in said:
        return Receipt(UNKNOWN, "the bot took it but did not confirm it")
    if not reply.ok or data.get("retcode") != 0 or data.get("status") == "failed":
        return unconfirmed(reply, data.get("retcode"), said)
    if parcel.audio:
        # QQ shows a recording only in a message of its own. The text has arrived, whatever becomes of it.
        with suppress(NotSent, NoAnswer):
            _post(service, parcel, "record", {"file": f"base64://{base64.b64encode(parcel.audio.data).decode()}"})
    return Receipt(DELIVERED, platform_id=str(part(data, "data", "message_id") or ""))


def _post(service: Service, parcel: Parcel, kind: str, content: dict[str, str]) -> http.Reply:
    url = f"{service.base_url}/{'send_group_msg' if service.group_id else 'send_private_msg'}"
    body = onebot_target(service) | {"message": [{"type": kind, "data": content}]}
    return http.request("POST", url, parcel.timeout, json=body, headers=http.bearer(service.token))
