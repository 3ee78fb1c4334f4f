"""A Feishu or Lark app bot. For an hour, a repeat with the same uuid sends nothing."""

import json
from typing import Any

from heartbeat.channels.parcel import Parcel, Traits, defused
from heartbeat.channels.receipts import unconfirmed
from heartbeat.clients import http
from heartbeat.clients.http import part
from heartbeat.clients.platforms import feishu_token
from heartbeat.core.values import Delivery, Link, Receipt
from heartbeat.settings.channels import FeishuChannel

# A card may be 30 KB in all.
TRAITS = Traits(limit=12_000, encoding="utf-8", buttons=True, idempotent=True)
_EXPIRED_TOKEN = (99991661, 99991663, 99991664, 99991665)
_BEING_SENT = 230049
_NOT_TO_USERS = 230101
_FIXES = {
    230001: "check the id: chat_id starts with oc_, open_id with ou_",
    230002: "add the bot to that group",
    230006: "turn on the app's bot ability",
    230013: "add the user to the app's availability range",
    230020: "Feishu's rate limit was reached",
    230022: "Feishu took something in the text for sensitive",
    230028: "the tenant's data-loss rules forbid something in the text, such as a phone number",
    _NOT_TO_USERS: "Feishu does not let this app write to the user first; a group chat may work",
}
_TRY_THE_CHAT = "Feishu will not send to this open_id; try chat_id, the private chat's id (oc_...)"


def deliver(channel: FeishuChannel, parcel: Parcel) -> Receipt:
    reply = _post(channel, parcel)
    if reply.json.get("code") in _EXPIRED_TOKEN:
        reply = _post(channel, parcel)
    code = reply.json.get("code")
    if code == 0 and reply.ok:
        return Receipt(
            Delivery.DELIVERED, platform_id=str(part(reply.json, "data", "message_id") or "")
        )
    if code == _BEING_SENT:
        return Receipt(Delivery.UNKNOWN, "Feishu is still sending it")
    fix = _FIXES.get(code, "") if isinstance(code, int) else ""
    if code == _NOT_TO_USERS and not channel.chat_id:
        fix = _TRY_THE_CHAT
    return unconfirmed(reply, code, reply.json.get("msg"), fix)


def _post(channel: FeishuChannel, parcel: Parcel) -> http.Reply:
    kind, recipient = (
        ("chat_id", channel.chat_id) if channel.chat_id else ("open_id", channel.open_id)
    )
    content = _card(parcel.text, parcel.link) if parcel.link else {"text": defused(parcel.text)}
    body = {
        "receive_id": recipient,
        "msg_type": "interactive" if parcel.link else "text",
        "content": json.dumps(content, ensure_ascii=False),
        "uuid": parcel.id,
    }
    url = f"{channel.base_url}/open-apis/im/v1/messages?receive_id_type={kind}"
    headers = http.bearer(feishu_token(channel, parcel.timeout))
    return http.request("POST", url, parcel.timeout, json=body, headers=headers)


def _card(text: str, action: Link) -> dict[str, Any]:
    def plain(words: str) -> dict[str, str]:
        return {"tag": "plain_text", "content": defused(words)}

    button = {"tag": "button", "text": plain(action.label), "url": action.url, "type": "primary"}
    return {
        "elements": [{"tag": "div", "text": plain(text)}, {"tag": "action", "actions": [button]}]
    }
