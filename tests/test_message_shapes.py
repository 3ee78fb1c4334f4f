"""What a message looks like on each platform: buttons, plain text, length and voice."""

import io
import json
import re
import wave
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from heartbeat.language.text import split_to_fit
from tests.support.platforms import PAGE, QQ, SECRET, Apprise, Feishu, Ntfy, OneBot, Telegram, Webhook
from tests.support.programs import Command, OpenClaw
from tests.support.server import DROP, Answer

LINK = "https://example.com/invoices/7?a=1&b=2"
TEXT = "Rain at five, 带把伞。"
RECORDING = b"OggS a recording"
BY_COMMAND = '[voice]\ncommand = ["/bin/sh", "-c", "printf OggS; /bin/cat"]\n'


def send_card(hb):
    hb("concern", "add", "approval", "Approve the invoice", "--action", "Review", "--url", LINK, code=0)
    return hb("run", "--json", code=0).json


def squeezed(text):
    return "".join(text.split())


@pytest.mark.parametrize("kind", [Feishu, Telegram, Ntfy, Webhook])
def test_an_action_is_a_button_where_the_platform_has_them(hb, serve, kind):
    platform = kind(hb, serve)
    send_card(hb)
    [shown] = platform.shown
    assert "Approve the invoice" in shown.text and shown.buttons == (("Review", LINK),)


@pytest.mark.parametrize("kind", [QQ, OneBot, Apprise, OpenClaw, Command])
def test_an_action_is_a_link_elsewhere(hb, serve, kind):
    platform = kind(hb, serve)
    send_card(hb)
    assert [text.count(LINK) for text in platform.texts()] == [1]


def test_a_button_that_telegram_will_not_take_becomes_a_link(hb, serve):
    telegram = Telegram(hb, serve)
    telegram.next_faults = [Answer(telegram.error("Bad Request: BUTTON_URL_INVALID"), 400)]
    send_card(hb)
    assert [(one.text.count(LINK), one.buttons) for one in telegram.shown] == [(1, ())]


def test_an_action_and_the_feedback_buttons_share_ntfys_three_places(hb, serve):
    ntfy = Ntfy(hb, serve).configure('[[sources]]\ntype = "ntfy"')
    send_card(hb)
    [shown] = ntfy.shown
    assert len(shown.buttons) == 3 and ("Review", LINK) in shown.buttons


def test_a_webhook_gets_text_id_person_and_card(hb, serve):
    webhook = Webhook(hb, serve)
    hb.configure(webhook.settings(headers={"X-Room": "study"}), "people/guest/heartbeat.toml")
    sent = hb.json("send", TEXT, "--person", "guest")
    [request] = webhook.attempts
    assert request.json == {"text": TEXT, "id": sent["id"], "person": "guest", "card": None}
    assert request.headers["x-room"] == "study"


@pytest.mark.parametrize("kind", [Feishu, QQ, Apprise, OpenClaw])
def test_tags_mentions_and_masked_links_do_not_come_alive(hb, serve, kind):
    platform = kind(hb, serve)
    text = 'Seen: <at user_id="all">all</at> <!channel> <@424242> @everyone [bank](https://example.com) and 1 < 2.'
    hb("send", text, code=0)
    [shown] = platform.texts()
    assert not re.search(r"<at|<!|<@|@everyone|\]\(", shown)
    assert re.findall(r"\w+", shown) == re.findall(r"\w+", text) and "1 < 2" in shown


@pytest.mark.parametrize("kind", [Telegram, Ntfy, OneBot, Command])
def test_where_there_is_a_plain_mode_the_text_arrives_unchanged(hb, serve, kind):
    platform = kind(hb, serve)
    text = "[CQ:at,qq=all] <b>a_b</b> & *c* $HOME `date` 100%\n第二行 👋"
    hb("send", text, code=0)
    assert platform.texts() == [text]
    assert kind is Command or not {"parse_mode", "markdown"} & set(platform.attempts[0].json)


def test_openclaw_is_not_told_to_attach_a_file_or_to_reply(hb, serve):
    openclaw = OpenClaw(hb, serve)
    hb("send", "A headline [[reply_to_current]]\nMEDIA: notes.txt", code=0)
    [shown] = openclaw.texts()
    assert "notes.txt" in shown and "MEDIA:" not in shown and "[[" not in shown


@pytest.mark.parametrize(
    ("kind", "sentence", "count"),
    [
        (Telegram, "Sentence {} has 🙂🙂🙂🙂🙂🙂🙂🙂 in it. ", 130),  # Telegram counts UTF-16 units,
        (Ntfy, "这是第{}句话，说的是天气。", 110),  # and ntfy bytes.
        (OneBot, "Sentence {} is here, and short. ", 200),
        (QQ, "Sentence {} is here, and short. ", 200),
        (Apprise, "Sentence {} is here, and short. ", 200),
        (Feishu, "这是第{}句话，说的是天气。", 1000),  # Its parts must not share a uuid.
    ],
    ids=lambda value: getattr(value, "type", ""),
)
def test_a_long_message_is_split_between_sentences_and_is_still_one_message(hb, serve, kind, sentence, count):
    platform, text = kind(hb, serve), "".join(sentence.format(number) for number in range(count))
    hb("send", "-", stdin=text, code=0)
    pieces = platform.texts()
    assert all(piece[-1] in ".。" for piece in pieces)
    assert squeezed("".join(pieces)) == squeezed(text)
    assert len(hb.log("sent_content")) == hb.json("probe")["proactiveCountToday"] == 1


@pytest.mark.parametrize("kind", [Telegram, Apprise])
def test_when_a_later_part_is_refused_the_message_counts_as_sent_and_stops(hb, serve, kind):
    platform = kind(hb, serve)
    platform.next_faults = [None, "error"]
    assert hb.json("send", "A sentence of some length. " * 400)["receipt"] == "unknown"
    assert (len(platform.shown), len(platform.attempts), len(hb.log("sent_content"))) == (1, 2, 1)


@given(st.text("ab 。.,\n雨🙂", max_size=120), st.integers(4, 40), st.sampled_from(["", "utf-8", "utf-16-le"]))
def test_split_pieces_fit_and_lose_nothing(text, limit, encoding):
    pieces = split_to_fit(text.strip(), limit, encoding)
    assert all(0 < len(piece.encode(encoding) if encoding else piece) <= limit for piece in pieces)
    assert squeezed("".join(pieces)) == squeezed(text)


@pytest.fixture
def speech(serve):
    server = serve(RECORDING)
    server.settings = f'[voice]\nbase_url = "{server.url}/v1"\nmodel = "tts"\nvoice = "soft"\napi_key = "{SECRET}"\n'
    return server


@pytest.mark.parametrize("kind", [Telegram, Ntfy, OneBot, Webhook, Command])
def test_a_speech_commands_audio_comes_with_the_text(hb, serve, kind):
    platform = kind(hb, serve).configure(BY_COMMAND)
    hb("send", TEXT, code=0)
    assert platform.texts() == [TEXT]
    assert [one.audio for one in platform.shown if one.audio] == [b"OggS" + TEXT.encode()]


def test_apprise_attaches_the_audio(hb, serve):
    server = serve("")
    hb.configure(f'{BY_COMMAND}[channel]\ntype = "apprise"\nurl = "{server.url.replace("http", "json")}"')
    hb("send", TEXT, code=0)
    assert [(one.json["message"], len(one.json["attachments"])) for one in server.requests] == [(TEXT, 1)]


def test_a_speech_endpoint_is_asked_as_openai_documents(hb, serve, speech):
    webhook = Webhook(hb, serve).configure(speech.settings)
    hb("send", TEXT, code=0)
    [request] = speech.requests
    assert (request.path, request.headers["authorization"]) == ("/v1/audio/speech", f"Bearer {SECRET}")
    assert request.json.items() >= {"model": "tts", "voice": "soft", "input": TEXT}.items()
    assert webhook.shown[0].audio == RECORDING


@pytest.mark.parametrize("trouble", [Answer("", 404), PAGE, DROP, ["/bin/false"], ["/bin/true"], ["./missing"]])
def test_when_speech_fails_the_text_goes_alone(hb, serve, speech, trouble):
    speech.answer = trouble
    voice = f"[voice]\ncommand = {json.dumps(trouble)}\n" if isinstance(trouble, list) else speech.settings
    webhook = Webhook(hb, serve).configure(voice)
    assert hb("send", TEXT, code=0).err == ""
    assert [(one.text, one.audio) for one in webhook.shown] == [(TEXT, b"")]
    assert any("failed voice" in line for line in hb.log("events"))


@pytest.mark.parametrize("kind", [Telegram, Ntfy])
@pytest.mark.parametrize(("fault", "has_audio"), [("error", False), ("drop", True)])
def test_refused_audio_falls_back_to_text_but_audio_that_may_have_arrived_does_not(hb, serve, kind, fault, has_audio):
    platform = kind(hb, serve).configure(BY_COMMAND)
    platform.next_faults = [fault]
    hb("send", TEXT, code=0)
    assert [(one.text, bool(one.audio)) for one in platform.shown] == [(TEXT, has_audio)]


@pytest.mark.parametrize(("kind", "options"), [(QQ, []), (Webhook, ["--dry-run"])])
def test_no_speech_is_paid_for_where_it_cannot_be_sent(hb, serve, speech, kind, options):
    kind(hb, serve).configure(speech.settings)
    hb("send", TEXT, *options, code=0)
    assert not speech.requests


def test_the_audio_file_is_gone_after_the_command_has_run(hb, serve):
    command = Command(hb, serve).configure(BY_COMMAND)
    hb("send", TEXT, code=0)
    assert command.shown[0].audio and not Path(command.attempts[0]["variables"]["HEARTBEAT_AUDIO"]).exists()


@pytest.mark.e2e
def test_real_espeak_ng_gives_a_playable_recording(hb, serve):
    telegram = Telegram(hb, serve).configure('[voice]\ncommand = ["espeak-ng", "--stdin", "--stdout"]')
    hb("send", "Rain at five, so take an umbrella.", code=0)
    with wave.open(io.BytesIO(telegram.shown[0].audio)) as recording:
        a_second = recording.readframes(recording.getframerate())
        assert len(a_second) == recording.getframerate() * recording.getsampwidth() and any(a_second)
