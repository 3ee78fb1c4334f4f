"""The server stamps replies with the real time, so these tests run on the real clock."""

import json
import time
import tomllib
from datetime import UTC, datetime, timedelta

import httpx
import pytest

from tests.support.real_cron import Cron
from tests.support.real_programs import TOOLS, is_up, need, run, running
from tests.support.server import free_port

pytestmark = pytest.mark.e2e

AWAKE = '[limits]\nactive_hours = "00:00-24:00"\ncooldown = "0m"\n'


class Phone:
    """What the ntfy app does."""

    def __init__(self, url):
        self.url = url

    def messages(self, topic="first", **how):
        reply = httpx.get(f"{self.url}/{topic}/json?poll=1", trust_env=False, **how).raise_for_status()
        return [json.loads(line) for line in reply.iter_lines()]

    def press(self, message, label):
        (button,) = (one for one in message["actions"] if label in one["label"].lower())
        request = {"content": button["body"], "headers": button.get("headers"), "trust_env": False}
        httpx.request(button["method"], button["url"], **request).raise_for_status()

    def write(self, text, topic="first-replies"):
        reply = httpx.post(f"{self.url}/{topic}", content=text, trust_env=False).raise_for_status()
        return reply.json()["time"]


@pytest.fixture
def server_settings():
    return ""


@pytest.fixture
def phone(tmp_path, hb, server_settings):
    address, config = f"127.0.0.1:{free_port()}", tmp_path / "server.yml"
    config.write_text(f'listen-http: "{address}"\ncache-file: "{tmp_path}/cache.db"\n{server_settings}')
    hb.now = ""
    hb.configure(
        f'{AWAKE}[channel]\ntype = "ntfy"\nbase_url = "http://{address}"\ntopic = "first"\n[[sources]]\ntype = "ntfy"\n'
    )
    with running([need(TOOLS / "ntfy/bin/ntfy"), "serve", "--config", config], tmp_path / "ntfy.log") as wait_for:
        wait_for("ntfy to start", lambda: is_up(f"http://{address}/v1/health"))
        yield Phone(f"http://{address}")


def interest_in(hb, sub):
    (found,) = (one for one in hb.json("interests", code=0)["interests"] if one["sub"] == sub)
    return found["interest"]


def send_one(hb):
    """Returns the sub-topic."""
    hb("run", "--force", code=0)
    return hb.log("sent_content")[-1].split("] ")[4].removeprefix("[")


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_message_arrives_once_and_is_not_heard_as_the_user(hb, phone, language):
    hb("config", "set", "language", language, code=0)
    send_one(hb)
    (message,), (line,) = phone.messages(), hb.log("sent_content")
    assert line.endswith(f"] {message['message']}")
    assert any("delivered" in event and message["id"] in event for event in hb.log("events"))
    assert hb.json("probe", code=0)["lastUserMessageAt"] is None


@pytest.mark.parametrize(("label", "interest"), [("👍", 2), ("👎", -3)])
def test_a_button_rates_its_own_message_once_however_often_it_is_pressed_or_read(hb, phone, label, interest):
    rated, _later = send_one(hb), send_one(hb)
    for _ in range(2):
        phone.press(phone.messages()[0], label)
        for _ in range(2):
            hb("probe", code=0)
            assert interest_in(hb, rated) == interest
    assert len(hb.json("interests")["interests"]) == 1


def test_the_pause_button_holds_the_next_tick_until_resume(hb, phone):
    send_one(hb)
    phone.press(phone.messages()[0], "pause")
    assert hb.json("run", "--force", code=1)["reason"] == "paused"
    hb("resume", code=0)
    send_one(hb)
    assert len(phone.messages()) == 2


def test_a_reply_is_heard_and_so_is_the_next(hb, phone):
    send_one(hb)
    at = phone.write("Sounds good, I may try that.")
    assert hb.json("gate", code=1)["reason"] == "idle"
    assert hb.json("probe")["lastUserMessageAt"] == time.strftime("%FT%T+00:00", time.gmtime(at))
    phone.write("别烦我")
    assert hb.json("run", "--force", code=1)["reason"] == "paused"
    assert len(phone.messages()) == 1


def test_text_over_the_servers_limit_arrives_whole_in_pieces(hb, phone):
    text = "".join(f"第{number}段路上的桂花都开了。" for number in range(200))
    hb("send", text, code=0)
    pieces = [one["message"] for one in phone.messages()]
    assert len(pieces) > 1
    assert "".join(pieces) == text
    assert all(piece.endswith("。") for piece in pieces)


def test_under_real_cron_a_reminder_is_asked_for_snoozed_and_ended(hb, phone, tmp_path):
    """The server stamps words with the real time, so cron's clock starts there and runs ahead."""
    (hb.home / "heartbeat.toml").unlink()
    hb("init", "--channel", "ntfy", "--set", f"channel.base_url={phone.url}", "--set", "timing.coefficient=0", code=0)
    topic = tomllib.loads((hb.home / "heartbeat.toml").read_text())["channel"]["topic"]
    hb("probe", code=0)
    cron, start = Cron(tmp_path / "cron"), datetime.now(UTC).replace(second=0, microsecond=0)
    cron.crontab(
        "-",
        stdin=cron.clock_lines + hb("cron", "print", code=0).out.replace("; {", "; echo >> $HEARTBEAT_HOME/ticks; {"),
    )
    (hb.home / "ticks").touch()

    def tick(minute):
        before = len(phone.messages(topic))
        cron.tick(start + timedelta(minutes=minute), (hb.home / "ticks").read_text)
        return phone.messages(topic)[before:]

    with cron.started(start):
        due = start + timedelta(minutes=3)
        phone.write(f"remind me at {due:%I:%M %p} to take the pizza out", topic)
        (confirmation,) = tick(1)
        assert confirmation["message"].endswith(f"{due:%H:%M}: take the pizza out.")
        assert tick(2) == []
        (reminder,) = tick(3)
        assert reminder["message"] == "It's time: take the pizza out."
        phone.press(reminder, "snooze")
        (snoozed,) = tick(4)
        assert snoozed["message"].startswith("OK, moved to")
        phone.write("cancel the pizza reminder", topic)
        assert [one["message"] for one in tick(5)] == ["Cancelled: take the pizza out."]
    assert not cron.mail
    assert hb.json("concern", "list")["concerns"] == []


class TestWithAccessControl:
    @pytest.fixture
    def server_settings(self, tmp_path):
        return f'auth-file: "{tmp_path}/users.db"\nauth-default-access: "deny-all"\n'

    def test_a_missing_token_is_a_failure_and_the_right_one_stays_out_of_the_buttons(self, hb, phone, tmp_path):
        def ntfy(command, *arguments):
            variables = {"NTFY_CONFIG_FILE": str(tmp_path / "server.yml"), "NTFY_PASSWORD": "stand-in"}
            ran = run(TOOLS / "ntfy/bin/ntfy", command, *arguments, env=variables)
            return ran.out + ran.err

        assert "403" in hb("run", "--force", code=3).err
        assert not hb.log("sent_content")

        tokens = {}
        for user, topic, access in (("first", "first*", "read-write"), ("buttons", "first-replies", "write-only")):
            ntfy("user", "add", user)
            ntfy("access", user, topic, access)
            tokens[user] = next(word for word in ntfy("token", "add", user).split() if word.startswith("tk_"))
        hb("config", "set", "channel.token", tokens["first"], "sources.1.reply_token", tokens["buttons"], code=0)
        rated = send_one(hb)
        (message,) = phone.messages(headers={"Authorization": f"Bearer {tokens['first']}"})
        assert tokens["first"] not in json.dumps(message)
        phone.press(message, "👍")
        hb("probe", code=0)
        assert interest_in(hb, rated) == 2
