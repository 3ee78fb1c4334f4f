"""The user's OpenClaw gateway, through its own command.

A repeat with the same key sends nothing.
"""

import json
import re

from heartbeat.channels.parcel import Parcel, Traits, defused
from heartbeat.clients import process
from heartbeat.clients.http import part
from heartbeat.core.secrets import excerpt
from heartbeat.core.values import Delivery, Receipt
from heartbeat.settings.channels import OpenClawChannel

# OpenClaw splits long text for each platform itself; this keeps it within one argument.
TRAITS = Traits(limit=20_000, idempotent=True)
_LINK = r"https?://\S+"
_PAIRED_MARKS = (r"\*+", r"(?<![^\W_])_+|_+(?![^\W_])", "`+", "~~+", r"\|\|")
_BLOCK_MARK = r"(?m)^( {0,3})(?=#{1,6} |>|[-+*] |[-=]{3,}$)"
_NEVER_CONNECTED = (
    r"ECONNREFUSED|ENOTFOUND|EHOSTUNREACH|not reachable|unauthorized|pairing required"
)
_MAY_STILL_ARRIVE = r"partialDelivery|QUEUED|timed? ?out|socket hang up|ECONNRESET|Network request"


def deliver(channel: OpenClawChannel, parcel: Parcel) -> Receipt:
    # OpenClaw reads MEDIA: and [[...]] as instructions, and would attach the file that they name.
    text = re.sub(r"(?i)\b(media):", r"\1：", defused(parcel.text)).replace("[[", "[ [")
    params = {
        "channel": channel.channel,
        "to": channel.target,
        "message": _unformatted(text),
        "idempotencyKey": parcel.id,
    }
    params |= {"accountId": channel.account} if channel.account else {}
    call = ("gateway", "call", "send", "--params", json.dumps(params, ensure_ascii=False), "--json")
    # In the environment, since any user of the machine can read a process's arguments.
    address = re.sub("^http", "ws", channel.base_url)
    told = {"OPENCLAW_GATEWAY_URL": address, "OPENCLAW_GATEWAY_TOKEN": channel.token}
    place = parcel.place.telling({name: value for name, value in told.items() if value})
    return _receipt(process.run((*channel.command, *call), place, parcel.timeout))


def _unformatted(text: str) -> str:
    """OpenClaw renders Markdown. Only marks that would be read as such get a backslash, since a
    platform that renders none shows it.
    """
    text = re.sub(r"\\(?=[!-/:-@\[-`{-~])", r"\\\\", text)
    for mark in _PAIRED_MARKS:
        found = [one for one in re.finditer(f"{_LINK}|(?P<mark>{mark})", text) if one["mark"]]
        for one in reversed(found) if len(found) > 1 else ():
            escaped = "".join(f"\\{char}" for char in one[0])
            text = text[: one.start()] + escaped + text[one.end() :]
    return re.sub(_BLOCK_MARK, r"\1\\", text)


def _receipt(finished: process.Finished) -> Receipt:
    printed = finished.output.decode(errors="replace")
    try:
        data = json.JSONDecoder().raw_decode(printed[printed.index("{") :])[0]
    except ValueError:
        data = {}
    if finished.code == 0 and data.get("messageId"):
        return Receipt(Delivery.DELIVERED, platform_id=str(data["messageId"]))
    if "suppressed" in (data.get("status"), part(data, "payload", "status")):
        return Receipt(Delivery.REFUSED, "OpenClaw suppressed it")
    said = excerpt(part(data, "error", "message") or "", 200)
    if part(data, "error", "type") == "gateway_transport_error":
        refused = is_outage = bool(re.search(_NEVER_CONNECTED, printed))
    else:
        is_outage = False
        refused = finished.code > 0 and not re.search(
            _MAY_STILL_ARRIVE, printed + finished.complaint
        )
    detail = said or f"openclaw exited with {finished.code} and gave no message id"
    status = Delivery.REFUSED if refused else Delivery.UNKNOWN
    return Receipt(status, detail, quoted="" if said else finished.complaint, is_outage=is_outage)
