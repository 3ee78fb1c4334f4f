"""What cron's bare environment lacks of this shell's."""

import os
import re

from heartbeat.core.files import read_text
from heartbeat.settings.load import FILE
from heartbeat.settings.network import PROXIES, adopt, network_names
from heartbeat.settings.variables import REFERENCE
from heartbeat.store.home import Home

_CRONS_OWN = {"HOME", "LOGNAME", "PATH", "SHELL"}
_KEPT = (*_CRONS_OWN, "USER", "TZ", "TMPDIR", "LANG", "LC_", "HEARTBEAT")


def shell_only(home: Home, crontab: str) -> list[str]:
    """The variables that the settings use, or that name a proxy, and that only this shell has."""
    saved = home.loaded.variables.keys() | _set_in(crontab).keys() | _CRONS_OWN
    saved_network = {name.lower() for name in (*home.loaded.network, *_set_in(crontab))}
    harmless = set() if saved_network & set(PROXIES) else {"no_proxy"}
    network = {
        name
        for name in network_names(os.environ)
        if os.environ[name] and name.lower() not in saved_network | harmless
    }
    return sorted((_referenced(home) & os.environ.keys()) - saved | network)


def enter(home: Home, crontab: str) -> None:
    """Leaves this process with what a tick would have, and with what the settings need to load."""
    needed = _referenced(home)
    for name in [one for one in os.environ if not one.startswith(_KEPT) and one not in needed]:
        del os.environ[name]
    os.environ.update(
        {name: value for name, value in _set_in(crontab).items() if name not in _KEPT}
    )
    adopt(home.loaded.network)


def _referenced(home: Home) -> set[str]:
    text = "\n".join(read_text(folder / FILE, missing="") for folder in {home.root, home.folder})
    return set(re.findall(REFERENCE, text))


def _set_in(crontab: str) -> dict[str, str]:
    lines = re.findall(r"(?m)^\s*(\w+)\s*=\s*(.*?)\s*$", crontab)
    return {name: value.strip("'\"") for name, value in lines if not name.startswith("HEARTBEAT")}
