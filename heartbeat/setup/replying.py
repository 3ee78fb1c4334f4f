"""What `init` sets up so that the user can answer in the chat."""

import secrets
from pathlib import Path
from typing import Any

from heartbeat.listen.sources.openclaw import DEFAULT_PATH
from heartbeat.settings.channels import NtfyChannel, TelegramChannel
from heartbeat.setup.edit import Change

# The channels where, as a rule, nobody else answers.
ANSWERED = (NtfyChannel.type, TelegramChannel.type)


def random_topic() -> str:
    """On a public server, the name is all that keeps strangers out."""
    return f"heartbeat-{secrets.token_hex(16)}"


def has_a_host() -> bool:
    """A host is likely to poll the Telegram bot, and our reading would take its updates away."""
    return Path(DEFAULT_PATH).expanduser().exists()


def source_for(channel: str) -> dict[str, Any]:
    return {"type": channel} | ({"answer": True} if channel in ANSWERED else {})


def with_replies(changes: list[Change]) -> list[Change]:
    """For `init` with flags, which asks nothing. Sources that are given are left as they are."""
    given = dict(changes)
    channel, added = str(given.get(("channel", "type"), "")).lower(), list[Change]()
    if channel == NtfyChannel.type and ("channel", "topic") not in given:
        added.append((("channel", "topic"), random_topic()))
    is_group = str(given.get(("channel", "chat_id"), "")).startswith(("-", "@"))
    is_shared = channel == TelegramChannel.type and (is_group or has_a_host())
    if channel in ANSWERED and not is_shared and all(keys[0] != "sources" for keys in given):
        added.append((("sources",), [source_for(channel)]))
    return changes + added
