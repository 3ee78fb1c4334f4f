"""The shape of heartbeat.toml."""

from collections.abc import Iterator
from typing import Any

from heartbeat.core.typed import plain
from heartbeat.settings import readers as read
from heartbeat.settings import services
from heartbeat.settings.readers import Problem
from heartbeat.settings.schema import POLICIES, Limits, Major, Mode, Model, Settings, Sub, Timing

MEMORY_PAGES = ("profile", "preferences", "observations")

_weight, _count, _texts = read.number(), read.number(whole=True), read.listed(read.text)
_sub_table = read.table(
    Sub,
    weight=_weight,
    feeds=read.listed(read.url),
    search=read.text,
    command=read.command,
    openers=_texts,
    model=read.text,
    sensitive=read.flag,
)
_sub_tables = read.named(lambda value: _sub_table(value) if isinstance(value, dict) else Sub(_weight(value)))


def _subs(value: Any) -> Any:
    return _sub_tables(dict.fromkeys(_texts(value), 10) if isinstance(value, list) else value)


def _topics(value: Any) -> dict[str, Major]:
    topics = read.named(read.table(dict, weight=_weight, subs=_subs))(value)
    return {name: Major(topic.get("weight", 10), topic.get("subs") or {name: Sub()}) for name, topic in topics.items()}


def _model(**keys: Any) -> Model:
    model = Model(**keys)
    if bool(model.command) == bool(model.base_url) or (model.base_url and not model.name):
        raise ValueError("needs either base_url and name, or command")
    return model


def _style(**weights: float) -> dict[str, float]:
    if not any(weights.values()):
        raise ValueError("ask and share cannot both be 0; give one a weight")
    return weights


def _wordings(value: Any) -> tuple[str, ...]:
    wordings: tuple[str, ...] = _texts(value)
    if len(wordings) != 2 or not all(wordings):
        raise ValueError("needs two wordings: one to ask with, and one from another angle")
    return wordings


def _voice(value: Any) -> Any:
    kind = "command" if "command" in read.mapping(value) else "openai"
    return services.service(services.VOICES)({"type": kind} | value)


_limits = read.table(
    Limits,
    active_hours=read.windows,
    idle=read.duration,
    cooldown=read.duration,
    daily_cap=_count,
    model_calls_per_day=_count,
    timeout=read.deadline,
    small_talk=read.flag,
    posture=read.choice("auto", "daily", "attentive", "hushed"),
)
_settings = read.table(
    Settings,
    enabled=read.flag,
    language=read.language,
    timezone=read.zone,
    limits=read.remembering(_limits),
    timing=read.table(Timing, policy=read.choice(*POLICIES), coefficient=_weight, working_hours=read.windows),
    modes=read.remembering(
        read.named(read.table(Mode, ["time_buckets"], tone=read.text, coefficient=_weight, time_buckets=read.buckets))
    ),
    style=read.table(_style, ask=_weight, share=_weight),
    topics=read.remembering(_topics),
    models=read.named(
        read.table(
            _model,
            base_url=read.url,
            name=read.text,
            api_key=read.text,
            command=read.command,
            cwd=read.text,
            fallback=read.text,
            timeout=read.deadline,
            max_tokens=_count,
            sampling=read.flag,
            extra=read.mapping,
        )
    ),
    channel=services.service(services.CHANNELS),
    sources=read.listed(services.service(services.SOURCES)),
    concerns=read.table(dict, commands=read.listed(read.command)),
    questions=read.table(
        dict,
        enabled=read.flag,
        extra=read.named(read.table(dict, ["ask"], ask=_wordings, cues=_texts, page=read.choice(*MEMORY_PAGES))),
    ),
    news=read.table(dict, keywords=_texts, feeds=read.listed(read.url)),
    safety=read.table(dict, message=read.text),
    screen=read.table(dict, ack_max_chars=_count),
    logs=read.table(dict, archive_after=read.months),
    host=read.table(dict, context_file=read.text),
    search=services.service(services.SEARCH_ENGINES),
    voice=_voice,
)


def validate(document: dict[str, Any]) -> Settings:
    """Raises `Problems` with everything that is wrong."""
    if isinstance(sources := document["sources"], list):
        document = document | {"sources": [services.lend_channel_keys(one, document["channel"]) for one in sources]}
    found = list(_broken_references(document))
    try:
        settings: Settings = _settings(document)
        found += _doubtful_sources(settings)
    except read.Problems as problems:
        found = problems.found + found
    if found:
        raise read.Problems(found)
    return settings


def _broken_references(document: dict[str, Any]) -> Iterator[Problem]:
    """Read from the unchecked document, so that they are reported along with everything else."""
    models = _entries(document["models"])
    for name, model in models.items():
        if (other := _text_at(model, "fallback")) and other not in models:
            yield ("models", name, "fallback"), f"there is no such model; add [models.{other}]"
    for major, topic in _entries(document["topics"]).items():
        subs = _entries(_lowered(topic).get("subs"))
        for name, sub in ((name, sub) for name, sub in subs.items() if isinstance(sub, dict)):
            if (other := _text_at(sub, "model")) and other not in models:
                yield ("topics", major, "subs", name, "model"), f"there is no such model; add [models.{other}]"
            if _text_at(sub, "search") and "search" not in document:
                yield ("topics", major, "subs", name, "search"), "needs a search engine; add [search]"


def _entries(table: Any) -> dict[str, Any]:
    return table if isinstance(table, dict) else {}


def _lowered(table: Any) -> dict[str, Any]:
    return {plain(key): value for key, value in _entries(table).items()}


def _text_at(table: Any, key: str) -> str:
    return str(_lowered(table).get(key, "")).strip()


def _doubtful_sources(settings: Settings) -> Iterator[Problem]:
    for place, source in enumerate(settings.sources, 1):
        if source.type == settings.channel.type == "ntfy" and source.topic == settings.channel.topic:
            yield ("sources", f"[{place}]", "topic"), "would hear its own messages; use another topic for replies"
        if (source.group_id or source.chat_id.startswith("-")) and not (source.sender or source.user_id):
            yield ("sources", f"[{place}]", "sender"), "a group has several people; name the one to listen to"
