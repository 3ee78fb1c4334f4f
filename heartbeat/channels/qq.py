"""QQ's official bot. A message with no msg_id is a proactive one."""

from urllib.parse import quote

from heartbeat.channels.parcel import Parcel, Traits, defused
from heartbeat.channels.receipts import described, unconfirmed
from heartbeat.clients import http
from heartbeat.clients.platforms import qq_token
from heartbeat.core.values import Delivery, Receipt
from heartbeat.settings.channels import QQChannel

# QQ documents no length.
TRAITS = Traits(limit=2000)
_UNDER_REVIEW = ("304023", "304024")
_EXPIRED_TOKEN = 11244
# QQ refuses with status 500 too. Only these codes mean that it broke; 11xxx are about the account.
_SERVER_FAULTS = ("500", "50055001", "50055002")
_FIXES = {
    "40034100": "QQ's limit on proactive messages was reached",
    "40034105": "the bot has no permission for proactive messages",
    "40054004": "add the bot as a friend",
    "40054013": "allow proactive messages in the bot's settings in QQ",
    "40054016": "the bot is offline",
}
_FIXES |= dict.fromkeys(("11298", "40023002"), "add this machine to the bot's IP allow-list")
_FIXES |= dict.fromkeys(("304003", "40054010"), "QQ takes only links to registered domains")


def deliver(channel: QQChannel, parcel: Parcel) -> Receipt:
    reply = _post(channel, parcel)
    if reply.status == 401 or reply.json.get("code") == _EXPIRED_TOKEN:
        reply = _post(channel, parcel)
    data = reply.json
    code = data.get("err_code") or data.get("code") or None
    if reply.ok and data.get("id") and not code:
        return Receipt(Delivery.DELIVERED, platform_id=str(data["id"]))
    if str(code) in _UNDER_REVIEW:
        return Receipt(Delivery.UNKNOWN, "QQ is reviewing it")
    if reply.status == 500 and code and str(code) not in _SERVER_FAULTS:
        detail = described(reply, code, data.get("message"), _FIXES.get(str(code), ""))
        return Receipt(Delivery.REFUSED, detail, is_outage=str(code).startswith("11"))
    return unconfirmed(reply, code, data.get("message"), _FIXES.get(str(code), ""))


def _post(channel: QQChannel, parcel: Parcel) -> http.Reply:
    kind, recipient = (
        ("groups", channel.group_openid) if channel.group_openid else ("users", channel.openid)
    )
    url = f"{channel.base_url}/v2/{kind}/{quote(recipient, safe='')}/messages"
    headers = {"Authorization": f"QQBot {qq_token(channel, parcel.timeout)}"}
    body = {"content": defused(parcel.text), "msg_type": 0}
    return http.request("POST", url, parcel.timeout, json=body, headers=headers)
