"""Apprise, for its many services.

It reports only success or failure, so its log tells refused from unknown.
"""

import logging
import re
from typing import Any

import apprise
import requests

from heartbeat.channels.parcel import Parcel, Traits, audio_file, defused
from heartbeat.channels.receipts import OUTAGES
from heartbeat.clients.http import looks_like_a_page
from heartbeat.clients.proxies import prepare_for_requests
from heartbeat.core.values import Delivery, Receipt
from heartbeat.language.text import split_to_fit
from heartbeat.settings.channels import AppriseChannel

TRAITS = Traits(voice=True)
_NEVER_CONNECTED = (
    "NewConnectionError|NameResolutionError|ConnectTimeoutError"
    "|Connection refused|CERTIFICATE_VERIFY|ProxyError|WRONG_VERSION_NUMBER|CA certificate bundle"
    r"|\[Errno (?:-\d+|8|101|113)\]|extension not supported|No suitable authentication"
)
_MAIL_REPLY = r"Socket Exception: (?:\{[^(]*)?\(([45]\d\d), b"
_ABOUT_ONE_MAIL = ("552", "554")
_PAGE = "A web page answered"
_SERVER_BROKE = "error=(?:500|502|504)"
_BROKE_OFF = f"(?i)connection error|socket exception|timed out|timeout:|{_SERVER_BROKE}"

# Only its debug lines say why a connection failed.
logging.getLogger("apprise").setLevel(logging.DEBUG)
logging.getLogger("apprise").propagate = False


def _noting_pages(session: requests.Session, *arguments: Any, **named: Any) -> requests.Response:
    """Apprise takes any status 200 for a receipt, and shows the answer to nobody."""
    response = _send(session, *arguments, **named)
    if response.status_code == 200 and looks_like_a_page(response.content):
        logging.getLogger("apprise").warning(_PAGE)
    return response


_send = requests.Session.send
requests.Session.send = _noting_pages  # type: ignore[method-assign,assignment]


def deliver(channel: AppriseChannel, parcel: Parcel) -> Receipt:
    prepare_for_requests()
    receipts = [_notify(url, parcel) for url in channel.urls or (channel.url,)]
    statuses = {receipt.status for receipt in receipts}
    details = "; ".join(receipt.detail for receipt in receipts if receipt.detail)
    if len(statuses) > 1:
        return Receipt(Delivery.UNKNOWN, details)
    return Receipt(
        statuses.pop(),
        details,
        is_outage=all(receipt.is_outage for receipt in receipts),
        server_broke=all(receipt.server_broke for receipt in receipts),
    )


def _notify(url: str, parcel: Parcel) -> Receipt:
    target = apprise.Apprise.instantiate(
        url, asset=apprise.AppriseAsset(image_url_mask="", image_url_logo="")
    )
    if not target:
        return Receipt(
            Delivery.REFUSED,
            "Apprise does not understand the url; see its list of services",
            is_outage=True,
        )
    # A retry after a lost answer would deliver twice, and an optional service hides its failures.
    target.retry, target.optional = 0, False
    # Its own limit is 4 s. Mail uses the one for connecting throughout.
    target.socket_connect_timeout, target.socket_read_timeout = parcel.timeout * 0.6, parcel.timeout
    sender = apprise.Apprise()
    sender.add(target)
    for number, piece in enumerate(
        split_to_fit(defused(parcel.text), max(100, target.body_maxlen), "utf-8")
    ):
        with audio_file(parcel) as audio:
            attach = audio if audio and target.attachment_support and not number else None
            result = sender.notify(
                piece,
                body_format="text",
                attach=attach,
                timeout=parcel.timeout,
                log_level=logging.DEBUG,
            )
        if not result:
            receipt = _failure(str(target.service_name), result)
            return receipt._replace(status=Delivery.UNKNOWN) if number else receipt
        if any(entry.message == _PAGE for entry in result.logs()):
            return Receipt(Delivery.UNKNOWN, "a web page answered; check the url and any proxy")
    return Receipt(Delivery.DELIVERED)


def _failure(name: str, result: apprise.AppriseResult) -> Receipt:
    # The log holds addresses with their tokens, so none of it is passed on.
    # Its other debug lines hold the message's own words.
    told = (
        entry
        for entry in result.logs()
        if entry.level != "DEBUG" or entry.message.startswith("Socket Exception")
    )
    log = "\n".join(entry.message for entry in told)
    if re.search(_NEVER_CONNECTED, log):
        return Receipt(Delivery.REFUSED, f"could not connect to {name}", is_outage=True)
    if reply := re.search(_MAIL_REPLY, log):
        fix = "; check the user and password" if reply[1] in ("530", "534", "535") else ""
        detail = f"the mail server refused it (code {reply[1]}){fix}"
        return Receipt(Delivery.REFUSED, detail, is_outage=reply[1] not in _ABOUT_ONE_MAIL)
    if result.status == apprise.AppriseResultStatus.TIMEOUT or re.search(_BROKE_OFF, log):
        return Receipt(
            Delivery.UNKNOWN,
            f"{name} did not confirm it",
            server_broke=bool(re.search(_SERVER_BROKE, log)),
        )
    code = re.search(r"error=(\d+)", log)
    if not code:
        return Receipt(Delivery.REFUSED, f"{name} refused it")
    return Receipt(
        Delivery.REFUSED, f"{name} refused it (code {code[1]})", is_outage=int(code[1]) in OUTAGES
    )
