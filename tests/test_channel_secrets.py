"""No token in a log, an error, `config show` or a child's arguments."""

from random import Random
from string import ascii_letters, digits

import pytest

from heartbeat.core.secrets import secrets_in_url
from tests.support.platforms import QQ, SECRET, Apprise, Feishu, Ntfy, OneBot, Telegram, Webhook
from tests.support.programs import Command, Crontab, OpenClaw
from tests.support.server import Answer


def leaks(hb, secret, *runs):
    kept = {name: data for name, data in hb.files().items() if name not in ("heartbeat.toml", ".env")}
    return [name for name, data in kept.items() if secret.encode() in data] + [
        ran for ran in runs if secret in ran.out + ran.err
    ]


@pytest.mark.parametrize("kind", [Feishu, QQ, OneBot, Telegram, Ntfy, Webhook, Apprise, OpenClaw, Command])
def test_a_configured_token_is_shown_nowhere_even_when_the_platform_quotes_it(hb, serve, kind):
    Crontab(hb)
    kind(hb, serve).fault = "echo"
    runs = [hb("send", "Rain at five.", code=3), hb("doctor", "--send-test", code=3)]
    runs += [hb(*command, code=0) for command in (["config", "show"], ["status"], ["why"])]
    assert leaks(hb, SECRET, *runs) == []


@pytest.mark.parametrize("kind", [Feishu, QQ])
def test_nor_is_an_access_token_that_was_fetched(hb, serve, kind):
    platform = kind(hb, serve)
    platform.fault = "echo"
    ran = hb("send", "Rain at five.", code=3)
    assert leaks(hb, platform.issued[0], ran) == []


def test_shortening_a_long_error_leaves_no_part_of_a_token(hb, serve):
    onebot = OneBot(hb, serve)
    onebot.fault = Answer(onebot.error(" ".join([SECRET] * 30)))
    assert leaks(hb, SECRET[:6], hb("send", "Rain at five.", code=3)) == []


@pytest.mark.parametrize("address", ["/send?key={}", "/hooks/{}"])
def test_a_key_inside_a_webhook_address_is_a_token_too(hb, serve, address):
    webhook = Webhook(hb, serve)
    webhook.configure(url=webhook.url + address.format(SECRET), token=None).fault = "drop"
    runs = [hb("send", "Rain at five.", code=0), hb("config", "show", code=0), hb("config", "show", "--json", code=0)]
    assert leaks(hb, SECRET, *runs) == []


def test_a_token_from_the_env_file_is_used_and_not_shown(hb, serve):
    hb.configure(f"BOT_TOKEN=123:{SECRET}\n", ".env")
    Telegram(hb, serve).configure(token="${BOT_TOKEN}")
    assert leaks(hb, SECRET, hb("send", "Rain at five.", code=0), hb("config", "show", code=0)) == []


@pytest.mark.parametrize("kind", [Telegram, Ntfy])
def test_a_token_pasted_with_a_line_break_fails_without_being_shown(hb, serve, kind):
    kind(hb, serve).configure(token=f"123:\n{SECRET}")
    ran = hb("send", "Rain at five.")
    assert ran.code in (2, 3) and leaks(hb, SECRET, ran) == []


@pytest.mark.parametrize("kind", [OpenClaw, Command])
def test_a_child_gets_its_token_in_the_environment_and_not_as_an_argument(hb, serve, kind):
    program = kind(hb, serve)
    hb("send", "Rain at five.", code=0)
    [call] = program.attempts
    assert SECRET in call["variables"].values() and SECRET not in " ".join(call["arguments"])


def test_ntfy_buttons_which_any_subscriber_can_read_hold_only_the_reply_token(hb, serve):
    ntfy = Ntfy(hb, serve).configure('[[sources]]\ntype = "ntfy"\nreply_token = "tk_writeOnly"')
    hb("send", "Rain at five.", code=0)
    body = ntfy.attempts[0].body.decode()
    assert "tk_writeOnly" in body and SECRET not in body


def test_a_source_on_another_server_is_not_given_the_channels_token(hb, serve):
    other = serve("")
    Ntfy(hb, serve).configure(f'[[sources]]\ntype = "ntfy"\nbase_url = "{other.url}"')
    hb("probe", code=0)
    assert [request.headers.get("authorization") for request in other.requests] == [None]


@pytest.mark.parametrize("length", [16, 22, 32])
def test_every_random_code_in_a_path_is_a_secret_and_a_name_is_not(length):
    dice = Random(1)
    codes = ["".join(dice.choices(f"{ascii_letters}{digits}-_", k=length)) for _ in range(20_000)]
    assert [code for code in codes if code not in secrets_in_url(f"https://example.com/in/{code}")] == []
    assert not any(secrets_in_url("https://example.com/Stable-Diffusion-WebUI/releases.atom"))
