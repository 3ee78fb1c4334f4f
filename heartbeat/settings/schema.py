"""The shape of heartbeat.toml, with its defaults. Durations are read into seconds."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import tzinfo
from enum import StrEnum, auto
from typing import Annotated, Any

from heartbeat.core.outcome import UsageError
from heartbeat.core.parsing import plain
from heartbeat.core.secrets import Secret
from heartbeat.core.values import NOTHING, Pair
from heartbeat.settings import readers as read
from heartbeat.settings.built_in import spellings
from heartbeat.settings.channels import Channel
from heartbeat.settings.section import (
    NO_SECRET,
    Command,
    Deadline,
    Duration,
    Hours,
    Section,
    Url,
    written,
)
from heartbeat.settings.services import SearchEngine, Voice
from heartbeat.settings.sources import Source


class Policy(StrEnum):
    LEARNED = auto()
    TABLE = auto()
    SCORE = auto()


class PostureName(StrEnum):
    AUTO = auto()
    DAILY = auto()
    ATTENTIVE = auto()
    HUSHED = auto()


class Page(StrEnum):
    """The memory pages that the user may choose among."""

    PROFILE = auto()
    PREFERENCES = auto()
    OBSERVATIONS = auto()


class Limits(Section):
    active_hours: Hours = written("09:00-23:00")
    idle: Duration = written("2h")
    cooldown: Duration = written("2h")
    daily_cap: int = 5
    model_calls_per_day: int = 30
    timeout: Deadline = written("10m")
    small_talk: bool = True
    posture: PostureName = PostureName.AUTO


class Timing(Section):
    policy: Policy = Policy.LEARNED
    coefficient: float = 1.0
    working_hours: Hours = written(())


class Mode(Section):
    time_buckets: Annotated[tuple[tuple[int, float], ...], read.buckets]
    tone: str = ""
    coefficient: float = 1.0


class StyleWeights(Section):
    ask: float = 30
    share: float = 70

    def check(self) -> None:
        if not self.ask and not self.share:
            raise ValueError("ask and share cannot both be 0; give one a weight")


def _query(value: Any) -> str | bool:
    with suppress(ValueError):
        return read.flag(value)
    return read.text(value) or False


# What to search for. True is the sub's own name, and None leaves it to its major or to the default.
Query = Annotated[str | bool | None, _query]


class Sub(Section):
    weight: float = 10
    feeds: tuple[Url, ...] = ()
    search: Query = None
    command: Command = ()
    openers: tuple[str, ...] = ()
    model: str = ""
    sensitive: bool = False

    def query(self, name: str) -> str:
        """Empty for none. A sensitive name goes to no search engine unless it is asked to."""
        if self.search is None:
            return "" if self.feeds or self.command or self.sensitive else name
        return name if self.search is True else self.search or ""


def _subs(value: Any) -> Any:
    """Tables, bare weights, or a list of names."""
    if isinstance(value, list):
        value = dict.fromkeys(read.listed(read.text)(value), Sub.weight)
    weight = read.number()
    return read.named(
        lambda sub: Sub.read(sub) if isinstance(sub, dict) else Sub(weight=weight(sub))
    )(value)


class Major(Section):
    weight: float = 10
    subs: Annotated[Mapping[str, Sub], _subs] = NOTHING
    feeds: tuple[Url, ...] = ()
    search: Query = None
    model: str = ""

    def handed_down(self, name: str) -> Major:
        """Its keys stand for each sub that has none of its own. With no subs it is its own sub."""
        shared = {key: value for key, value in vars(self).items() if key not in ("weight", "subs")}
        subs = self.subs or {name: Sub()}
        return self.replace(subs={one: Sub(**shared | vars(sub)) for one, sub in subs.items()})


def _topics(value: Any) -> dict[str, Major]:
    return {name: one.handed_down(name) for name, one in read.named(Major.read)(value).items()}


class Model(Section):
    base_url: Url = ""
    name: str = ""
    api_key: Secret = NO_SECRET
    command: Command = ()
    cwd: str = ""
    fallback: str = ""
    timeout: Deadline = 120
    max_tokens: int = 2048
    sampling: bool = True
    extra: Annotated[Mapping[str, Any], read.mapping] = NOTHING

    def check(self) -> None:
        if bool(self.command) == bool(self.base_url) or (self.base_url and not self.name):
            raise ValueError("needs either base_url and name, or command")


class Concerns(Section):
    commands: tuple[Command, ...] = ()


def _two_wordings(value: Any) -> tuple[str, ...]:
    wordings: tuple[str, ...] = read.listed(read.text)(value)
    if len(wordings) != 2 or not all(wordings):
        raise ValueError("needs two wordings: one to ask with, and one from another angle")
    return wordings


class Direction(Section):
    """Something to ask about."""

    ask: Annotated[tuple[str, ...], _two_wordings]
    cues: tuple[str, ...] = ()
    page: Page = Page.PREFERENCES


class Questions(Section):
    enabled: bool = True
    extra: Mapping[str, Direction] = NOTHING
    skip: tuple[str, ...] = ()


class Followups(Section):
    enabled: bool = True


class Care(Section):
    enabled: bool = True


class News(Section):
    keywords: tuple[str, ...] = ()
    feeds: tuple[Url, ...] = ()


class Safety(Section):
    message: str = ""


class Screen(Section):
    ack_max_chars: int = 300


class Logs(Section):
    archive_after: Annotated[int, read.months] = 12


class Host(Section):
    context_file: str = ""


class Settings(Section):
    """The defaults of `modes` and `topics` depend on the language, and stand in built_in.py."""

    enabled: bool = True
    language: Annotated[str, read.language] = "en"
    timezone: Annotated[tzinfo, read.zone] = written("")
    limits: Limits = Limits()
    timing: Timing = Timing()
    modes: Annotated[Mapping[str, Mode], read.cached(read.named(Mode.read))] = NOTHING
    style: StyleWeights = StyleWeights()
    topics: Annotated[Mapping[str, Major], read.cached(_topics)] = NOTHING
    models: Mapping[str, Model] = NOTHING
    channel: Channel = written({"type": "console"})
    sources: tuple[Source, ...] = ()
    concerns: Concerns = Concerns()
    questions: Questions = Questions()
    followups: Followups = Followups()
    care: Care = Care()
    news: News = News()
    safety: Safety = Safety()
    screen: Screen = Screen()
    logs: Logs = Logs()
    host: Host = Host()
    search: SearchEngine | None = None
    voice: Voice | None = None

    def mode_named(self, name: str) -> str:
        """The name under which a mode is configured."""
        wanted = spellings(name)
        for known in self.modes:
            if plain(known) in wanted:
                return known
        raise UsageError(f'there is no mode "{name}"; use one of: {", ".join(self.modes)}')

    @property
    def may_be_personal(self) -> bool:
        """Whether it may bring up the user's own life."""
        return self.limits.small_talk and not self.channel.is_group

    @property
    def subs(self) -> dict[Pair, Sub]:
        topics = self.topics.items()
        return {(major, name): sub for major, topic in topics for name, sub in topic.subs.items()}

    @property
    def commands(self) -> list[tuple[str, ...]]:
        """Every child command that the settings name."""
        holders = [self.channel, self.voice, *self.sources, *self.models.values()]
        named = [getattr(holder, "command", ()) for holder in (*holders, *self.subs.values())]
        return [command for command in (*named, *self.concerns.commands) if command]
