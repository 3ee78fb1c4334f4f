"""Keeping configured secrets out of everything that is shown or logged."""

import re
from collections.abc import Iterable

MASK = "***"
_WORD = r"(?:[A-Z]?[a-z]{2,}[A-Z]{0,2}|\d{1,4})"
_NAME = rf"{_WORD}(?:[-_.]{_WORD}){{2,}}"  # such as Stable-Diffusion-WebUI
_SECRET_WORDS = ("key", "token", "secret", "pass", "auth", "cookie", "hook", "sign")


def sounds_secret(name: str) -> bool:
    return any(word in name.lower() for word in _SECRET_WORDS)


def secrets_in_url(url: str) -> list[str]:
    """The parts of a URL that can grant access: its login, keys in its query, and long codes in its path."""
    address, _, query = url.partition("://")[2].partition("?")
    host, *segments = address.split("/")
    login = host.rpartition("@")[0]
    found = [login.partition(":")[2] or login]
    for name, _, value in (pair.partition("=") for pair in query.split("&")):
        if sounds_secret(name) or len(value) >= 16:
            found.append(value)
    return found + [segment for segment in segments if _is_code(segment)]


def _is_code(segment: str) -> bool:
    if len(segment) < 16 or not re.search(r"[\dA-Z]", segment):
        return False
    return sounds_secret(segment) or not re.fullmatch(_NAME, segment)


def mask(text: str, secrets: Iterable[str]) -> str:
    for secret in secrets:
        text = text.replace(secret, MASK)
    return text


def excerpt(said: object, most: int) -> str:
    """Another program's text, cut between words: half a secret could not be masked."""
    text = str(said)
    return text if len(text) <= most else re.sub(r"[!-~]+$", "", text[:most]).rstrip() + "…"
