"""Each channel's receipts: delivered, refused or unknown, and never twice."""

import os
import socket

import pytest

from tests.support.platforms import QQ, USER, Apprise, Feishu, Ntfy, OneBot, Telegram, Webhook
from tests.support.programs import Command, OpenClaw
from tests.support.server import Answer

TEXT = "Rain at five, 带把伞。"
OVER_HTTP = [Feishu, QQ, OneBot, Telegram, Ntfy, Webhook, Apprise]
EVERY = [*OVER_HTTP, OpenClaw, Command]


def receipts(hb):
    return [line.split()[3] for line in hb.log("events") if line.split()[2] == "receipt"]


def assert_refused(hb, ran):
    assert (ran.code, hb.log("sent_content"), receipts(hb)) == (3, [], ["refused"]), ran
    assert ran.err.strip() and "Traceback" not in ran.err


@pytest.mark.parametrize("kind", EVERY)
def test_a_confirmed_message_reaches_the_recipient_once_and_its_id_is_kept(hb, serve, kind):
    platform = kind(hb, serve)
    sent = hb("send", TEXT, "--json", code=0).json
    assert [(one.to, one.text) for one in platform.shown] == [(kind.recipient, TEXT)]
    assert (sent["receipt"], sent["message_id"]) == ("delivered", "701" if kind.gives_ids else None)
    assert receipts(hb) == ["delivered"]
    assert [line.endswith(TEXT) for line in hb.log("sent_content")] == [True]


@pytest.mark.parametrize(
    ("kind", "fault"),
    [
        *((kind, fault) for kind in OVER_HTTP for fault in ("error", "limit", "expired")),
        (Webhook, "unavailable"),
        *((kind, "page") for kind in (Feishu, QQ, OneBot, Telegram, Ntfy)),
        *((OpenClaw, fault) for fault in ("error", "limit", "expired", "down")),
        (Command, "error"),
    ],
)
def test_a_refusal_is_a_failure_and_is_not_logged_as_sent(hb, serve, kind, fault):
    platform = kind(hb, serve)
    platform.fault = fault
    assert_refused(hb, hb("send", TEXT))
    logs_in_again = fault == "expired" and kind in (Feishu, QQ)
    assert len(platform.attempts) == 1 + logs_in_again


@pytest.mark.parametrize("kind", OVER_HTTP)
def test_a_refused_connection_is_surely_not_sent(hb, serve, kind):
    platform = kind(hb, serve)
    with socket.socket() as closed:  # Bound but not listening, so that nothing else can take the port.
        closed.bind(("127.0.0.1", 0))
        platform.url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        platform.configure()
        assert_refused(hb, hb("send", TEXT))


@pytest.mark.parametrize("kind", [OpenClaw, Command])
def test_a_missing_program_is_refused_by_name(hb, serve, kind):
    kind(hb, serve).program.unlink()
    ran = hb("send", TEXT)
    assert_refused(hb, ran)
    assert kind.name in ran.err


@pytest.mark.parametrize(
    ("kind", "fault"),
    [*((kind, fault) for kind in EVERY for fault in ("hang", "drop")), (QQ, "bad_gateway"), (Apprise, "bad_gateway")],
)
def test_a_lost_answer_counts_as_sent_and_is_not_delivered_again(hb, serve, kind, fault):
    platform = kind(hb, serve).configure(timeout="1s" if fault == "hang" else None)
    platform.fault = fault
    assert hb("send", TEXT, "--json", code=0).json["receipt"] == "unknown"
    assert (platform.texts(), len(hb.log("sent_content"))) == ([TEXT], 1)
    takes_a_key = kind in (Feishu, OpenClaw)
    assert takes_a_key or len(platform.attempts) == 1


@pytest.mark.parametrize(("then", "receipt"), [(None, "delivered"), ("limit", "unknown")])
def test_feishu_asks_again_with_the_same_uuid_and_only_a_confirmation_settles_it(hb, serve, then, receipt):
    feishu = Feishu(hb, serve)
    feishu.next_faults = ["drop", then]
    assert hb.json("send", TEXT)["receipt"] == receipt
    assert (len(feishu.attempts), feishu.texts(), len(hb.log("sent_content"))) == (2, [TEXT], 1)


@pytest.mark.parametrize("kind", [Feishu, OpenClaw])
def test_each_message_has_an_idempotency_key_of_its_own(hb, serve, kind):
    platform = kind(hb, serve)
    for _ in range(2):
        hb("send", TEXT, "--force", code=0)
    assert platform.texts() == [TEXT, TEXT]


@pytest.mark.parametrize("kind", [Feishu, QQ])
def test_an_expired_access_token_is_replaced(hb, serve, kind):
    platform = kind(hb, serve)
    platform.next_faults = ["expired"]
    assert hb.json("send", TEXT)["receipt"] == "delivered"
    assert platform.texts() == [TEXT]
    assert platform.attempts[1].headers["authorization"].endswith(platform.issued[1])


@pytest.mark.parametrize("kind", [Feishu, QQ])
def test_a_wrong_app_secret_is_named(hb, serve, kind):
    platform = kind(hb, serve).configure(app_secret="mistyped")
    ran = hb("send", TEXT)
    assert_refused(hb, ran)
    assert "app_secret" in ran.err and not platform.attempts


def test_feishu_230101_comes_with_its_fix(hb, serve):
    Feishu(hb, serve).configure(chat_id=None, open_id="ou_first")
    ran = hb("send", TEXT)
    assert_refused(hb, ran)
    assert "230101" in ran.err and "chat_id" in ran.err


@pytest.mark.parametrize(
    ("kind", "keys", "recipient"),
    [
        (Feishu, {"open_id": "ou_first"}, "oc_first"),
        (OneBot, {"group_id": 777}, "777"),
        (QQ, {"group_openid": "GROUP"}, "/v2/groups/GROUP/messages"),
        (Telegram, {"chat_id": -100777}, "-100777"),
    ],
)
def test_a_conversation_id_is_preferred_and_may_be_a_number(hb, serve, kind, keys, recipient):
    platform = kind(hb, serve).configure(**keys)
    hb("send", TEXT, code=0)
    assert [one.to for one in platform.shown] == [recipient]


def test_a_qq_message_is_a_proactive_one(hb, serve):
    qq = QQ(hb, serve)
    hb("send", TEXT, code=0)
    assert qq.attempts[0].json == {"content": TEXT, "msg_type": 0}


@pytest.mark.parametrize(
    ("kind", "answer", "receipt"),
    [
        (OneBot, Answer({"status": "async", "retcode": 1}), "unknown"),
        (OneBot, Answer({"status": "failed", "retcode": 200, "message": "Timeout: NTEvent sendMsg"}), "unknown"),
        (Apprise, Answer({"status": "failed", "retcode": 200, "message": "Timeout: NTEvent sendMsg"}), "unknown"),
        (Telegram, Answer(""), "unknown"),
        (Ntfy, Answer([]), "unknown"),
        (QQ, Answer({}), "unknown"),
        (Webhook, Answer("<html><body>Welcome</body></html>"), "unknown"),
        (Webhook, Answer("", 500), "unknown"),
        (Webhook, Answer("", 504), "unknown"),
        (Webhook, Answer("", 501), "refused"),
        (Webhook, Answer({"errcode": 93000, "errmsg": "invalid webhook url"}), "refused"),
        (Webhook, Answer({"errcode": "40001"}), "refused"),
        (Webhook, Answer({"code": 19001, "msg": "access token invalid"}), "refused"),
        (Webhook, Answer({"code": 200, "msg": "ok"}), "delivered"),
        (Webhook, Answer({"errcode": 0, "errmsg": "ok"}), "delivered"),
        (Webhook, Answer("ok"), "delivered"),
        (Webhook, Answer("", 204), "delivered"),
    ],
)
def test_only_a_confirmation_is_delivered_and_only_a_sure_no_is_refused(hb, serve, kind, answer, receipt):
    kind(hb, serve).fault = answer
    hb("send", TEXT, code=3 if receipt == "refused" else 0)
    assert (receipts(hb), len(hb.log("sent_content"))) == ([receipt], int(receipt != "refused"))


@pytest.mark.parametrize("kind", [Webhook, Telegram])
def test_a_redirect_does_not_carry_the_message_elsewhere(hb, serve, kind):
    elsewhere = serve({"ok": True})
    kind(hb, serve).fault = Answer("", 307, {"Location": elsewhere.url})
    assert_refused(hb, hb("send", TEXT))
    assert not elsewhere.requests


def test_apprise_is_not_allowed_its_own_retries(hb, serve):
    platform = Apprise(hb, serve)
    platform.configure(url=platform.keys()["url"] + "?retry=2").fault = "drop"
    assert hb.json("send", TEXT)["receipt"] == "unknown"
    assert platform.texts() == [TEXT]


def test_when_one_of_two_apprise_services_took_it_it_counts_as_sent(hb, serve):
    platform, refusing = Apprise(hb, serve), serve(Answer("", 400))
    platform.configure(url=None, urls=[refusing.url.replace("http", "json"), platform.keys()["url"]])
    hb("send", TEXT, code=0)
    assert (platform.texts(), len(refusing.requests), len(hb.log("sent_content"))) == ([TEXT], 1, 1)


def test_openclaw_is_given_its_fixed_target_and_account(hb, serve):
    openclaw = OpenClaw(hb, serve).configure(account="second")
    hb("send", TEXT, code=0)
    params = openclaw.attempts[0]["arguments"][4]
    assert all(part in params for part in ('"channel": "telegram"', f'"to": "{USER}"', '"second"'))


def test_the_console_prints_the_message(hb):
    assert hb("send", TEXT, code=0).out == f"{TEXT}\n"
    assert len(hb.log("sent_content")) == 1


def discard_output():
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)


def test_the_console_is_refused_when_nobody_can_see_it(hb):
    ran = hb("send", TEXT, prepare=discard_output)
    assert_refused(hb, ran)
    assert "channel" in ran.err
