"""What a channel is handed, and what it says about itself."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from heartbeat.outside.process import Place
from heartbeat.outside.speech import Audio
from heartbeat.settings.schema import Service


class Traits(NamedTuple):
    limit: int = 1_000_000  # characters, or bytes in `encoding`
    encoding: str = ""
    buttons: bool = False  # it shows a card's action itself
    voice: bool = False
    idempotent: bool = False  # a repeat with the same id sends nothing


class Parcel(NamedTuple):
    text: str
    id: str
    person: str
    language: str
    timeout: float
    place: Place
    card: dict[str, Any] | None = None
    audio: Audio | None = None
    replies: Service | None = None  # the source that hears this channel's buttons
    as_json: bool = False

    @property
    def action(self) -> dict[str, str] | None:
        action: dict[str, str] | None = (self.card or {}).get("action")
        return action if action and action["url"] else None


def defused(text: str) -> str:
    """For platforms with no plain-text switch: tags, masked links and mass mentions look the same but stay text."""
    text = re.sub(r"<(?=[/@#!a-zA-Z])", "＜", text).replace("](", "] (")
    return re.sub(r"@(?=everyone|here|all\b|channel|room|_all|全体|所有人)", "＠", text)


@contextmanager
def audio_file(parcel: Parcel) -> Iterator[str]:
    """The path of a private file that holds the audio, or "" when there is none."""
    if not parcel.audio:
        yield ""
        return
    with tempfile.NamedTemporaryFile(suffix=f".{parcel.audio.format}") as file:
        file.write(parcel.audio.data)
        file.flush()
        yield file.name
