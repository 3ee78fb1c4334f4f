"""What `init` sets up so that the user can answer in the chat."""

import secrets
from contextlib import suppress
from pathlib import Path
from typing import Any

from heartbeat.core.outcome import UsageError
from heartbeat.settings.channels import NtfyChannel, TelegramChannel
from heartbeat.setup.edit import Change
from heartbeat.setup.hosts import hermes, openclaw, openclaw_layout
from heartbeat.setup.hosts.integration import Wanted

# The channels where, as a rule, nobody else answers.
ANSWERED = (NtfyChannel.type, TelegramChannel.type)


def random_topic() -> str:
    """On a public server, the name is all that keeps strangers out."""
    return f"heartbeat-{secrets.token_hex(16)}"


def installed_host() -> str:
    """A host is likely to poll the Telegram bot, and our reading would take its updates away."""
    folders = {openclaw.HOST: openclaw_layout.state_folder(), hermes.HOST: hermes.state_folder()}
    return next((host for host, folder in folders.items() if folder.exists()), "")


def soul_file() -> Path | None:
    """The persona of the user's own assistant."""
    folders = [hermes.state_folder()]
    with suppress(UsageError):
        folders.insert(0, openclaw_layout.find_layout(Wanted()).workspace)
    return next((path for folder in folders if (path := folder / "SOUL.md").is_file()), None)


def source_for(channel: str) -> dict[str, Any]:
    return {"type": channel} | ({"answer": True} if channel in ANSWERED else {})


def with_replies(changes: list[Change]) -> list[Change]:
    """For `init` with flags, which asks nothing. Sources that are given are left as they are."""
    given = dict(changes)
    channel, added = str(given.get(("channel", "type"), "")).lower(), list[Change]()
    if channel == NtfyChannel.type and ("channel", "topic") not in given:
        added.append((("channel", "topic"), random_topic()))
    is_group = str(given.get(("channel", "chat_id"), "")).startswith(("-", "@"))
    is_shared = channel == TelegramChannel.type and (is_group or installed_host())
    if channel in ANSWERED and not is_shared and all(keys[0] != "sources" for keys in given):
        added.append((("sources",), [source_for(channel)]))
    return changes + added
