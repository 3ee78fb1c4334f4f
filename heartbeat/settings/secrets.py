"""The .env file, "${NAME}" in settings, and which values are secret."""

import os
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from heartbeat.core.files import read_text
from heartbeat.core.outcome import UsageError
from heartbeat.core.secrets import secrets_in_url, sounds_secret
from heartbeat.settings.schema import Settings
from heartbeat.settings.services import SECRET_KEYS

SHORTEST_SECRET = 4
REFERENCE = r"\$\{(\w+)\}"


def read_dotenv(folder: str) -> dict[str, str]:
    path = os.path.join(folder, ".env")
    variables = {}
    for number, line in enumerate(read_text(path, missing="").split("\n"), 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        name, equals, value = (part.strip() for part in line.strip().removeprefix("export ").partition("="))
        if not equals or not name.isidentifier():
            raise UsageError(f"{path} line {number} is not a variable; write it like NAME=value")
        if value[:1] in ("'", '"') and value[0] in value[1:]:
            variables[name] = value[1 : value.index(value[0], 1)]
        else:
            variables[name] = value.partition(" #")[0].strip()
    return variables


def expand(value: Any, variables: dict[str, str], unset: list[tuple[tuple[str, ...], str]], *path: str) -> Any:
    """Fill in each "${NAME}". Names that are set nowhere are added to `unset`."""

    def look_up(match: re.Match[str]) -> str:
        found = os.environ.get(match[1], variables.get(match[1]))
        if found is None:
            unset.append((path, f"{match[0]} is not set; add a line {match[1]}=... to .env"))
        return match[0] if found is None else found

    if isinstance(value, dict):
        return {key: expand(item, variables, unset, *path, key) for key, item in value.items()}
    if isinstance(value, list):
        return [expand(item, variables, unset, *path, f"[{place}]") for place, item in enumerate(value, 1)]
    return re.sub(REFERENCE, look_up, value) if isinstance(value, str) and "${" in value else value


def secrets_of(settings: Settings, variables: dict[str, str]) -> tuple[str, ...]:
    found = {*_configured(settings), *(value for name, value in variables.items() if sounds_secret(name))}
    # Longest first, so that masking one never leaves a piece of another.
    return tuple(sorted((secret for secret in found if len(secret) >= SHORTEST_SECRET), key=len, reverse=True))


def _configured(settings: Settings) -> Iterator[str]:
    services = [one for one in (settings.channel, settings.search, settings.voice, *settings.sources) if one]
    subs = [sub for topic in settings.topics.values() for sub in topic.subs.values() if sub.feeds or sub.command]
    for model in settings.models.values():
        yield from (model.api_key, *secrets_in_url(model.base_url), *_in_command(model.command))
    for service in services:
        yield from (*(getattr(service, key) for key in SECRET_KEYS), *service.urls)
        yield from (value.split()[-1] for name, value in service.headers.items() if value and sounds_secret(name))
        yield from (*secrets_in_url(service.base_url), *_in_command(service.command))
        yield from [service.url] if service.type == "apprise" else secrets_in_url(service.url)
    for command in (*settings.concerns["commands"], *(sub.command for sub in subs)):
        yield from _in_command(command)
    for feed in (*settings.news["feeds"], *(feed for sub in subs for feed in sub.feeds)):
        yield from secrets_in_url(feed)


def _in_command(command: tuple[str, ...]) -> Iterator[str]:
    for before, word in pairwise(command):
        name, equals, value = word.partition("=")
        if "://" in word:
            yield from secrets_in_url(word)
        elif before.startswith("-") and "=" not in before and sounds_secret(before):
            yield word
        elif equals and sounds_secret(name):
            yield value
        elif word.lower().startswith(("authorization:", "bearer ")):
            yield word.split()[-1]
