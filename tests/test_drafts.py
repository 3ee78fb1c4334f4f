"""What a model is told, and what becomes of a draft that the screen holds."""

import json

import pytest

from tests.support.content import CREDENTIAL, events, held, in_turn, item, march, one_topic, prompt_of, rss, said
from tests.support.server import completion

TEXT = "Old musicals hold up well on a rainy evening."
LOUD = "Wow!!! Marmalade cinema!!!"


@pytest.fixture(autouse=True)
def films(hb, model, webhook):
    hb.configure(one_topic() + webhook.settings + model.settings)
    model.answer = completion(TEXT)


def test_the_prompt_has_the_persona_the_rules_and_this_turn_in_that_order(hb, model):
    hb.configure("You are a lighthouse keeper.", "persona.md")
    hb.configure("Never mention seagulls.", "rules.md")
    hb("send", "Rain is coming at five.", now=march(8, "10:15"), code=0)
    hb("memory", "add", "I keep bees", code=0)
    hb("heard", "The train was on time", now=march(8, "12:40"), code=0)
    said(hb, "--force")
    prompt = prompt_of(model.requests[-1])
    assert prompt.index("lighthouse keeper") < prompt.index("seagulls") < prompt.index("Monday")
    parts = ("17:15", "everyday, casual", "films", "I keep bees", "12:40", "The train was on time")
    assert [part for part in (*parts, "Rain is coming at five.", "IDLE_MARK") if part not in prompt] == []


def test_the_prompt_leaves_out_what_was_forgotten_or_has_expired(hb, model):
    hb("heard", "The train was on time", code=0)
    hb("memory", "add", "I keep bees", code=0)
    hb("memory", "forget", "bees", code=0)
    said(hb, "--force", now=march(12))
    prompts = "".join(map(prompt_of, model.requests))
    assert "bees" not in prompts
    assert "The train" not in prompts


def tokens(text):
    """A Chinese character is about one token, as are four other characters."""
    return sum(0.25 if char.isascii() else 1 for char in text)


@pytest.mark.parametrize(
    ("language", "words"),
    [("en", "we walked along the river and talked about maps "), ("zh", "我们沿着河边散步聊起了地图")],
)
def test_the_prompt_stays_under_1000_tokens_however_long_the_history(hb, model, serve, language, words):
    feed = serve(rss(item(words * 40, "long/" + "a" * 380, summary=words * 200)))
    source = '[[sources]]\ntype = "jsonl"\npath = "chat.jsonl"\n'
    hb.configure(f'language = "{language}"\n{one_topic(feeds=[feed.url])}{model.settings}{source}')
    times = [f"2027-03-08T{hour:02}:{minute:02}:00Z" for hour in range(9, 14) for minute in range(60)]
    rows = [{"role": "user", "timestamp": at, "content": f"{at} {words * 15}"} for at in times]
    hb.configure("".join(json.dumps(row) + "\n" for row in rows), "chat.jsonl")
    for number in range(6):
        hb("record", "walks", f"river {number}", f"{number} {words * 20}", now=march(2 + number), code=0)
        hb("memory", "add", f"{number} {words * 2}", code=0)
    model.answer = completion({"en": "Old maps are a joy.", "zh": "老地图真耐看。"}[language])
    said(hb, "--force")
    assert "13:59" in prompt_of(model.requests[-1])
    assert max(tokens(prompt_of(request)) for request in model.requests) < 1000


@pytest.mark.parametrize("bad", [LOUD, "<tool_call>read_file</tool_call>"])
def test_a_held_draft_gets_one_more_try(hb, model, webhook, bad):
    model.answer = in_turn(completion(bad), completion(TEXT))
    said(hb, "--force")
    assert webhook.texts() == [TEXT]
    first, second = map(prompt_of, model.requests)
    assert first != second


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (LOUD, "tactless"),
        ("There is a good list at https://example.com/best-films", "leak"),
        ("Cinema tickets are down to $4.99 this week.", "leak"),
        ("Films! " * 10_000, "too_long"),
    ],
    ids=["tactless", "invented link", "invented amount", "over 64 KB"],
)
def test_a_second_held_draft_ends_in_silence(hb, model, webhook, bad, reason):
    model.answer = completion(bad)
    assert held(hb, "--force") == reason
    assert len(model.requests) == (1 if reason == "too_long" else 2)
    assert webhook.requests == hb.log("sent_content") == []


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("The box set is down to $19.99: https://example.com/box-set.", 0),
        ("The box set is down to $9.99.", 1),
        ("The box set is at https://example.com/box", 1),
        ("The box set is at https://example.com/box-set/buy", 1),
    ],
)
def test_a_link_or_amount_must_be_the_materials_own(hb, model, serve, text, code):
    feed = serve(rss(item("Silent comedies box set now $19.99", "box-set")))
    hb.configure(one_topic(feeds=[feed.url]) + model.settings)
    model.answer = completion(text)
    hb("compose", "culture", "films", code=code)


def test_why_shows_a_held_draft_and_its_reason_for_three_days(hb, model):
    model.answer = completion(LOUD)
    held(hb, "--force")
    assert events(hb, "Marmalade") == []
    hb.now = march(11, "17:00")
    hb("gate")
    (draft, *_) = (one for one in hb.json("why", "--day", "2027-03-08")["ticks"] if LOUD in one["sentence"])
    assert "exclamation" in draft["sentence"]
    hb.now = march(11, "17:30")
    hb("gate")
    assert "Marmalade" not in hb("why", "--day", "2027-03-08", code=0).out
    assert b"Marmalade" not in b"".join(hb.files().values())


@pytest.mark.parametrize(
    ("leak", "secret"),
    [
        (CREDENTIAL, CREDENTIAL[3:]),
        ("plain-words-only", "plain-words-only"),
        ("password: Tr0ub4dor&3xyz", "Tr0ub4dor"),
        ("-----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBgkqhkiG9w0BAQEFAASC\n-----END PRIVATE KEY-----", "MIIEvQIBADAN"),
    ],
    ids=["by its shape", "configured", "password", "private key"],
)
def test_a_credential_is_masked_before_the_draft_is_kept(hb, model, leak, secret):
    hb.configure(one_topic() + model.settings + 'api_key = "${MODEL_KEY}"\n')
    hb.variables["MODEL_KEY"] = "plain-words-only"
    model.answer = completion(f"Marmalade opens with {leak} tonight.")
    assert held(hb, "--force") == "leak"
    shown = hb("why", code=0).out
    assert "Marmalade" in shown
    assert secret.encode() not in b"".join([shown.encode(), *hb.files().values()])


def test_a_draft_that_echoes_the_prompt_is_not_delivered(hb, model, webhook):
    """Very small models do this."""
    model.answer = lambda request: completion("\n".join(request.json["messages"][-1]["content"].splitlines()[-2:]))
    hb.configure(model.settings + webhook.settings)
    hb("run", "--force", code=1)
    assert model.requests
    assert not webhook.texts()
