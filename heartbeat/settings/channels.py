"""The settings of each channel."""

import json
import zlib
from collections.abc import Mapping
from typing import Annotated, ClassVar

from heartbeat.core.secrets import Secret
from heartbeat.core.values import NOTHING
from heartbeat.settings import readers as read
from heartbeat.settings.section import (
    NO_SECRET,
    BaseUrl,
    Command,
    Url,
)
from heartbeat.settings.services import FeishuApp, NtfyTopic, OneBotServer, Service, TelegramBot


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
