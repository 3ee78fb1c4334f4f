"""The settings in force, with secrets masked."""

from typing import Any

import tomli_w

from heartbeat.core.outcome import Go
from heartbeat.core.secrets import MASK
from heartbeat.core.typed import plain
from heartbeat.settings.load import given_document, with_defaults
from heartbeat.settings.services import SECRET_KEYS
from heartbeat.store.home import Home


def effective_settings(home: Home) -> Go:
    document = with_defaults(given_document(home.root, home.options.person))
    shown = _masked(home, document | {"enabled": home.settings.enabled, "timezone": str(home.zone)})
    return Go(tomli_w.dumps(shown).rstrip(), settings=shown)


def _masked(home: Home, value: Any, key: str = "") -> Any:
    if isinstance(value, dict):
        return {name: _masked(home, item, name) for name, item in value.items()}
    if isinstance(value, list):
        return [_masked(home, item, key) for item in value]
    if plain(key) in SECRET_KEYS and value and not str(value).startswith("${"):
        return MASK
    return value if isinstance(value, int | float) else home.masked(str(value))
