"""Any program: the text on stdin, the rest in its environment. Exit 0 is its confirmation."""

import json

from heartbeat.channels.parcel import Parcel, Traits, audio_file
from heartbeat.clients import process
from heartbeat.core.values import Delivery, Receipt
from heartbeat.settings.channels import CommandChannel

TRAITS = Traits(voice=True)


def deliver(channel: CommandChannel, parcel: Parcel) -> Receipt:
    with audio_file(parcel) as audio:
        card = json.dumps(parcel.card.as_json(), ensure_ascii=False) if parcel.card else ""
        told = {"HEARTBEAT_MESSAGE_ID": parcel.id, "HEARTBEAT_CARD": card, "HEARTBEAT_AUDIO": audio}
        finished = process.run(
            channel.command, parcel.place.telling(told), parcel.timeout, parcel.text
        )
    if finished.code == 0:
        return Receipt(Delivery.DELIVERED)
    # A shell reports a child that a signal ended as 128 plus the signal, and timeout(1) as 124.
    killed = finished.code < 0 or finished.code in (124, 130, 137, 143)
    return Receipt(
        Delivery.UNKNOWN if killed else Delivery.REFUSED,
        f"{channel.command[0]} exited with {finished.code}",
        quoted=finished.complaint,
    )
