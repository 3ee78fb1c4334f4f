"""Which keys each channel, source and search engine takes. It is here so that a silent tick loads none of them."""

from typing import Any

from heartbeat.core.typed import plain
from heartbeat.settings import readers as read
from heartbeat.settings.schema import Service

# For each type: the keys that it needs ("a|b" is either), then those that it may have.
CHANNELS = {
    "console": ("", ""),
    "command": ("command", "timeout"),
    "webhook": ("url", "headers token timeout"),
    "telegram": ("token chat_id", "base_url timeout"),
    "feishu": ("app_id app_secret chat_id|open_id", "base_url timeout"),
    "qq": ("app_id app_secret openid|group_openid", "base_url token_url timeout"),
    "onebot": ("base_url user_id|group_id", "token timeout"),
    "ntfy": ("topic", "base_url token timeout"),
    "openclaw": ("channel target", "base_url token account command timeout"),
    "apprise": ("url|urls", "timeout"),
}
SOURCES = {
    "jsonl": ("path", "sender max_chars"),
    "openclaw": ("", "path agent sender max_chars"),
    "command": ("command", "sender max_chars timeout"),
    "ntfy": ("topic", "base_url token reply_token max_chars timeout"),
    "telegram": ("token chat_id", "base_url sender max_chars timeout"),
    "onebot": ("base_url user_id|group_id", "token sender max_chars timeout"),
    "feishu": ("app_id app_secret chat_id", "base_url sender max_chars timeout"),
}
SEARCH_ENGINES = {
    "searxng": ("base_url", "timeout"),
    "tavily": ("api_key", "base_url timeout"),
    "brave": ("api_key", "base_url timeout"),
}
VOICES = {"command": ("command", "timeout"), "openai": ("base_url model voice", "api_key format timeout")}

REPLY_SOURCES = ("ntfy", "telegram", "onebot", "feishu")
SECRET_KEYS = ("token", "reply_token", "api_key", "app_secret")

_READERS: dict[str, read.Reader] = {
    "base_url": lambda value: read.url(value).rstrip("/"),
    "token_url": read.url,
    "url": read.url,
    "urls": read.listed(read.text),
    "headers": read.named(read.text),
    "command": read.command,
    "timeout": read.deadline,
    "sender": read.listed(read.text),
    "max_chars": read.number(whole=True),
}
# These two take addresses that are not http.
_ANY_SCHEME = {("apprise", "url"), ("openclaw", "base_url")}


def reader_for(kind: str, key: str) -> read.Reader:
    return read.text if (kind, key) in _ANY_SCHEME else _READERS.get(key, read.text)


def service(types: dict[str, tuple[str, str]]) -> read.Reader:
    def read_service(value: Any) -> Service:
        given = {plain(key): item for key, item in read.mapping(value).items()}
        kind = read.read_each([("type", read.choice(*types), given.get("type", ""))])["type"]
        needed, optional = (keys.split() for keys in types[kind])
        keys = [key for either in needed for key in either.split("|")] + optional
        readers = {key: reader_for(kind, key) for key in keys}
        required = [next(filter(given.get, either.split("|")), either.replace("|", " or ")) for either in needed]
        found: Service = read.table(Service, required, type=lambda _: kind, **readers)(value)
        return found

    return read_service


def lend_channel_keys(source: Any, channel: Any) -> Any:
    """A source of replies reads the channel's own account unless it says otherwise."""
    kind = plain(str(source.get("type"))) if isinstance(source, dict) else ""
    if kind not in REPLY_SOURCES or not isinstance(channel, dict):
        return source
    if plain(str(channel.get("type"))) != kind:
        return source
    keys = " ".join(SOURCES[kind]).replace("|", " ").split()
    elsewhere = source.get("base_url", channel.get("base_url")) != channel.get("base_url")
    lent = {key: value for key, value in channel.items() if key in keys and not (elsewhere and key in SECRET_KEYS)}
    if "topic" in lent:
        lent["topic"] = f"{lent['topic']}-replies"
    return lent | source
