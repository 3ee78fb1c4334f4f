"""The settings of each channel, source, search engine and voice.

They stand here, and not beside the code that uses them, so that a silent tick loads none of that.
"""

import json
import re
import zlib
from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, ClassVar, Self

from heartbeat.core.parsing import plain
from heartbeat.core.secrets import Secret
from heartbeat.core.values import NOTHING
from heartbeat.settings import readers as read
from heartbeat.settings.section import (
    NO_SECRET,
    BaseUrl,
    Command,
    Deadline,
    Section,
    Url,
    is_secret,
)


class Service(Section):
    """A table whose `type` says which class reads the rest of it."""

    type: ClassVar[str]
    timeout: Deadline = 30

    @classmethod
    def types(cls) -> dict[str, Any]:
        return {kind.type: kind for kind in cls.__subclasses__()}

    @classmethod
    def read(cls, value: Any) -> Self:
        keys = {key: item for key, item in read.mapping(value).items() if plain(key) != "type"}
        given, kinds = read.lowered(value).get("type", ""), cls.types()
        kind = kinds[read.read_each([("type", read.choice(*kinds), given)])["type"]]
        service: Self = super(Service, kind).read(keys)
        return service


class TelegramBot(Section):
    token: Secret
    chat_id: str
    base_url: BaseUrl = "https://api.telegram.org"


class FeishuApp(Section):
    app_id: str
    app_secret: Secret
    base_url: BaseUrl = "https://open.feishu.cn"


class OneBotServer(Section):
    either: ClassVar[tuple[str, ...]] = ("user_id", "group_id")
    base_url: BaseUrl
    user_id: str = ""
    group_id: str = ""
    token: Secret = NO_SECRET


class NtfyTopic(Section):
    topic: str
    base_url: BaseUrl = "https://ntfy.sh"
    token: Secret = NO_SECRET


class Channel(Service):
    group: bool = False

    @property
    def is_group(self) -> bool:
        """Whether people other than the user read it."""
        return self.group or self._names_a_group()

    @property
    def server(self) -> str:
        """The address of its HTTP server, if it has one."""
        return str(getattr(self, "base_url", ""))

    @property
    def fingerprint(self) -> int:
        """It changes when the user changes any key."""
        return zlib.crc32(json.dumps(vars(self), sort_keys=True).encode())

    def _names_a_group(self) -> bool:
        return False


class ConsoleChannel(Channel):
    type: ClassVar[str] = "console"


class CommandChannel(Channel):
    type: ClassVar[str] = "command"
    command: Command


class WebhookChannel(Channel):
    type: ClassVar[str] = "webhook"
    url: Annotated[Secret, lambda value: Secret(read.url(value))]
    headers: Mapping[str, str] = NOTHING
    token: Secret = NO_SECRET

    @property
    def server(self) -> str:
        return self.url


class TelegramChannel(TelegramBot, Channel):
    type: ClassVar[str] = "telegram"

    def _names_a_group(self) -> bool:
        return self.chat_id.startswith(("-", "@"))


class FeishuChannel(FeishuApp, Channel):
    type: ClassVar[str] = "feishu"
    either: ClassVar[tuple[str, ...]] = ("chat_id", "open_id")
    chat_id: str = ""  # A group's looks the same as a private chat's.
    open_id: str = ""


class QQChannel(Channel):
    type: ClassVar[str] = "qq"
    either: ClassVar[tuple[str, ...]] = ("openid", "group_openid")
    app_id: str
    app_secret: Secret
    openid: str = ""
    group_openid: str = ""
    base_url: BaseUrl = "https://api.bot.qq.com"
    token_url: Url = ""

    def _names_a_group(self) -> bool:
        return bool(self.group_openid)


class OneBotChannel(OneBotServer, Channel):
    type: ClassVar[str] = "onebot"

    def _names_a_group(self) -> bool:
        return bool(self.group_id)


class NtfyChannel(NtfyTopic, Channel):
    type: ClassVar[str] = "ntfy"


class OpenClawChannel(Channel):
    type: ClassVar[str] = "openclaw"
    channel: str
    target: str
    base_url: str = ""
    token: Secret = NO_SECRET
    account: str = ""
    command: Command = ("openclaw",)

    @property
    def server(self) -> str:
        return ""

    def _names_a_group(self) -> bool:
        parts = self.target.lower().split(":")
        has_group_id = any(part.startswith("-") or part.endswith("@g.us") for part in parts)
        return has_group_id or bool({"group", "channel"} & set(parts))


class AppriseChannel(Channel):
    type: ClassVar[str] = "apprise"
    either: ClassVar[tuple[str, ...]] = ("url", "urls")
    url: Secret = NO_SECRET
    urls: tuple[Secret, ...] = ()


class Source(Service):
    sender: tuple[str, ...] = ()
    max_chars: int = 1500
    answer: bool = False  # nobody else answers there
    host: bool = False  # a host assistant is talked to there

    @property
    def identity(self) -> str:
        """What it reads. Its reading positions are stored under this, so the form must stay."""
        place = {"path": "", "agent": "main", "command": (), "topic": "", "chat_id": ""}
        values = [getattr(self, key, default) for key, default in place.items()]
        return repr((*values, str(getattr(self, "token", "")), self.sender))

    @property
    def needs_a_sender(self) -> bool:
        return False


class JsonlSource(Source):
    type: ClassVar[str] = "jsonl"
    path: str


class OpenClawSource(Source):
    type: ClassVar[str] = "openclaw"
    path: str = ""
    agent: str = "main"
    host: bool = True


class CommandSource(Source):
    type: ClassVar[str] = "command"
    command: Command


class NtfySource(NtfyTopic, Source):
    type: ClassVar[str] = "ntfy"
    reply_token: Secret = NO_SECRET
    channel_topic: str = ""  # where the messages go, and the user may type too

    def is_private(self, topic: str) -> bool:
        """Whether it takes a token, or a long random name, to write there."""
        name = re.sub("[-_]", "", topic.removesuffix("-replies"))
        is_jumbled = len(re.findall(r"\d+|[a-z]+|[A-Z]+", name)) >= 5 or re.search(
            "[^aeiouy]{7}", name
        )
        return bool(self.token or (len(name) >= 16 and is_jumbled))


class TelegramSource(TelegramBot, Source):
    type: ClassVar[str] = "telegram"

    @property
    def needs_a_sender(self) -> bool:
        return self.chat_id.startswith("-")


class OneBotSource(OneBotServer, Source):
    type: ClassVar[str] = "onebot"

    @property
    def needs_a_sender(self) -> bool:
        return not self.user_id


class FeishuSource(FeishuApp, Source):
    type: ClassVar[str] = "feishu"
    chat_id: str


class SearchEngine(Service):
    pass


class Searxng(SearchEngine):
    type: ClassVar[str] = "searxng"
    base_url: BaseUrl


class Tavily(SearchEngine):
    type: ClassVar[str] = "tavily"
    api_key: Secret
    base_url: BaseUrl = "https://api.tavily.com"


class Brave(SearchEngine):
    type: ClassVar[str] = "brave"
    api_key: Secret
    base_url: BaseUrl = "https://api.search.brave.com"


class Voice(Service):
    @classmethod
    def read(cls, value: Any) -> Self:
        """Its type may be left out."""
        kind = CommandVoice if "command" in read.mapping(value) else EndpointVoice
        return super().read({"type": kind.type} | value)


class CommandVoice(Voice):
    type: ClassVar[str] = "command"
    command: Command


class EndpointVoice(Voice):
    type: ClassVar[str] = "openai"
    base_url: BaseUrl
    model: str
    voice: str
    api_key: Secret = NO_SECRET
    format: str = "opus"


REPLY_SOURCES = {
    kind.type: kind for kind in (NtfySource, TelegramSource, OneBotSource, FeishuSource)
}


@cache
def secret_keys() -> set[str]:
    """The keys that hold a secret in any service, or in a model."""
    families = (Channel, Source, SearchEngine, Voice)
    fields = (kind.field_types.items() for family in families for kind in family.types().values())
    return {key for items in fields for key, annotation in items if is_secret(annotation)}


def lend_channel_keys(source: Any, channel: Any) -> Any:
    """A source of replies reads the channel's own account, unless it says otherwise."""
    if not isinstance(source, dict) or not isinstance(channel, dict):
        return source
    kind = REPLY_SOURCES.get(plain(str(source.get("type"))))
    if not kind or plain(str(channel.get("type"))) != kind.type:
        return source
    is_elsewhere = source.get("base_url", channel.get("base_url")) != channel.get("base_url")
    lent = {
        key: value
        for key, value in channel.items()
        if key in kind.field_types and not (is_elsewhere and is_secret(kind.field_types[key]))
    }
    if "topic" in lent:
        lent |= {} if is_elsewhere else {"channel_topic": lent["topic"]}
        lent["topic"] = f"{lent['topic']}-replies"
    return lent | source
