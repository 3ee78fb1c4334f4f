"""The settings as the rest of the code sees them: checked, with durations in seconds."""

from datetime import tzinfo
from typing import Any, NamedTuple

from heartbeat.core.clock import Windows
from heartbeat.core.outcome import UsageError
from heartbeat.core.typed import plain
from heartbeat.settings.defaults import spellings

Command = tuple[str, ...]
POLICIES = ("learned", "table", "score")


class Limits(NamedTuple):
    active_hours: Windows
    idle: float
    cooldown: float
    daily_cap: int
    model_calls_per_day: int
    timeout: float
    small_talk: bool
    posture: str


class Timing(NamedTuple):
    policy: str
    coefficient: float
    working_hours: Windows


class Mode(NamedTuple):
    time_buckets: tuple[tuple[int, float], ...]
    tone: str = ""
    coefficient: float = 1.0


class Sub(NamedTuple):
    weight: float = 10
    feeds: tuple[str, ...] = ()
    search: str = ""
    command: Command = ()
    openers: tuple[str, ...] = ()
    model: str = ""
    sensitive: bool = False


class Major(NamedTuple):
    weight: float
    subs: dict[str, Sub]


class Model(NamedTuple):
    base_url: str = ""
    name: str = ""
    api_key: str = ""
    command: Command = ()
    cwd: str = ""
    fallback: str = ""
    timeout: float = 120
    max_tokens: int = 2048
    sampling: bool = True
    extra: dict[str, Any] = {}  # noqa: RUF012 - never changed in place


class Service(NamedTuple):
    """A channel, a source, the search engine or the voice. Each type takes a few of these keys."""

    type: str
    base_url: str = ""
    timeout: float = 30
    url: str = ""
    urls: tuple[str, ...] = ()
    headers: dict[str, str] = {}  # noqa: RUF012 - never changed in place
    command: Command = ()
    token: str = ""
    token_url: str = ""
    reply_token: str = ""
    api_key: str = ""
    app_id: str = ""
    app_secret: str = ""
    chat_id: str = ""
    user_id: str = ""
    group_id: str = ""
    open_id: str = ""
    openid: str = ""
    group_openid: str = ""
    topic: str = ""
    channel: str = ""
    target: str = ""
    account: str = ""
    agent: str = "main"
    path: str = ""
    sender: tuple[str, ...] = ()
    max_chars: int = 1500
    model: str = ""
    voice: str = ""
    format: str = "opus"


class Settings(NamedTuple):
    enabled: bool
    language: str
    timezone: tzinfo
    limits: Limits
    timing: Timing
    modes: dict[str, Mode]
    style: dict[str, float]
    topics: dict[str, Major]
    models: dict[str, Model]
    channel: Service
    sources: tuple[Service, ...]
    concerns: dict[str, Any]
    questions: dict[str, Any]
    news: dict[str, Any]
    safety: dict[str, Any]
    screen: dict[str, Any]
    logs: dict[str, Any]
    host: dict[str, Any]
    search: Service | None = None
    voice: Service | None = None
    secrets: tuple[str, ...] = ()
    variables: dict[str, str] = {}  # noqa: RUF012 - from .env, for child commands

    def mode_named(self, name: str) -> str:
        """The name under which a mode is configured."""
        wanted = spellings(name)
        for known in self.modes:
            if plain(known) in wanted:
                return known
        raise UsageError(f'there is no mode "{name}"; use one of: {", ".join(self.modes)}')

    def sub(self, major: str, sub: str) -> Sub:
        topic = self.topics.get(major)
        return topic.subs.get(sub, Sub()) if topic else Sub()
