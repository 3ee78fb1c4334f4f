"""What the chat platforms' channels and reply sources share: addresses and log-ins."""

from typing import Any

from heartbeat.clients import http
from heartbeat.core.outcome import Failure
from heartbeat.settings.channels import QQChannel
from heartbeat.settings.services import FeishuApp, OneBotServer, TelegramBot


def telegram_url(bot: TelegramBot, method: str) -> str:
    return f"{bot.base_url}/bot{bot.token}/{method}"


def feishu_token(app: FeishuApp, timeout: float) -> str:
    url = f"{app.base_url}/open-apis/auth/v3/tenant_access_token/internal"
    login = {"app_id": app.app_id, "app_secret": app.app_secret}
    return _log_in(url, login, "tenant_access_token", timeout)


def qq_token(bot: QQChannel, timeout: float) -> str:
    url = bot.token_url or f"{bot.base_url}/app/getAppAccessToken"
    login = {"appId": bot.app_id, "clientSecret": bot.app_secret}
    return _log_in(url, login, "access_token", timeout)


def onebot_target(server: OneBotServer) -> dict[str, Any]:
    key, value = ("group_id", server.group_id) if server.group_id else ("user_id", server.user_id)
    return {key: int(value) if value.isdecimal() else value}


def _log_in(url: str, body: dict[str, str], field: str, timeout: float) -> str:
    """A token is fetched each time: a few a day cost little, and none is ever stored."""
    reply = http.fetch("channel", "POST", url, timeout, json=body)
    if isinstance(token := reply.json.get(field), str) and token:
        return token
    code = str(reply.json.get("code", f"HTTP {reply.status}"))[:20]
    raise Failure("channel", f"logging in failed ({code}); check app_id, app_secret and base_url")
