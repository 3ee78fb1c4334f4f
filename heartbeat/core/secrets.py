"""Keeping configured secrets out of everything that is shown or logged."""

import re
from collections.abc import Iterable

MASK = "***"
_WORD = r"(?:[A-Z]?[a-z]{2,}[A-Z]{0,2}|\d{1,4})"
_NAME = rf"{_WORD}(?:[-_.+]{_WORD}){{2,}}"  # such as Stable-Diffusion-WebUI
_SECRET_NAME = r"(?:key|token|secret|pass(?:word|wd)?|auth(?:orization)?|cookie|sig(?:n|nature)?)$"


class Secret(str):
    """A setting whose value is never shown."""

    def __repr__(self) -> str:
        return MASK


def names_a_secret(name: str) -> bool:
    """For the name of a header, a flag or a URL's parameter: "api_key" does, "keywords" not."""
    return any(re.search(_SECRET_NAME, word) for word in re.split("[-_.]", name.lower()))


def is_ordinary_word(text: str) -> bool:
    """Such as "ollama", given as a key that is not checked. It is masked in no message."""
    return len(text) < 16 and text.isalpha() and (text[1:] == text[1:].lower() or text.isupper())


def secrets_in_url(url: str) -> list[str]:
    """The parts of a URL that can grant access: its login, and the tokens in its path and query."""
    address, _, query = url.partition("://")[2].partition("?")
    host, *segments = address.split("/")
    login = host.rpartition("@")[0]
    found = [login.partition(":")[2] or login]
    for name, _, value in (pair.partition("=") for pair in query.split("&")):
        if names_a_secret(name) or _is_code(value):
            found.append(value)
    return found + [segment for segment in segments if _is_code(segment)]


def _is_code(segment: str) -> bool:
    if len(segment) < 16 or not re.search(r"\d|.[A-Z]", segment):
        return False
    return names_a_secret(segment) or not re.fullmatch(_NAME, segment)


def mask(text: str, secrets: Iterable[str]) -> str:
    for secret in secrets:
        text = text.replace(secret, MASK)
    return text


def excerpt(said: object, most: int) -> str:
    """Another program's text, cut between words: half a secret could not be masked."""
    text = str(said)
    return text if len(text) <= most else re.sub(r"[!-~]+$", "", text[:most]).rstrip() + "…"
