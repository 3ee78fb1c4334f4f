"""A model this small writes poorly, so these check the plumbing and print the rest for a reader (pytest -s)."""

import httpx
import pytest

from tests.support.real_programs import TOOLS, is_up, need, running
from tests.support.server import Answer, free_port
from tests.support.small_model import NAME, model_file

pytestmark = pytest.mark.full

KEY = "stand-in-model-key"


@pytest.fixture(scope="module")
def llama(tmp_path_factory):
    program, port = need(TOOLS / "llama/bin/llama-server", "run .ci/install-programs full"), free_port()
    options = f"--host 127.0.0.1 --port {port} -c 2048 -t 1 -np 1 --seed 1 --api-key {KEY} --no-webui --offline"
    log = tmp_path_factory.mktemp("llama") / "server.log"
    with running([program, "-m", model_file(), *options.split()], log) as wait_for:
        wait_for("the model to load", lambda: is_up(f"http://127.0.0.1:{port}/health"))
        yield f"http://127.0.0.1:{port}"


@pytest.fixture
def answers(hb, llama, serve, webhook):
    """What the server answered, seen by a relay, since the logs keep no held draft."""
    seen = []

    def relay(request):
        headers = {name: request.headers[name] for name in ("authorization", "content-type")}
        reply = httpx.post(llama + request.path, content=request.body, headers=headers, timeout=300, trust_env=False)
        seen.append(reply.json())
        return Answer(seen[-1], reply.status_code)

    hb.configure(settings(serve(relay).url) + webhook.settings)
    return seen


def settings(url, key=KEY):
    return f'[models.default]\nbase_url = "{url}/v1"\nname = "{NAME}"\napi_key = "{key}"\ntimeout = "5m"\n'


def shown(hb, answers, *arguments, **how):
    before = len(answers)
    outcome = hb.json(*arguments, **how)
    print(f"\n{outcome['outcome']} {outcome['reason'] or ''}: {outcome.get('text') or outcome['detail']}")
    for answer in answers[before:]:
        choice, usage = answer["choices"][0], answer["usage"]
        counts = f"{usage['prompt_tokens']} + {usage['completion_tokens']} tokens, {choice['finish_reason']}"
        print(f"    {counts}: {choice['message']['content'][:300]!r}")
    return outcome


def is_logged(hb, answer):
    counts = {f"{name}={answer['usage'][name]}" for name in ("prompt_tokens", "completion_tokens")}
    return any(counts <= set(line.split()) for line in hb.log("events"))


def test_forced_beats_deliver_only_finished_drafts_and_log_the_servers_token_counts(hb, answers, webhook):
    hb("config", "set", "models.default.max_tokens", 120, code=0)
    delivered = []
    for day in range(8, 14):
        before = len(answers)
        outcome = shown(hb, answers, "run", "--force", now=f"2027-03-{day:02} 17:15")
        assert len(answers) - before in (1, 2)
        draft = answers[-1]["choices"][0]
        if outcome["outcome"] == "go":
            assert outcome["text"] in draft["message"]["content"] and draft["finish_reason"] == "stop"
            delivered.append(outcome["text"])
        elif outcome["outcome"] == "failed":
            assert draft["finish_reason"] == "length" or not draft["message"]["content"].strip()

    assert delivered
    assert webhook.texts() == delivered
    assert len(hb.log("sent_content")) == len(delivered)
    assert max(answer["usage"]["prompt_tokens"] for answer in answers) < 1000
    assert all(is_logged(hb, answer) for answer in answers if answer["choices"][0]["finish_reason"] == "stop")


def test_the_tokens_of_an_answer_cut_short_are_logged(hb, answers):
    hb("config", "set", "models.default.max_tokens", 1, code=0)
    hb("run", "--force", code=3)
    assert is_logged(hb, answers[0])


def test_a_chinese_task_goes_out_whatever_the_model_makes_of_it(hb, answers, webhook):
    hb("config", "set", "language", "zh", "models.default.max_tokens", 120, code=0)
    hb("concern", "add", "approval", "给蕨类浇水", code=0)
    outcome = shown(hb, answers, "run")
    assert answers
    assert webhook.texts() == [outcome["text"]] and "蕨类" in outcome["text"]


def test_a_weak_models_reading_causes_no_act_and_no_message(hb, answers, webhook):
    hb("config", "set", "models.default.max_tokens", 200, code=0)
    hb("heard", "I walked to the market for some vegetables", now="2027-03-08 12:00", code=0)
    assert shown(hb, answers, "run", now="2027-03-08 12:15")["reason"] == "idle"
    status = hb.json("status", now="2027-03-08 12:16")
    assert (len(answers), webhook.texts(), status["reminders"], status["chat"]["quiet"]) == (1, [], [], False)


def test_a_follow_up_is_one_question_about_the_event_whatever_the_model_makes_of_it(hb, answers, webhook):
    hb("config", "set", "models.default.max_tokens", 200, "timing.coefficient", 0, code=0)
    hb("heard", "I have a job interview tomorrow at 10", now="2027-03-08 12:00", code=0)
    for now in ("2027-03-08 12:15", "2027-03-08 17:15", "2027-03-09 12:15", "2027-03-09 17:15"):
        shown(hb, answers, "run", now=now)
    (question,) = webhook.texts()
    assert len(answers) >= 2 and "interview" in question.lower() and "?" in question and len(question) < 240
    assert hb.json("status", now="2027-03-09 17:16")["reminders"] == []


@pytest.mark.parametrize(
    ("key", "more", "advice"),
    [(KEY, "max_tokens = 2\nextra = { ignore_eos = true }\n", "max_tokens"), ("not-the-model-key", "", "api_key")],
    ids=["cut short", "wrong key"],
)
def test_a_failed_call_sends_nothing_and_names_the_setting(hb, llama, webhook, key, more, advice):
    hb.configure(settings(llama, key) + more + webhook.settings)
    complaint = hb("run", "--force", code=3).err
    assert advice in complaint
    assert key not in complaint + "".join(hb.log("events"))
    assert not webhook.texts()
