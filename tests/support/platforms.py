"""Stand-ins for the chat platforms, built from their documented behaviour. Their settings name loopback only.

A test sets `fault` (for good) or `next_faults` (one a request) to a key of the platform's `faults`, or to an answer.
"""

import base64
import json
import time
from datetime import UTC, datetime
from email.parser import BytesParser
from typing import NamedTuple

import tomli_w

from tests.support.server import DROP, HANG, Answer

SECRET = "s3cr3tOfTheAccount"
USER, STRANGER, BOT = "424242", "515151", "909090"
PAGE = Answer("<!DOCTYPE html><html><body>Sign in to this network</body></html>", 200, {"Content-Type": "text/html"})
# With these the message does arrive, and only the answer is lost.
LOST_ANSWERS = {"hang": HANG, "drop": DROP, "bad_gateway": Answer("Bad Gateway", 502)}


class Shown(NamedTuple):
    to: str
    text: str
    buttons: tuple = ()  # (label, address)
    audio: bytes = b""


def epoch(text):
    return int(datetime.fromisoformat(text).replace(tzinfo=UTC).timestamp())


class Channel:
    """`shown` is what the user would see, and `attempts` every try at sending."""

    recipient = USER
    gives_ids = True

    def settings(self, **keys):
        given = {"type": self.type} | self.keys() | keys
        return tomli_w.dumps({"channel": {name: value for name, value in given.items() if value is not None}})

    def configure(self, more="", **keys):
        self.hb.configure(f"{more}\n{self.settings(**keys)}")
        return self

    def texts(self):
        return [one.text for one in self.shown if one.text]


class Platform(Channel):
    def __init__(self, hb, serve):
        self.hb, self.server = hb, serve(self._answer)
        self.url = self.server.url
        self.shown, self.attempts, self.inbox, self.issued = [], [], [], []
        self.fault, self.next_faults, self.read_fault = None, [], None
        self.configure()

    def _answer(self, request):
        if (answer := self.other(request)) is not None:
            return answer
        self.attempts.append(request)
        fault = self.next_faults.pop(0) if self.next_faults else self.fault
        if isinstance(fault, Answer):
            return fault
        if fault in LOST_ANSWERS:
            self.take(request)
            return LOST_ANSWERS[fault]
        if fault == "echo":
            return self.error(f"rejected {request.path} with {request.headers.get('authorization')}")
        common = {"page": PAGE, "unavailable": Answer("Service Unavailable", 503), "error": self.error("not taken")}
        return (common | self.faults)[fault] if fault else self.take(request)

    def other(self, request):
        """Log-ins and reading: whatever is not a message."""
        return Answer("", 404) if request.method == "HEAD" else None

    def show(self, *fields):
        self.shown.append(Shown(*fields))
        return 700 + len(self.shown)

    def issue(self):
        self.issued.append(f"t-issued{len(self.issued)}ForAnHour")
        return self.issued[-1]


class Webhook(Platform):
    type, recipient = "webhook", "/in"
    faults = property(lambda _: {"limit": Answer("", 429), "expired": Answer("", 401)})

    def keys(self):
        return {"url": f"{self.url}/in", "token": SECRET}

    def error(self, said):
        return {"ok": False, "error": said}

    def take(self, request):
        if request.headers.get("authorization") != f"Bearer {SECRET}":
            return self.faults["expired"]
        body = request.json
        action, audio = (body["card"] or {}).get("action"), base64.b64decode(body.get("audio", {}).get("base64", ""))
        buttons = ((action["label"], action["url"]),) if action else ()
        return {"id": self.show(request.path, body["text"], buttons, audio)}


class Telegram(Platform):
    type, last_update = "telegram", 9000

    @property
    def faults(self):
        limit = self.error("Too Many Requests: retry after 7200", 429) | {"parameters": {"retry_after": 7200}}
        return {"limit": Answer(limit, 429), "expired": Answer(self.error("Unauthorized", 401), 401)}

    def keys(self):
        return {"base_url": self.url, "token": f"123:{SECRET}", "chat_id": USER}

    def error(self, said, code=400):
        return {"ok": False, "error_code": code, "description": said}

    def take(self, request):
        if not request.path.startswith(f"/bot123:{SECRET}/send"):
            return self.faults["expired"]
        body = request.json if request.path.endswith("/sendMessage") else _form(request)
        text, markup = body.get("text") or body["caption"], body.get("reply_markup", {})
        if len(text.encode("utf-16-le")) // 2 > (4096 if "text" in body else 1024):
            return Answer(self.error("Bad Request: message is too long"), 400)
        rows = (json.loads(markup) if isinstance(markup, str) else markup).get("inline_keyboard", [])
        buttons = tuple((one["text"], one.get("url") or one["callback_data"]) for row in rows for one in row)
        if any(len(one.get("callback_data", "").encode()) > 64 for row in rows for one in row):
            return Answer(self.error("Bad Request: BUTTON_DATA_INVALID"), 400)
        audio = body.get("voice") or body.get("audio") or body.get("document") or b""
        return {"ok": True, "result": {"message_id": self.show(str(body["chat_id"]), text, buttons, audio)}}

    def write(self, text, at, sender=USER, chat=None, **more):
        author = {"id": int(sender), "is_bot": sender == BOT}
        message = {"date": epoch(at), "chat": {"id": int(chat or sender)}, "from": author}
        self.update("message", message | ({"text": text} if text else {"photo": [{}]}) | more)

    def update(self, kind, content):
        self.last_update += 1
        self.inbox.append({"update_id": self.last_update, kind: content})

    def press(self, place, at):
        """A button of the last message. Unlike a message, a press bears no time."""
        message, (_, code) = {"date": 1, "chat": {"id": int(USER)}}, self.shown[-1].buttons[place]
        press = {"id": "7", "from": {"id": int(USER), "is_bot": False}, "message": message, "data": code}
        self.update("callback_query", press)

    def other(self, request):
        if request.path != f"/bot123:{SECRET}/getUpdates":
            return super().other(request)
        # An offset deletes every earlier update.
        self.inbox = [one for one in self.inbox if one["update_id"] >= request.json.get("offset", 0)]
        # Reactions come only to a bot that asks for them.
        wanted = request.json.get("allowed_updates") or ("message", "edited_message", "callback_query")
        return self.read_fault or {"ok": True, "result": [one for one in self.inbox if one.keys() & wanted][:100]}


class Feishu(Platform):
    type, recipient = "feishu", "oc_first"

    def __init__(self, hb, serve):
        super().__init__(hb, serve)
        self.uuids = {}

    @property
    def faults(self):
        return {
            "limit": Answer(self.error("request trigger frequency limit", 99991400), 429),
            "expired": Answer(self.error("Invalid access token for authorization", 99991663), 400),
        }

    def keys(self):
        return {"base_url": self.url, "app_id": "cli_first", "app_secret": SECRET, "chat_id": self.recipient}

    def error(self, said, code=230022):
        return {"code": code, "msg": said}

    def take(self, request):
        body, content = request.json, json.loads(request.json["content"])
        if request.headers["authorization"].removeprefix("Bearer ") not in self.issued:
            return self.faults["expired"]
        if request.path != "/open-apis/im/v1/messages" or not 0 < len(body["uuid"]) <= 50:
            return Answer(self.error("invalid request", 230001), 400)
        if request.query["receive_id_type"] == "open_id":
            return Answer(self.error("Sending messages to users is temporarily unavailable.", 230101), 400)
        if len(request.body) > (150_000 if body["msg_type"] == "text" else 30_000):
            return Answer(self.error("too long", 230025), 400)
        parts = content.get("elements", [])
        text = content.get("text") or "".join(part["text"]["content"] for part in parts if part["tag"] == "div")
        buttons = tuple((one["text"]["content"], one["url"]) for part in parts for one in part.get("actions", []))
        if body["uuid"] not in self.uuids:
            self.uuids[body["uuid"]] = self.show(body["receive_id"], text, buttons)
        return {"code": 0, "msg": "success", "data": {"message_id": str(self.uuids[body["uuid"]])}}

    def write(self, text, at, sender=USER, thread=None):
        author = {"id": sender, "sender_type": "app" if sender == BOT else "user"}
        kind, content = ("text", {"text": text}) if text else ("image", {"image_key": "img_1"})
        body = {"content": json.dumps(content)}
        self.inbox.append({"create_time": f"{epoch(at)}000", "msg_type": kind, "sender": author, "body": body})
        self.inbox[-1] |= {"thread_id": thread} if thread else {}

    def other(self, request):
        if request.path == "/open-apis/auth/v3/tenant_access_token/internal":
            if request.json != {"app_id": "cli_first", "app_secret": SECRET}:
                return self.error("app secret invalid", 10014)
            return {"code": 0, "tenant_access_token": self.issue(), "expire": 7200}
        if request.method != "GET":
            return super().other(request)
        asked = request.query
        if asked["container_id_type"] == "thread":
            items = [one for one in self.inbox if one.get("thread_id") == asked["container_id"]]
        else:  # A chat lists only the first message of each thread.
            firsts = {one.get("thread_id") or id(one): one for one in reversed(self.inbox)}
            since = int(asked.get("start_time", 0)) * 1000 if asked["container_id"] == self.recipient else 1e20
            items = [one for one in firsts.values() if int(one["create_time"]) >= since]
        items.sort(key=lambda one: int(one["create_time"]), reverse=asked["sort_type"] == "ByCreateTimeDesc")
        start = int(asked.get("page_token", 0))
        end = start + min(50, int(asked["page_size"]))
        page = {"items": items[start:end], "has_more": end < len(items), "page_token": str(end)}
        return self.read_fault or {"code": 0, "data": page}


class QQ(Platform):
    type, recipient = "qq", "/v2/users/FIRST/messages"

    @property
    def faults(self):
        return {
            "limit": Answer(self.error("rate limit", 40034100), 429),
            "expired": Answer(self.error("token not exist or expire", 11244), 401),
        }

    def keys(self):
        login = {"token_url": f"{self.url}/app/getAppAccessToken", "app_id": "1001", "app_secret": SECRET}
        return {"base_url": self.url, "openid": "FIRST"} | login

    def error(self, said, code=40054013):
        return {"err_code": code, "message": said}

    def take(self, request):
        if request.headers["authorization"] not in [f"QQBot {token}" for token in self.issued]:
            return self.faults["expired"]
        if len(request.json["content"]) > 5000:
            return Answer(self.error("too long", 40054007), 400)
        return {"id": str(self.show(request.path, request.json["content"])), "timestamp": "2027-03-08T17:15:00+08:00"}

    def other(self, request):
        if request.path != "/app/getAppAccessToken":
            return super().other(request)
        if request.json != {"appId": "1001", "clientSecret": SECRET}:
            return {"code": 100016, "message": "invalid appid or secret"}
        return {"access_token": self.issue(), "expires_in": "7200"}


class OneBot(Platform):
    type = "onebot"
    faults = property(lambda _: {"limit": Answer("", 429), "expired": Answer({"message": "token verify failed!"}, 403)})

    def keys(self):
        return {"base_url": self.url, "token": SECRET, "user_id": USER}

    def error(self, said):
        return {"status": "failed", "retcode": 200, "data": None, "message": said}

    def take(self, request):
        if request.headers.get("authorization") != f"Bearer {SECRET}":
            return self.faults["expired"]
        body = request.json
        to = body[{"/send_private_msg": "user_id", "/send_group_msg": "group_id"}[request.path]]
        text = "".join(one["data"].get("text", "") for one in body["message"])
        audio = "".join(one["data"].get("file", "").removeprefix("base64://") for one in body["message"])
        if len(text) > 4500:
            return self.error("too long")
        number = self.show(str(to), text, (), base64.b64decode(audio))
        return {"status": "ok", "retcode": 0, "data": {"message_id": number}}

    def write(self, text, at, sender=USER):
        segment = {"type": "text", "data": {"text": text}} if text else {"type": "image", "data": {"file": "a.png"}}
        author = {"self_id": int(BOT), "user_id": int(sender), "sender": {"user_id": int(sender)}}
        kind = "message_sent" if sender == BOT else "message"
        self.inbox.append({"time": epoch(at), "post_type": kind, "message": [segment]} | author)

    def other(self, request):
        if request.path not in ("/get_friend_msg_history", "/get_group_msg_history"):
            return super().other(request)
        history = {"messages": self.inbox[-request.json["count"] :]}
        return self.read_fault or {"status": "ok", "retcode": 0, "data": history}


class Apprise(OneBot):
    """The same server, reached through Apprise's own plugin."""

    type, gives_ids = "apprise", False

    def keys(self):
        return {"url": f"onebot://{SECRET}@{self.url.removeprefix('http://')}/@{USER}"}


class Ntfy(Platform):
    type, recipient = "ntfy", "first"

    @property
    def faults(self):
        return {
            "limit": Answer(self.error("limit reached: too many requests", 42901), 429),
            "expired": Answer(self.error("unauthorized", 40101), 401),
        }

    def keys(self):
        return {"base_url": self.url, "topic": self.recipient, "token": SECRET}

    def error(self, said, code=40001):
        return {"code": code, "http": code // 100, "error": said}

    def take(self, request):
        if request.headers.get("authorization") != f"Bearer {SECRET}":
            return self.faults["expired"]
        if request.path == "/":
            body, audio = request.json, b""
        else:  # Only at the root is the body JSON.
            actions = json.loads(request.query.get("actions", "[]"))
            body, audio = request.query | {"topic": request.path[1:], "actions": actions}, request.body
        self.actions = body.get("actions", [])
        if len(body["message"].encode()) > 4095 or len(self.actions) > 3:
            return Answer(self.error("invalid request"), 400)
        buttons = tuple((one["label"], one["url"]) for one in self.actions)
        number = self.show(body["topic"], body["message"], buttons, audio)
        return {"id": str(number), "time": int(time.time()), "event": "message", "topic": body["topic"]}

    def write(self, text, at, topic="first-replies"):
        event = {"id": f"in{len(self.inbox)}", "time": epoch(at), "event": "message", "topic": topic}
        self.inbox.append(event | {"message": text or "triggered"})

    def press(self, place, at):
        """What the phone does for a button of the last message."""
        self.write(self.actions[place]["body"], at, self.actions[place]["url"].removeprefix(f"{self.url}/"))

    def other(self, request):
        if request.method != "GET":
            return super().other(request)
        since = int(request.query["since"]) if request.query["since"].isdigit() else 0
        events = [one for one in self.inbox if request.path == f"/{one['topic']}/json" and one["time"] >= since]
        return self.read_fault or "".join(f"{json.dumps(one)}\n" for one in events)


def _form(request):
    message = BytesParser().parsebytes(f"Content-Type: {request.headers['content-type']}\n\n".encode() + request.body)
    parts = {part.get_param("name", header="content-disposition"): part for part in message.get_payload()}
    values = {name: part.get_payload(decode=True) for name, part in parts.items()}
    return {name: value if parts[name].get_filename() else value.decode() for name, value in values.items()}
