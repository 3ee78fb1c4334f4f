"""What a channel is handed, and what it says about itself."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from heartbeat.clients.trouble import NotSent
from heartbeat.core.values import PRESS, Audio, Button, Card, Link, Place
from heartbeat.language.phrases import wording
from heartbeat.settings.sources import Source


class Traits(NamedTuple):
    limit: int = 1_000_000  # characters, or bytes in `encoding`
    encoding: str = ""
    buttons: bool = False  # it shows a card's action itself
    voice: bool = False
    idempotent: bool = False  # a repeat with the same id sends nothing


class Parcel(NamedTuple):
    id: str
    text: str
    card: Card | None
    audio: Audio | None
    person: str
    language: str
    timeout: float
    place: Place
    replies: Source | None  # the source that hears this channel's buttons
    buttons: tuple[Button, ...]
    prints_json: bool  # the command will print the text in its JSON object

    @property
    def link(self) -> Link | None:
        return self.card.link if self.card else None

    @property
    def presses(self) -> dict[str, str]:
        """Each button's label, and the code that pressing it sends back."""
        return {
            wording(self.language, f"button.{button}"): f"{PRESS}{button}:{self.id}"
            for button in (self.buttons if self.replies else ())
        }


def defused(text: str) -> str:
    """For platforms with no plain-text switch: tags, masked links and mentions stay text."""
    text = re.sub(r"<(?=[/@#!a-zA-Z])", "＜", text).replace("](", "] (")
    return re.sub(r"@(?=everyone|here|all\b|channel|room|_all|全体|所有人)", "＠", text)


@contextmanager
def audio_file(parcel: Parcel) -> Iterator[str]:
    """The path of a private file that holds the audio, or "" when there is none."""
    if not parcel.audio:
        yield ""
        return
    with ExitStack() as stack:
        try:
            file = stack.enter_context(
                tempfile.NamedTemporaryFile(buffering=0, suffix=f".{parcel.audio.format}")
            )
            file.write(parcel.audio.data)
        except OSError as error:
            raise NotSent(f"the audio could not be written: {error.strerror}") from None
        yield file.name
