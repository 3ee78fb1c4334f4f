"""Apprise, for its many services. It reports only success or failure, so its log tells refused from unknown."""

import logging
import re

import apprise

from heartbeat.channels.parcel import Parcel, Traits, audio_file, defused
from heartbeat.core.values import DELIVERED, REFUSED, UNKNOWN, Receipt
from heartbeat.language.text import split_to_fit
from heartbeat.settings.schema import Service

TRAITS = Traits(voice=True)
_NEVER_CONNECTED = r"NewConnectionError|NameResolutionError|ConnectTimeoutError|Connection refused|CERTIFICATE_VERIFY"
_BROKE_OFF = r"(?i)connection error|socket exception|timed out|timeout:|error=(?:500|502|504)"

# Only its debug lines say why a connection failed.
logging.getLogger("apprise").setLevel(logging.DEBUG)
logging.getLogger("apprise").propagate = False


def deliver(service: Service, parcel: Parcel) -> Receipt:
    receipts = [_notify(url, parcel) for url in service.urls or (service.url,)]
    statuses = {receipt.status for receipt in receipts}
    details = "; ".join(receipt.detail for receipt in receipts if receipt.detail)
    return Receipt(statuses.pop() if len(statuses) == 1 else UNKNOWN, details)


def _notify(url: str, parcel: Parcel) -> Receipt:
    target = apprise.Apprise.instantiate(url, asset=apprise.AppriseAsset(image_url_mask="", image_url_logo=""))
    if not target:
        return Receipt(REFUSED, "Apprise does not understand the url; see its list of services")
    # A retry after a lost answer would deliver twice, and an optional service hides its failures.
    target.retry, target.optional = 0, False
    sender = apprise.Apprise()
    sender.add(target)
    for number, piece in enumerate(split_to_fit(defused(parcel.text), max(100, target.body_maxlen), "utf-8")):
        with audio_file(parcel) as audio:
            attach = audio if audio and target.attachment_support and not number else None
            result = sender.notify(
                piece, body_format="text", attach=attach, timeout=parcel.timeout, log_level=logging.DEBUG
            )
        if not result:
            receipt = _failure(str(target.service_name), result)
            return receipt._replace(status=UNKNOWN) if number else receipt
    return Receipt(DELIVERED)


def _failure(name: str, result: apprise.AppriseResult) -> Receipt:
    # The log holds addresses with their tokens, so none of it is passed on.
    # Its other debug lines hold the message's own words.
    told = (entry for entry in result.logs() if entry.level != "DEBUG" or entry.message.startswith("Socket Exception"))
    log = "\n".join(entry.message for entry in told)
    if re.search(_NEVER_CONNECTED, log):
        return Receipt(REFUSED, f"could not connect to {name}")
    if result.status == apprise.AppriseResultStatus.TIMEOUT or re.search(_BROKE_OFF, log):
        return Receipt(UNKNOWN, f"{name} did not confirm it")
    code = re.search(r"error=(\d+)", log)
    return Receipt(REFUSED, f"{name} refused it" + (f" (code {code[1]})" if code else ""))
