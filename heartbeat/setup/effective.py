"""The settings in force, with secrets masked."""

from typing import Any

import tomli_w

from heartbeat.core.outcome import Go
from heartbeat.core.parsing import plain
from heartbeat.core.secrets import MASK
from heartbeat.settings.load import given_document, with_defaults
from heartbeat.settings.services import secret_keys
from heartbeat.store.home import Home


def effective_settings(home: Home) -> Go:
    document = with_defaults(given_document(home.root, home.person))
    in_force = {"enabled": home.settings.enabled, "timezone": str(home.zone)}
    shown = _masked(home, document | in_force)
    return Go(tomli_w.dumps(shown).rstrip(), settings=shown)


def _masked(home: Home, value: Any, key: str = "") -> Any:
    if isinstance(value, dict):
        return {name: _masked(home, item, plain(name)) for name, item in value.items()}
    if isinstance(value, list) and key == "command":
        return [word if place == 0 else MASK for place, word in enumerate(value)]
    if isinstance(value, list):
        return [_masked(home, item, "command" if key == "commands" else key) for item in value]
    if isinstance(value, str) and value.startswith("${"):
        return value
    if key in secret_keys() and value:
        return MASK
    return value if isinstance(value, int | float) else home.masked_for_logs(str(value))
