"""A Feishu or Lark app bot. For an hour, a repeat with the same uuid sends nothing."""

import json
from typing import Any

from heartbeat.channels.parcel import Parcel, Traits, defused
from heartbeat.channels.receipts import unconfirmed
from heartbeat.core.values import DELIVERED, UNKNOWN, Receipt
from heartbeat.outside import http
from heartbeat.outside.platforms import base, feishu_token, part
from heartbeat.settings.schema import Service

# A card may be 30 KB in all.
TRAITS = Traits(limit=12_000, encoding="utf-8", buttons=True, idempotent=True)
_EXPIRED_TOKEN = (99991661, 99991663, 99991664, 99991665)
_BEING_SENT = 230049
_FIXES = {
    230001: "check the id: chat_id starts with oc_, open_id with ou_",
    230002: "add the bot to that group",
    230006: "turn on the app's bot ability",
    230013: "add the user to the app's availability range",
    230020: "Feishu's rate limit was reached",
    230101: "Feishu will not send to this open_id; set chat_id to the private chat's id (oc_...), which works",
}


def deliver(service: Service, parcel: Parcel) -> Receipt:
    reply = _post(service, parcel)
    if reply.json.get("code") in _EXPIRED_TOKEN:
        reply = _post(service, parcel)
    code = reply.json.get("code")
    if code == 0 and reply.ok:
        return Receipt(DELIVERED, platform_id=str(part(reply.json, "data", "message_id") or ""))
    if code == _BEING_SENT:
        return Receipt(UNKNOWN, "Feishu is still sending it")
    return unconfirmed(reply, code, reply.json.get("msg"), _FIXES.get(code, "") if isinstance(code, int) else "")


def _post(service: Service, parcel: Parcel) -> http.Reply:
    kind, recipient = ("chat_id", service.chat_id) if service.chat_id else ("open_id", service.open_id)
    content = _card(parcel.text, parcel.action) if parcel.action else {"text": defused(parcel.text)}
    body = {
        "receive_id": recipient,
        "msg_type": "interactive" if parcel.action else "text",
        "content": json.dumps(content, ensure_ascii=False),
        "uuid": parcel.id,
    }
    url = f"{base(service)}/open-apis/im/v1/messages?receive_id_type={kind}"
    headers = http.bearer(feishu_token(service, parcel.timeout))
    return http.request("POST", url, parcel.timeout, json=body, headers=headers)


def _card(text: str, action: dict[str, str]) -> dict[str, Any]:
    def plain(words: str) -> dict[str, str]:
        return {"tag": "plain_text", "content": defused(words)}

    button = {"tag": "button", "text": plain(action["label"]), "url": action["url"], "type": "primary"}
    return {"elements": [{"tag": "div", "text": plain(text)}, {"tag": "action", "actions": [button]}]}
