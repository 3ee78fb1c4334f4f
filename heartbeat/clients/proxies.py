"""Which proxy, if any, a request to a host goes through."""

import os
from contextlib import suppress
from functools import cache
from ipaddress import ip_address, ip_network
from typing import NamedTuple
from urllib.request import getproxies_environment, proxy_bypass_environment  # type: ignore[attr-defined]

LOOPBACK = "localhost,127.0.0.0/8,::1"


class Proxy(NamedTuple):
    variable: str
    url: str


def proxy_for(scheme: str, host: str) -> Proxy | None:
    """A proxy is for the outside: it could not reach this machine."""
    given = getproxies_environment()
    kind = next((one for one in (scheme, "all") if one in given), None)
    if not kind or _is_listed(host, f"{LOOPBACK},{given.get('no', '')}"):
        return None
    return Proxy(f"{kind}_proxy", _spelled_out(given[kind]))


@cache
def prepare_for_requests() -> None:
    """Apprise's library, requests, takes the same choices only from the environment."""
    given = getproxies_environment()
    if kinds := given.keys() & {"http", "https", "all"}:
        os.environ.update({f"{kind}_proxy": _spelled_out(given[kind]) for kind in kinds})
        if (listed := given.get("no", "")) != "*":
            os.environ["no_proxy"] = f"{LOOPBACK},{listed}"
    if authority := os.environ.get("SSL_CERT_FILE") or os.environ.get("SSL_CERT_DIR"):
        os.environ.setdefault("REQUESTS_CA_BUNDLE", authority)


def _spelled_out(url: str) -> str:
    """A SOCKS proxy looks names up itself, since the local answer may be what is blocked."""
    scheme, _, address = url.strip().rpartition("://")
    is_socks = scheme.lower() in ("socks", "socks5")
    return f"{'socks5h' if is_socks else scheme or 'http'}://{address}"


def _is_listed(host: str, no_proxy: str) -> bool:
    entries = [one.strip().strip("[]").removeprefix("*.") for one in no_proxy.split(",")]
    for entry in entries:
        with suppress(ValueError):
            if ip_address(host) in ip_network(entry, strict=False):
                return True
    return "*" in entries or bool(proxy_bypass_environment(host, {"no": ",".join(entries)}))
