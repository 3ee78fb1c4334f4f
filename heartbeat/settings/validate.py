"""Reading a whole document, with the checks that span its sections."""

from collections.abc import Iterator
from typing import Any

from heartbeat.settings.channels import NtfyChannel
from heartbeat.settings.readers import Problem, Problems, lowered
from heartbeat.settings.schema import Settings
from heartbeat.settings.sources import NtfySource, lend_channel_keys

_NO_SEARCH = ("", "false", "no", "off")


def validate(document: dict[str, Any]) -> Settings:
    """Raises `Problems` with everything that is wrong."""
    if isinstance(sources := document["sources"], list):
        lent = [lend_channel_keys(source, document["channel"]) for source in sources]
        document = document | {"sources": lent}
    found = list(_broken_references(document))
    try:
        settings: Settings = Settings.read(document)
        found += _doubtful_sources(settings)
    except Problems as problems:
        found = problems.found + found
    if found:
        raise Problems(found)
    return settings


def _broken_references(document: dict[str, Any]) -> Iterator[Problem]:
    """Read from the unchecked document, so that they are reported along with everything else."""
    models = _entries(document["models"])
    for name, model in models.items():
        if (other := _text_at(model, "fallback")) and other not in models:
            yield Problem(("models", name, "fallback"), _no_such_model(other))
    for major, topic in _entries(document["topics"]).items():
        subs = _entries(lowered(_entries(topic)).get("subs")).items()
        tables = [((major, "subs", name), sub) for name, sub in subs]
        for keys, table in (((major,), topic), *tables):
            path = ("topics", *keys)
            if not isinstance(table, dict):
                continue
            if (other := _text_at(table, "model")) and other not in models:
                yield Problem((*path, "model"), _no_such_model(other))
            if _text_at(table, "search").lower() not in _NO_SEARCH and "search" not in document:
                yield Problem((*path, "search"), "needs a search engine; add [search]")


def _no_such_model(name: str) -> str:
    return f"there is no such model; add [models.{name}]"


def _entries(table: Any) -> dict[str, Any]:
    return table if isinstance(table, dict) else {}


def _text_at(table: Any, key: str) -> str:
    return str(lowered(_entries(table)).get(key, "")).strip()


def _doubtful_sources(settings: Settings) -> Iterator[Problem]:
    own_topic = settings.channel.topic if isinstance(settings.channel, NtfyChannel) else None
    for place, source in enumerate(settings.sources, 1):
        if isinstance(source, NtfySource) and source.topic == own_topic:
            fix = "would hear its own messages; use another topic for replies"
            yield Problem(("sources", f"[{place}]", "topic"), fix)
        if source.needs_a_sender and not source.sender:
            fix = "a group has several people; name the one to listen to"
            yield Problem(("sources", f"[{place}]", "sender"), fix)
