"""Nothing counts as delivered that was not, and each refusal gets the right advice."""

import time

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.support.platforms import PAGE, QQ, Apprise, Feishu, Telegram, Webhook
from tests.support.programs import OpenClaw
from tests.support.server import Answer, free_port


class Mailbox:
    def __init__(self):
        self.mails = []

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address != "first@example.com":
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.mails.append(envelope.content)
        return "250 OK"


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("password", "to", "told"), [("right", "first", ""), ("wrong", "first", "password"), ("right", "nobody", "550")]
)
def test_mail_counts_only_when_the_server_took_it(hb, password, to, told):
    def log_in(server, session, envelope, mechanism, login):
        return AuthResult(success=login.password == b"right", handled=False)

    mailbox, port = Mailbox(), free_port()
    server = Controller(mailbox, "127.0.0.1", port, authenticator=log_in, auth_require_tls=False)
    url = f"mailto://first:{password}@example.com:{port}?smtp=127.0.0.1&mode=insecure&to={to}@example.com"
    hb.configure(f'[channel]\ntype = "apprise"\nurl = "{url}"\n')
    server.start()
    try:
        ran = hb("send", "Rain at five.", code=3 if told else 0)
    finally:
        server.stop()
    assert told in ran.err and len(mailbox.mails) == len(hb.log("sent_content")) == (0 if told else 1)


@pytest.mark.parametrize(
    ("kind", "answer", "advice"),
    [
        (Webhook, {"ret": -2}, "-2"),
        (Webhook, {"status": "error"}, "error"),
        (Webhook, {"code": 1, "ok": False}, "code 1"),
        (Webhook, {"code": "500", "msg": "failed"}, "500"),
        (Webhook, {"result": "FAILED"}, "error"),
        (QQ, Answer({"code": 11245, "message": "no permission"}, 500), "11245"),
        (QQ, Answer({"code": 11298, "err_code": 40023002}, 401), "IP allow-list"),
        (QQ, Answer({"code": 40054010}, 400), "registered domains"),
        (Feishu, Answer({"code": 230101}, 400), "a group chat may work"),
        (Telegram, Answer({"ok": False, "parameters": {"migrate_to_chat_id": -10077}}, 400), "chat_id to -10077"),
    ],
)
def test_a_refusal_in_any_dress_is_a_refusal(hb, serve, kind, answer, advice):
    kind(hb, serve).fault = answer if isinstance(answer, Answer) else Answer(answer)
    assert advice in hb("send", "Rain at five.", code=3).err
    assert hb.log("sent_content") == []


@pytest.mark.parametrize(
    ("kind", "answer", "receipt"),
    [
        (Apprise, PAGE, "unknown"),
        (QQ, Answer({"code": 50055002}, 500), "unknown"),
        (Webhook, Answer({"ret": 0, "errcode": "0", "status": "ok", "errors": []}), "delivered"),
    ],
)
def test_what_may_have_arrived_is_not_called_a_refusal(hb, serve, kind, answer, receipt):
    kind(hb, serve).fault = answer
    assert hb.json("send", "Rain at five.", code=0)["receipt"] == receipt


def test_apprise_waits_as_long_as_the_channels_timeout_says(hb, serve):
    slow = serve(lambda _: time.sleep(4.3) or {"ok": True})
    hb.configure(f'[channel]\ntype = "apprise"\nurl = "{slow.url.replace("http", "json")}"\n')
    assert hb.json("send", "Rain at five.", code=0)["receipt"] == "delivered"


@pytest.mark.parametrize(
    ("text", "handed"),
    [
        ("rm *.tmp and *.bak in __init__, 2*3", r"rm \*.tmp and \*.bak in \_\_init\_\_, 2\*3"),
        ("# 1 fan: `ls` ~~x~~", r"\# 1 fan: \`ls\` \~\~x\~\~"),
        ("2*3 in my_file at https://example.com/_a_/*b*", "2*3 in my_file at https://example.com/_a_/*b*"),
    ],
)
def test_only_what_openclaw_would_read_as_markdown_is_escaped(hb, serve, text, handed):
    host = OpenClaw(hb, serve)
    hb("record", "any", "thing", "Earlier.", now="2027-03-07 12:00", code=0)
    hb("concern", "add", "alert", text, code=0)
    hb("run", code=0)
    assert handed.removeprefix("\\") in host.texts()[0]


def test_an_ntfy_topic_too_long_for_its_reply_topic_is_refused(hb):
    hb.configure(f'[channel]\ntype = "ntfy"\ntopic = "{"x" * 57}"\n[[sources]]\ntype = "ntfy"\n')
    assert "at most 64" in hb("config", "show", code=2).err


@pytest.mark.parametrize("schedule", ["0 9 L * *", "0 9 * * 5L", "5/30 * * * *"])
def test_a_schedule_that_cron_does_not_know_is_refused(hb, schedule):
    assert "not a cron schedule" in hb("cron", "print", "--schedule", schedule, code=2).err
    hb("cron", "print", "--schedule", "5-59/30 */2 * jul mon-fri", code=0)
