"""What the chat platforms' channels and reply sources share: addresses, log-ins and refusals."""

from typing import Any

from heartbeat.core.outcome import Failure
from heartbeat.outside import http
from heartbeat.settings.schema import Service

_BASES = {
    "telegram": "https://api.telegram.org",
    "feishu": "https://open.feishu.cn",
    "qq": "https://api.bot.qq.com",
    "ntfy": "https://ntfy.sh",
}


def base(service: Service) -> str:
    return service.base_url or _BASES.get(service.type, "")


def telegram_url(service: Service, method: str) -> str:
    return f"{base(service)}/bot{service.token}/{method}"


def feishu_token(service: Service, timeout: float) -> str:
    url = f"{base(service)}/open-apis/auth/v3/tenant_access_token/internal"
    return _log_in(url, {"app_id": service.app_id, "app_secret": service.app_secret}, "tenant_access_token", timeout)


def qq_token(service: Service, timeout: float) -> str:
    url = service.token_url or f"{base(service)}/app/getAppAccessToken"
    return _log_in(url, {"appId": service.app_id, "clientSecret": service.app_secret}, "access_token", timeout)


def _log_in(url: str, body: dict[str, str], field: str, timeout: float) -> str:
    """A token is fetched each time: a few a day cost little, and none is ever stored."""
    reply = http.fetch("channel", "POST", url, timeout, json=body)
    if isinstance(token := reply.json.get(field), str) and token:
        return token
    code = reply.json.get("code", f"HTTP {reply.status}")
    raise Failure("channel", f"logging in failed ({str(code)[:20]}); check app_id, app_secret and base_url")


def onebot_target(service: Service) -> dict[str, Any]:
    key, value = ("group_id", service.group_id) if service.group_id else ("user_id", service.user_id)
    return {key: int(value) if value.isdecimal() else value}


def part(data: Any, *keys: str) -> Any:
    """A value deep in JSON, or None where the shape is another."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data
