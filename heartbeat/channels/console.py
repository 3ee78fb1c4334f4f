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
            print(f"{parcel.person}: {parcel.text}" if parcel.person else parcel.text, flush=True)
    except OSError as error:
        return Receipt(REFUSED, f"the console cannot be written to: {error.strerror}")
    return Receipt(DELIVERED)
