"""Asking a model: routing, fallback, the ways in which endpoints differ, and the budget."""

import json
import time
from email.utils import formatdate

import pytest

from tests.support.content import events, held, in_turn, march, one_topic, said
from tests.support.server import DRIP, DROP, HANG, Answer, completion

TEXT = "Old musicals hold up well on a rainy evening."
OTHER = "Subtitles make me notice the soundtrack more."


@pytest.fixture
def configure(hb, model, webhook):
    def write(more="", **sub):
        hb.configure(one_topic(**sub) + webhook.settings + model.settings + more)

    model.answer = completion(TEXT)
    write()
    return write


@pytest.fixture
def second(serve):
    server = serve(completion(OTHER))
    server.settings = f'[models.second]\nbase_url = "{server.url}/v1"\nname = "second-name"\n'
    return server


def error(status, message, headers=None):
    return Answer({"error": {"message": message}}, status, headers)


def test_a_request_names_the_model_and_carries_its_key_and_extra_fields(hb, model, configure):
    configure('api_key = "${MODEL_KEY}"\nmax_tokens = 300\nextra = { thinking = { type = "disabled" } }\n')
    assert said(hb, "--force", env={"MODEL_KEY": "model-secret"})["text"] == TEXT
    (request,) = model.requests
    assert (request.path, request.headers["authorization"]) == ("/v1/chat/completions", "Bearer model-secret")
    assert {"model": "stand-in", "max_tokens": 300, "thinking": {"type": "disabled"}}.items() <= request.json.items()


def test_a_topic_can_name_its_own_model(hb, model, second, configure):
    configure(second.settings, model="second")
    assert said(hb, "--force")["text"] == OTHER
    assert second.requests[0].json["model"] == "second-name"
    assert hb("compose", "daily life", "food", code=0).out == TEXT + "\n"
    assert (len(model.requests), len(second.requests)) == (1, 1)


@pytest.mark.parametrize(
    "answer", [error(500, "down"), error(429, "slow", {"Retry-After": "600"}), completion("<think>Hm")]
)
def test_the_fallback_answers_for_a_failed_model_and_gets_none_of_its_keys(hb, model, second, configure, answer):
    configure(f'api_key = "model-secret"\nfallback = "second"\n{second.settings}')
    model.answer = answer
    assert said(hb, "--force")["text"] == OTHER
    assert "authorization" not in second.requests[0].headers


def test_models_that_fall_back_on_each_other_are_each_tried_once(hb, model, second, configure):
    configure(f'fallback = "second"\n{second.settings}fallback = "default"\n')
    model.answer = second.answer = error(500, "down")
    hb("run", "--force", code=3)
    assert len(model.requests) == len(second.requests) == 3  # One call is three tries.


def test_silence_is_not_a_reason_to_fall_back(hb, model, second, configure):
    configure(f'fallback = "second"\n{second.settings}')
    model.answer = completion("IDLE_MARK")
    assert held(hb, "--force") == "model_silent"
    assert second.requests == []


@pytest.mark.parametrize(
    "answer",
    [
        pytest.param(completion(TEXT, reasoning="The user wants a film."), id="reasoning"),
        pytest.param(completion(TEXT, reasoning_content="Perhaps IDLE_MARK."), id="reasoning_content"),
        pytest.param(completion(f"<think>Films.</think>More.</think>\n\n{TEXT}"), id="closing tags"),
        pytest.param(completion([{"type": "thinking", "text": "Hm."}, {"type": "text", "text": TEXT}]), id="parts"),
        pytest.param("\n\n\n" + json.dumps(completion(TEXT) | {"error": None, "usage": None}), id="queued"),
    ],
)
def test_only_the_answer_itself_is_delivered(hb, model, webhook, configure, answer):
    model.answer = answer
    said(hb, "--force")
    assert webhook.texts() == [TEXT]


CUT_SHORT = ("length", "content_filter", "tool_calls", "insufficient_system_resource", "aborted")
FAILURES = {finish: completion(TEXT, finish) for finish in CUT_SHORT} | {
    "null content": completion(None),
    "only reasoning": completion("", reasoning_content=TEXT),
    "unclosed think": completion(f"<think>{TEXT}"),
    "refusal": completion(None, refusal="I cannot help with that."),
    "error inside 200": completion(TEXT) | {"error": {"code": 502, "message": "The provider failed"}},
    "no choices": {"choices": []},
    "not an object": [TEXT],
    "no credit": error(402, "Insufficient credits"),
    "prompt too long": error(400, "exceed_context_size_error"),
    "hangs up": DROP,
    "hangs": HANG,
    "drips": DRIP,
}


@pytest.mark.parametrize("answer", FAILURES.values(), ids=FAILURES)
def test_a_bad_answer_is_a_failure_and_not_silence_or_a_message(hb, model, webhook, configure, answer):
    configure('timeout = "0.3s"\n' * (answer in (HANG, DRIP)))
    model.answer = answer
    ran = hb("run", "--force", "--json", code=3)
    assert (ran.json["outcome"], ran.json["reason"]) == ("failed", "model")
    assert events(hb, "failed model")
    assert webhook.requests == hb.log("sent_content") == []


def test_a_rejected_key_is_not_echoed_anywhere(hb, model, configure):
    configure('api_key = "${MODEL_KEY}"\n')
    model.answer = error(401, "Incorrect API key provided: model-secret")
    ran = hb("run", "--force", env={"MODEL_KEY": "model-secret"}, code=3)
    assert "api_key" in ran.err
    assert b"model-secret" not in b"".join([ran.err.encode(), *hb.files().values()])


QUIRKS = {
    "max_tokens": (
        lambda body: "max_tokens" not in body and "max_completion_tokens" in body,
        "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
    ),
    "temperature": (
        lambda body: not {"temperature", "top_p"} & set(body),
        "Unsupported value: 'temperature' does not support 0.65 with this model.",
    ),
    "enable_thinking": (
        lambda body: body.get("enable_thinking") is False,
        "parameter.enable_thinking must be set to false for non-streaming calls",
    ),
}


@pytest.mark.parametrize("names", [*([name] for name in QUIRKS), ["max_tokens", "temperature"]], ids="+".join)
def test_what_an_endpoint_rejects_is_put_right_and_remembered(hb, model, configure, names):
    def answer(request):
        complaints = (QUIRKS[name][1] for name in names if not QUIRKS[name][0](request.json))
        return next((error(400, complaint) for complaint in complaints), None) or completion(next(texts))

    texts, model.answer = iter([TEXT, OTHER]), answer
    assert [said(hb, "--force", now=march(day))["text"] for day in (8, 9)] == [TEXT, OTHER]
    assert len(model.requests) == len(names) + 2


def test_an_endpoint_that_always_complains_is_not_asked_for_ever(hb, model, configure):
    model.answer = error(400, "temperature, max_completion_tokens, enable_thinking")
    hb("run", "--force", code=3)
    assert len(model.requests) <= 4


@pytest.mark.parametrize("headers", [{"Retry-After": "0.1"}, {"retry-after-ms": "50"}])
def test_a_short_retry_after_is_waited_out(hb, model, configure, headers):
    model.answer = in_turn(error(429, "slow down", headers), completion(TEXT))
    assert said(hb, "--force")["text"] == TEXT


@pytest.mark.parametrize("as_date", [False, True])
def test_a_long_retry_after_is_kept_across_ticks(hb, model, configure, as_date):
    wait = formatdate(time.time() + 3000, usegmt=True) if as_date else "3000"
    model.answer = in_turn(error(429, "slow down", {"Retry-After": wait}), completion(TEXT))
    for tick in ("17:15", "17:45"):
        assert hb("run", "--force", now=march(8, tick)).code != 0
    assert len(model.requests) == 1
    assert said(hb, "--force", now=march(8, "18:15"))["text"] == TEXT


def test_the_call_cap_counts_retries_and_starts_again_the_next_day(hb, model, configure):
    configure("[limits]\nmodel_calls_per_day = 3\n")
    model.answer = completion("Wow!!! Films!!!")
    held(hb, "--force")
    assert held(hb, "--force") == "model_cap"
    assert len(model.requests) == 3
    model.answer = completion(TEXT)
    assert said(hb, "--force", now=march(9, "09:15"))["text"] == TEXT


@pytest.mark.parametrize("finish", ["stop", "length"])
def test_a_calls_tokens_are_in_the_events_log(hb, model, configure, finish):
    model.answer = completion(TEXT, finish) | {"usage": {"prompt_tokens": 321, "completion_tokens": 2048}}
    hb("run", "--force")
    assert {"prompt_tokens=321", "completion_tokens=2048"} <= set(" ".join(events(hb, "model")).split())


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ("", (0.65, 0.95)),
        ('[limits]\nposture = "attentive"\n', (0.6, 0.95)),
        ('[limits]\nposture = "hushed"\n', (0.75, 0.95)),
        ("sampling = false\n", (None, None)),
    ],
    ids=["daily", "attentive", "hushed", "left out"],
)
def test_sampling_follows_the_posture(hb, model, configure, settings, expected):
    configure(settings)
    said(hb, "--force")
    body = model.requests[0].json
    assert (body.get("temperature"), body.get("top_p")) == expected


def test_sampling_is_cooler_for_a_distressed_user(hb, model, configure):
    assert hb.json("heard", "I feel so miserable and hopeless, I can't stop crying")["intensity"] > 0.6
    hb("concern", "add", "approval", "The roof quote", code=0)
    said(hb, now=march(8, "20:15"))
    body = model.requests[-1].json
    assert (body["temperature"], body["top_p"]) == (0.55, 0.88)


def command_model(script, more=""):
    return f"{one_topic()}[models.default]\ncommand = {json.dumps(['sh', '-c', script])}\n{more}"


def test_a_command_model_reads_the_prompt_and_prints_the_message(hb):
    hb.configure(command_model(f"cat > prompt; echo loading >&2; echo '<think>Hm</think>{TEXT}'"))
    ran = hb("run", "--force", "--json", code=0)
    assert (ran.json["text"], ran.err) == (TEXT, "")
    assert all(part in (hb.home / "prompt").read_text() for part in ("IDLE_MARK", "Monday", "films"))
    assert events(hb, "prompt_tokens=")


@pytest.mark.parametrize("script", [f"echo {TEXT}; exit 1", "true", f"echo {TEXT}; sleep 600", "yes"])
def test_a_broken_command_model_is_a_failure(hb, script):
    hb.configure(command_model(script, 'timeout = "0.3s"\n'))
    assert hb("run", "--force", "--json", code=3).json["reason"] == "model"
    assert hb.log("sent_content") == []


@pytest.mark.parametrize("status", [429, 500, 503])
def test_a_passing_error_is_tried_again(hb, model, status):
    hb.configure(model.settings)
    model.answer = in_turn(Answer("", status), completion("A slow walk might be nice this week.", "STOP"))
    assert "slow walk" in hb("run", "--force", code=0).out and len(model.requests) == 2


@pytest.mark.parametrize(
    "answer",
    [
        Answer([{"error": {"code": 400, "message": "the provider's own words"}}], 400),
        Answer({"message": "the provider's own words"}, 400),
        Answer("the provider's own words", 402),
        Answer({"base_resp": {"status_code": 1008, "status_msg": "the provider's own words"}}),
    ],
)
def test_the_providers_own_error_is_shown_wherever_it_stands(hb, model, answer):
    hb.configure(model.settings)
    model.answer = answer
    assert "the provider's own words" in hb("doctor", code=3).out and len(model.requests) == 1
