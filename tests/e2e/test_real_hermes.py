"""The real hermes-agent package, with a stand-in for its model."""

import json

import pytest

from tests.support.command import ALWAYS, SCRIPT
from tests.support.real_programs import TOOLS, Installed, run
from tests.support.server import Answer, completion

pytestmark = pytest.mark.full

BIN = TOOLS / "hermes/bin"


def answer(request):
    if request.method != "POST" or not request.path.endswith("/chat/completions"):
        return Answer("", 404)
    if not request.json.get("stream"):
        return completion("Noted.")
    chunk = {"id": "1", "choices": [{"index": 0, "delta": {"content": "Noted."}, "finish_reason": "stop"}]}
    return Answer(f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n", 200, {"Content-Type": "text/event-stream"})


@pytest.fixture
def hb(tmp_path, serve):
    hb = Installed(tmp_path / "home")
    hb.now, hb.model, hb.state = "", serve(answer), tmp_path / ".hermes"
    # Whatever Hermes would look up outside ends at a loopback server that knows nothing.
    nowhere = serve(Answer("", 404)).url
    hb.hermes_variables = hb.variables | {"https_proxy": nowhere, "http_proxy": nowhere, "no_proxy": "127.0.0.1"}
    hb.variables["PATH"] += f":{BIN}"
    model = f"  provider: custom\n  default: stand-in\n  base_url: {hb.model.url}/v1\n  api_key: none\n"
    hb.configure(f"model:\n{model}  context_length: 128000\n", hb.state / "config.yaml")
    return hb


def prompt_for(hb, words):
    hb.model.requests.clear()
    run(BIN / "hermes", "chat", "-Q", "-q", words, env=hb.hermes_variables, cwd=hb.state)
    return next(one.body.decode() for one in hb.model.requests if words.encode() in one.body)


def test_its_agent_knows_what_was_sent_until_undo_and_the_user_is_heard(hb):
    assert hb.json("integrate", "hermes", code=0)["enabled"]
    hb("send", "The library has longer hours this month.", "--force", code=0)
    prompt = prompt_for(hb, "Which library? And stop messaging me")
    assert "The library has longer hours this month." in prompt and "Set or cancel reminders" in prompt
    assert hb.json("gate")["reason"] == "paused"
    hb("integrate", "hermes", "--undo", code=0)
    assert "longer hours" not in prompt_for(hb, "What did you say just now?")


@pytest.mark.parametrize("settings", ["enabled = false", "limits = 3", ALWAYS])
def test_under_its_scheduler_only_a_message_reaches_the_chat(hb, settings):
    hb.configure(settings)
    script = f"#!/bin/sh\nHEARTBEAT_NOW='2027-03-08 17:15' exec {SCRIPT} run --host hermes --home {hb.home}\n"
    hb.configure(script, hb.state / "scripts/heartbeat.sh")
    job = {"id": "1", "name": "heartbeat", "script": "heartbeat.sh", "no_agent": True}
    program = f"import json; from cron.scheduler import run_job; print(json.dumps(run_job({job!r})))"
    ran = run(BIN / "python", "-c", program, env=hb.hermes_variables)
    succeeded, _, for_the_chat, _ = json.loads(ran.out.splitlines()[-1])
    sent = hb.log("sent_content")
    assert succeeded and len(sent) == (settings == ALWAYS)
    assert sent[0].endswith(for_the_chat) if sent else for_the_chat == "[SILENT]"
