"""The channel and the model, as the steps reach them. A dry run or simulation substitutes them.

Their code is loaded on first use, so that a silent tick loads none of it.
"""

from typing import TYPE_CHECKING

from heartbeat.core.tick import Tick
from heartbeat.core.values import Audio, Delivery, Letter, Receipt
from heartbeat.store.home import Home
from heartbeat.store.journal import Journal

if TYPE_CHECKING:
    from heartbeat.clients.chat import Answer
    from heartbeat.compose.models import Request


class Outside:
    def __init__(self, prints_json: bool = False) -> None:
        self.prints_json = prints_json  # The console then leaves the text to the JSON object.

    def speak(self, home: Home, tick: Tick, journal: Journal, text: str) -> Audio | None:
        """Called before the claim, since speech is slow, and so is loading the channel."""
        from heartbeat.channels.dispatch import voice_for

        return voice_for(home, tick, journal, text)

    def deliver(self, home: Home, tick: Tick, letter: Letter) -> Receipt:
        from heartbeat.channels.dispatch import deliver

        return deliver(home, tick, letter, self.prints_json)

    def call_model(self, home: Home, tick: Tick, name: str, request: Request) -> Answer | None:
        from heartbeat.compose.models import call_model

        return call_model(home, tick, name, request)


class NoChannel(Outside):
    """For a dry run: the model is asked, and nothing is delivered."""

    def speak(self, home: Home, tick: Tick, journal: Journal, text: str) -> None:
        return None

    def deliver(self, home: Home, tick: Tick, letter: Letter) -> Receipt:
        return Receipt(Delivery.DELIVERED)
