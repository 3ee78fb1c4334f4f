"""The settings of each source."""

import re
from typing import Any, ClassVar

from heartbeat.core.parsing import plain
from heartbeat.core.secrets import Secret
from heartbeat.settings.section import (
    NO_SECRET,
    Command,
    is_secret,
)
from heartbeat.settings.services import FeishuApp, NtfyTopic, OneBotServer, Service, TelegramBot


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


class HermesSource(Source):
    type: ClassVar[str] = "hermes"
    path: str = ""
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
        return self.chat_id.startswith(("-", "@"))


class OneBotSource(OneBotServer, Source):
    type: ClassVar[str] = "onebot"

    @property
    def needs_a_sender(self) -> bool:
        return not self.user_id


class FeishuSource(FeishuApp, Source):
    type: ClassVar[str] = "feishu"
    chat_id: str


REPLY_SOURCES = {
    kind.type: kind for kind in (NtfySource, TelegramSource, OneBotSource, FeishuSource)
}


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
