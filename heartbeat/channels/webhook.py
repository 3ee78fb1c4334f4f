"""A POST of JSON to the user's own endpoint."""

import base64
import re
from typing import Any

from heartbeat.channels.parcel import Parcel, Traits
from heartbeat.channels.receipts import unconfirmed
from heartbeat.clients import http
from heartbeat.core.values import Delivery, Receipt
from heartbeat.settings.channels import WebhookChannel

TRAITS = Traits(buttons=True, voice=True)
_FAILED = ("false", "error", "fail", "failed", "failure", "rejected")


def deliver(channel: WebhookChannel, parcel: Parcel) -> Receipt:
    body: dict[str, object] = {
        "text": parcel.text,
        "id": parcel.id,
        "person": parcel.person or None,
        "card": parcel.card.as_json() if parcel.card else None,
    }
    if parcel.audio:
        body["audio"] = {
            "format": parcel.audio.format,
            "base64": base64.b64encode(parcel.audio.data).decode(),
        }
    headers = http.bearer(channel.token) | dict(channel.headers)
    reply = http.request("POST", channel.url, parcel.timeout, json=body, headers=headers)
    data = reply.json
    codes = (_number(data.get(name)) for name in ("code", "retcode", "ret", "errno", "error_code"))
    failed = (code for code in codes if code not in (0, *range(200, 300)))
    errcode = _number(data.get("errcode"))
    code = errcode or next(failed, None)
    # Some services count 1 as success, so a bare code proves nothing either way.
    if reply.ok and code == 1 and not errcode and not _says_it_failed(data):
        return Receipt(Delivery.UNKNOWN, "it answered with code 1")
    if code or _says_it_failed(data):
        return unconfirmed(reply, code or "error")
    if not reply.ok:
        return unconfirmed(reply)
    if reply.is_page:
        return Receipt(Delivery.UNKNOWN, "a web page answered; check url and any proxy")
    return Receipt(
        Delivery.DELIVERED, platform_id=str(data.get("message_id") or data.get("id") or "")[:100]
    )


def _says_it_failed(data: dict[str, Any]) -> bool:
    verdicts = (str(data.get(name)).lower() for name in ("ok", "success", "status", "result"))
    return bool(data.get("error") or data.get("errors")) or any(one in _FAILED for one in verdicts)


def _number(code: object) -> int:
    """Some services write it as text."""
    return int(str(code)) if re.fullmatch(r"-?[0-9]{1,12}", str(code)) else 0
