"""A real OpenClaw gateway between a stand-in model and a stand-in Telegram, with no way out of the machine."""

import ctypes
import json
import os
import time
from contextlib import ExitStack, contextmanager

import pytest

from tests.support.real_programs import TOOLS, need, run, running
from tests.support.server import Answer, Server, completion, free_port

USER, GUEST, GROUP = 424242, 515151, -100777
BOT = {"id": 123456, "is_bot": True, "first_name": "bot", "username": "stand_in_bot"}
REPLY = "Noted, thank you."
TOKEN = "stand-in-gateway-token"
CLONE_NEWNET = 0x40000000


@contextmanager
def loopback_only():
    """Moves this thread, and so the threads and processes that it starts, into an empty network namespace."""
    libc, ip = ctypes.CDLL(None, use_errno=True), need("ip")
    with open("/proc/thread-self/ns/net") as usual:
        if libc.unshare(CLONE_NEWNET):
            pytest.fail(f"no network namespace ({os.strerror(ctypes.get_errno())}); run as root", pytrace=False)
        try:
            run(ip, "link", "set", "lo", "up")
            yield
        finally:
            assert libc.setns(usual.fileno(), CLONE_NEWNET) == 0


class Telegram:
    def __init__(self):
        self.updates, self.sent, self.polled = [], [], False

    def write(self, text, chat, sender):
        time.sleep(1.01 - time.time() % 1)  # Dates are whole seconds, and tests tell turns apart by them.
        number = len(self.updates) + 1
        author = {"id": sender, "is_bot": False, "first_name": "first" if sender == USER else "guest"}
        message = {"message_id": number, "date": int(time.time()), "chat": _chat(chat), "from": author, "text": text}
        self.updates.append({"update_id": number, "message": message})
        return message["date"]

    def texts(self, chat=USER):
        return [one["text"] for one in self.sent if one["chat"]["id"] == chat]

    def __call__(self, request):
        method = request.path.rpartition("/")[2]
        given = request.json if request.body.startswith(b"{") else request.query
        result = {"getMe": BOT, "getWebhookInfo": {"url": "", "pending_update_count": 0}}.get(method, True)
        if method == "getUpdates":
            self.polled = True
            time.sleep(0.3)
            result = [one for one in self.updates if one["update_id"] >= int(given.get("offset", 0))]
        elif method in ("getChat", "sendMessage"):
            if (chat := int(given["chat_id"])) not in (USER, GUEST, GROUP):
                return Answer({"ok": False, "error_code": 400, "description": "Bad Request: chat not found"}, 400)
            result = _chat(chat)
            if method == "sendMessage":
                number = 1000 + len(self.sent)
                result = {"message_id": number, "date": int(time.time()), "chat": result, "text": given["text"]}
                self.sent.append(result)
        return {"ok": True, "result": result}


def _chat(number):
    return {"id": number, "type": "private"} if number > 0 else {"id": number, "type": "supergroup", "title": "group"}


def _model(request):
    if not request.json.get("stream"):
        return completion(REPLY)
    steps = [({"role": "assistant", "content": REPLY}, None), ({}, "stop")]
    chunks = [json.dumps({"choices": [{"index": 0, "delta": delta, "finish_reason": end}]}) for delta, end in steps]
    events = "".join(f"data: {one}\n\n" for one in [*chunks, "[DONE]"])
    return Answer(events, headers={"Content-Type": "text/event-stream"})


def _settings(port, model_url, telegram_url):
    provider = {"baseUrl": f"{model_url}/v1", "apiKey": "none", "api": "openai-completions"}
    return {
        "update": {"checkOnStart": False, "auto": {"enabled": False}},
        "telemetry": {"enabled": False},
        "discovery": {"mdns": {"mode": "off"}},
        "gateway": {
            "mode": "local",
            "bind": "loopback",
            "port": port,
            "tailscale": {"mode": "off"},
            "auth": {"mode": "token", "token": TOKEN},
        },
        "memory": {"search": {"provider": "none"}},
        "models": {
            "catalogRefresh": {"enabled": False},
            "providers": {"mock": provider | {"models": [{"id": "stand-in", "name": "stand-in"}]}},
        },
        "agents": {"defaults": {"model": {"primary": "mock/stand-in"}}},
        "channels": {
            "telegram": {
                "enabled": True,
                "botToken": f"{BOT['id']}:stand-in",
                "apiRoot": telegram_url,
                "dmPolicy": "allowlist",
                "allowFrom": [str(USER), str(GUEST)],
                "groupPolicy": "open",
                "groups": {str(GROUP): {"requireMention": False}},
            }
        },
    }


class OpenClaw:
    def __init__(self, home):
        remedy = "run .ci/install-programs full"
        node = need(TOOLS / "node/bin/node", remedy)
        self.program = need(TOOLS / "openclaw/node_modules/.bin/openclaw", remedy)
        self.state = home / ".openclaw"
        self.variables = {
            "HOME": str(home),
            "TMPDIR": str(home),
            "PATH": f"{os.path.dirname(node)}:{os.path.dirname(self.program)}:/usr/bin:/bin",
            "TZ": "UTC",
            "DO_NOT_TRACK": "1",
            "OPENCLAW_NO_AUTO_UPDATE": "1",
            "OPENCLAW_DISABLE_BONJOUR": "1",
            "OPENCLAW_OFFLINE": "1",
        }
        self.telegram = Telegram()

    @contextmanager
    def started(self):
        with loopback_only(), ExitStack() as stack:
            self.model, api, self.port = Server(_model), Server(self.telegram), free_port()
            stack.callback(self.model.stop)
            stack.callback(api.stop)
            self.state.mkdir(0o700)
            (self.state / "openclaw.json").write_text(json.dumps(_settings(self.port, self.model.url, api.url)))
            gateway = running([self.program, "gateway", "run"], self.state.parent / "gateway.log", env=self.variables)
            with gateway as self.wait_for:
                self.wait_for("the gateway to poll Telegram", lambda: self.telegram.polled, 300)
                yield self

    def __call__(self, *arguments):
        return run(self.program, *arguments, env=self.variables)

    def turn(self, text, chat=USER, sender=USER):
        """Someone writes and is answered. Returns when they wrote, and all the text that the model was given."""
        asked, answered = len(self.model.requests), self.telegram.texts(chat).count(REPLY)
        at = self.telegram.write(text, chat, sender)
        self.wait_for("the answer", lambda: self.telegram.texts(chat).count(REPLY) > answered, 240)
        prompts = [json.dumps(one.json["messages"], ensure_ascii=False) for one in self.model.requests[asked:]]
        return at, next(prompt for prompt in prompts if text in prompt)
