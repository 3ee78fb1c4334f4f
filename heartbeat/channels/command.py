"""Any program: the text on stdin, the rest in its environment. Exit 0 is its confirmation."""

import json

from heartbeat.channels.parcel import Parcel, Traits, audio_file
from heartbeat.core.values import DELIVERED, REFUSED, UNKNOWN, Receipt
from heartbeat.outside import process
from heartbeat.settings.schema import Service

TRAITS = Traits(voice=True)


def deliver(service: Service, parcel: Parcel) -> Receipt:
    with audio_file(parcel) as audio:
        card = json.dumps(parcel.card, ensure_ascii=False) if parcel.card else ""
        told = {"HEARTBEAT_MESSAGE_ID": parcel.id, "HEARTBEAT_CARD": card, "HEARTBEAT_AUDIO": audio}
        finished = process.run(service.command, parcel.place.telling(told), parcel.timeout, parcel.text)
    if finished.code == 0:
        return Receipt(DELIVERED)
    # A shell reports a child that a signal ended as 128 plus the signal, and timeout(1) as 124.
    killed = finished.code < 0 or finished.code in (124, 130, 137, 143)
    return Receipt(
        UNKNOWN if killed else REFUSED, f"{service.command[0]} exited with {finished.code}", quoted=finished.complaint
    )
