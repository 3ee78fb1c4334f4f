"""The variables that name a proxy or a certificate authority.

Libraries and child commands find them in the environment, so those of .env are put there.
"""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

PROXIES = ("http_proxy", "https_proxy", "all_proxy", "no_proxy")
CERTIFICATES = ("SSL_CERT_FILE", "SSL_CERT_DIR")


def network_names(names: Iterable[str]) -> list[str]:
    return [name for name in names if name.lower() in PROXIES or name in CERTIFICATES]


def network_of(variables: Mapping[str, str], folder: Path) -> dict[str, str]:
    """From the .env of that folder, to which a certificate's path may be relative."""
    return {
        name: str(folder / os.path.expanduser(value)) if name in CERTIFICATES else value
        for name in network_names(variables)
        if (value := variables[name])
    }


def adopt(network: Mapping[str, str]) -> None:
    """As with any variable, the environment's own value comes first."""
    for name, value in network.items():
        if not (os.environ.get(name.lower()) or os.environ.get(name.upper())):
            os.environ[name] = value
