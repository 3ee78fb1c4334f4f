"""Prints the message."""

import os

from heartbeat.channels.parcel import Parcel, Traits
from heartbeat.core.values import DELIVERED, REFUSED, Receipt
from heartbeat.settings.schema import Service

TRAITS = Traits()


def deliver(service: Service, parcel: Parcel) -> Receipt:
    try:
        if os.path.samestat(os.fstat(1), os.stat(os.devnull)):
            return Receipt(REFUSED, "the console's output is thrown away; set a real [channel] in heartbeat.toml")
        if not parcel.as_json:  # The JSON object holds the text.
            # In one write, so that a sweep's threads do not mix their lines.
            print(f"{parcel.person}: " * bool(parcel.person) + f"{parcel.text}\n", end="", flush=True)
    except OSError as error:
        return Receipt(REFUSED, f"the console cannot be written to: {error.strerror}")
    return Receipt(DELIVERED)
