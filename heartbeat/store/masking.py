"""Masking for text that is shown or sent. It stands apart from Home, which every tick loads."""

from heartbeat.language.credentials import mask_keys
from heartbeat.store.home import Home


def as_written(home: Home, text: str) -> str:
    """A person's own text, without the home's secrets and whatever can only be a key."""
    return mask_keys(home.masked(text))
