"""Keeping configured secrets out of everything that is shown or logged."""

import re
from collections.abc import Iterable

MASK = "***"
# Words joined by hyphens are a name; a long run with a digit or with capitals inside it is a code.
_CODE = r"(?=[a-zA-Z\d]{10})[a-zA-Z]*\d|(?:[A-Z][a-z]{0,2}){3}|(?:-[a-f\d]{4}){2}-|(?i:secret|token)"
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
    return found + [segment for segment in segments if len(segment) >= 16 and re.search(_CODE, segment)]


def mask(text: str, secrets: Iterable[str]) -> str:
    for secret in secrets:
        text = text.replace(secret, MASK)
    return text


def excerpt(said: object, most: int) -> str:
    """Another program's text, cut between words: half a secret could not be masked."""
    text = str(said)
    return text if len(text) <= most else re.sub(r"[!-~]+$", "", text[:most]).rstrip() + "…"
