"""Prints the message."""

import os

from heartbeat.channels.parcel import Parcel, Traits
from heartbeat.clients.trouble import NotSent
from heartbeat.core.values import Delivery, Receipt
from heartbeat.settings.channels import ConsoleChannel

TRAITS = Traits()


def deliver(channel: ConsoleChannel, parcel: Parcel) -> Receipt:
    try:
        if os.path.samestat(os.fstat(1), os.stat(os.devnull)):
            raise NotSent(
                "the console's output is thrown away; set a real [channel] in heartbeat.toml"
            )
        if not parcel.prints_json:  # The JSON object holds the text.
            # In one write, so that a sweep's threads do not mix their lines.
            whose = f"{parcel.person}: " if parcel.person else ""
            print(f"{whose}{parcel.text}\n", end="", flush=True)
    except OSError as error:
        raise NotSent(f"the console cannot be written to: {error.strerror}") from None
    return Receipt(Delivery.DELIVERED)
