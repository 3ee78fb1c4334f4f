"""QQ's official bot. A message with no msg_id is a proactive one."""

from urllib.parse import quote

from heartbeat.channels.parcel import Parcel, Traits, defused
from heartbeat.channels.receipts import unconfirmed
from heartbeat.core.values import DELIVERED, UNKNOWN, Receipt
from heartbeat.outside import http
from heartbeat.outside.platforms import base, qq_token
from heartbeat.settings.schema import Service

# QQ documents no length.
TRAITS = Traits(limit=2000)
_UNDER_REVIEW = ("304023", "304024")
_FIXES = {
    "40034100": "QQ's limit on proactive messages was reached",
    "40034105": "the bot has no permission for proactive messages",
    "40054004": "add the bot as a friend",
    "40054013": "allow proactive messages in the bot's settings in QQ",
    "40054016": "the bot is offline",
}


def deliver(service: Service, parcel: Parcel) -> Receipt:
    reply = _post(service, parcel)
    if reply.status == 401:
        reply = _post(service, parcel)
    data = reply.json
    code = data.get("err_code") or data.get("code") or None
    if reply.ok and data.get("id") and not code:
        return Receipt(DELIVERED, platform_id=str(data["id"]))
    if str(code) in _UNDER_REVIEW:
        return Receipt(UNKNOWN, "QQ is reviewing it")
    return unconfirmed(reply, code, data.get("message"), _FIXES.get(str(code), ""))


def _post(service: Service, parcel: Parcel) -> http.Reply:
    kind, recipient = ("groups", service.group_openid) if service.group_openid else ("users", service.openid)
    url = f"{base(service)}/v2/{kind}/{quote(recipient, safe='')}/messages"
    headers = {"Authorization": f"QQBot {qq_token(service, parcel.timeout)}"}
    body = {"content": defused(parcel.text), "msg_type": 0}
    return http.request("POST", url, parcel.timeout, json=body, headers=headers)
