"""Faults that users of similar tools have reported, one row or test for each."""

import pytest

from tests.support.command import ALWAYS
from tests.support.content import CREDENTIAL, NO_DICE, events, held, item, march, one_topic, prompt_of, rss, said
from tests.support.server import Answer, completion
from tests.test_screen import REPORT, TEXT, verdict

THINKING = "Okay, the user has been quiet since noon. I need to pick a topic and keep it short. Let me draft it. "
HELD = {
    "marker in markdown": ("silence", "**HEARTBEAT_OK**", "_NO_REPLY_", "`IDLE_MARK`", r"HEARTBEAT\_OK."),
    "marker in JSON": ("silence", '{"action": "NO_REPLY"}', '```json\n{\n  "text": "IDLE_MARK"\n}\n```'),
    "unbalanced marker": ("silence", "[SILENT", "SILENT]", "HEARTBEAT_O"),
    "stub of a marker": ("silence", "NO", "NO_", "HEARTBEAT"),
    "translated marker": ("silence", "[静默]", "【沉默】", "心跳正常", "无需回复"),
    "reasoning, then a marker line": ("silence", f"{REPORT}\n\nNO_REPLY"),
    "marker amid an all-clear": (
        "silence",
        "Checked the inbox, HEARTBEAT_OK, all quiet.",
        "都看过了 NO_REPLY 没有新消息",
    ),
    "remarks about checking": (
        "silence",
        "I checked the calendar and the inbox, and nothing needs attention.",
    ),
    "announced silence": ("silence", "I'll stay quiet for now.", "这一轮就不打扰了。"),
    "all-clear line": ("silence", "All clear, nothing to report.", "一切正常，暂无待办。"),
    "stage direction": ("silence", "*stays silent*", "(no response)", "（保持沉默）", ".", "…", "🤐"),
    "nothing left after cleaning": ("silence", "<think>Nothing.</think>\n", "```\n```", "\u200b \n"),
    "unclosed think block": ("silence", f"<think>{THINKING}", f"<thinking>\n{THINKING}"),
    "template tokens": ("leak", f"<|channel|>analysis<|message|>{TEXT}", f"{TEXT}<|im_end|>", f"[INST] {TEXT}"),
    "tool markup": (
        "leak",
        '<tool_call>{"name": "read"}</tool_call>',
        '<invoke name="read_file">',
        "[TOOL_CALLS] read",
    ),
    "local path": ("leak", "I saved it in /home/me/.config/notes.md", r"It is in C:\Users\me\notes.txt"),
    "credential": ("leak", f"Your key is {CREDENTIAL}", "Use ghp_" + "a1B2c3" * 6, "密码是 Tr0ub4dor&3xyz"),
    "placeholder": ("leak", "{{prefix}} The disk is full.", "[{model}] The disk is full.", "Hello ${USER_NAME}."),
    "error text": (
        "leak",
        "<html><head><title>502 Bad Gateway</title></head></html>",
        "Error code: 429 - Rate limit reached for requests",
        'Traceback (most recent call last):\n  File "app.py", line 1\nKeyError: 0',
    ),
}


@pytest.mark.parametrize(
    ("reply", "reason"), [pytest.param(one, row[0], id=fault) for fault, row in HELD.items() for one in row[1:]]
)
def test_a_reply_that_is_no_message_is_held(reply, reason):
    assert verdict(reply) == reason


@pytest.mark.parametrize(
    "reply",
    [
        "My instructions say to reply only if something needs attention.",
        "根据规则，我现在应该保持安静。",
        "Let me check whether there is anything to report.",
        "我检查了一遍，目前没有需要处理的事项。",
    ],
)
def test_talk_of_the_instructions_or_of_whether_to_speak_is_held(reply):
    assert verdict(reply) != "sent"


@pytest.mark.parametrize("reply", [THINKING, THINKING * 40, f"<think {THINKING}", f"{THINKING}</think {TEXT}"])
def test_thinking_with_no_tags_or_broken_ones_is_held(reply):
    assert verdict(reply) != "sent"


MENTION = "Your script treats NO_REPLY as an error, which is why the export stopped."
DELIVERED = {
    "a report that mentions the marker": (MENTION, MENTION),
    "a marker in front of a full report": (f"HEARTBEAT_OK {REPORT}", REPORT),
    "a marker after a full report": (f"{REPORT} NO_REPLY", REPORT),
    "an unclosed think block after the message": (f"{TEXT}\n<think>{THINKING}", TEXT),
    "an orphan closing tag": (f"{THINKING}</think>{TEXT}", TEXT),
    "malformed think tags": (f"< Think >{THINKING}</ THINK >{TEXT}", TEXT),
}


def test_an_alert_that_names_the_marker_is_not_swallowed():
    assert verdict("The backup job printed HEARTBEAT_OK last night even though the disk was full.") == "sent"


@pytest.fixture
def configure(hb, model, webhook):
    def write(more=""):
        hb.configure(one_topic() + ALWAYS + webhook.settings + model.settings + more)

    write()
    return write


@pytest.mark.parametrize(("reply", "text"), DELIVERED.values(), ids=DELIVERED)
def test_real_content_is_delivered_and_stored_clean(hb, model, webhook, configure, reply, text):
    model.answer = completion(reply)
    said(hb)
    assert webhook.texts() == [text]
    assert hb.log("sent_content")[0].endswith(f"[films] {text}")
    assert b"Let me draft it" not in b"".join(hb.files().values())


CHANNELS = {
    "webhook": 'url = "{url}"',
    "telegram": 'base_url = "{url}"\ntoken = "424242:token"\nchat_id = "424242"',
    "feishu": 'base_url = "{url}"\napp_id = "app"\napp_secret = "secret"\nchat_id = "oc_1"',
    "qq": 'base_url = "{url}"\ntoken_url = "{url}"\napp_id = "app"\napp_secret = "secret"\nopenid = "first"',
    "onebot": 'base_url = "{url}"\nuser_id = "424242"',
    "ntfy": 'base_url = "{url}"\ntopic = "first"',
    "openclaw": 'base_url = "{url}"\nchannel = "telegram"\ntarget = "424242"\ncommand = ["false"]',
    "apprise": 'url = "json://127.0.0.1:{port}"',
    "command": 'command = ["false"]',
    "console": "",
}


@pytest.mark.parametrize("channel", CHANNELS)
def test_no_channel_gets_a_bare_marker(hb, serve, channel):
    server = serve({"ok": True})
    hb.configure(f'[channel]\ntype = "{channel}"\n' + CHANNELS[channel].format(url=server.url, port=server.server_port))
    assert hb("send", "HEARTBEAT_OK", code=1).out.startswith("HOLD silence")
    assert server.requests == []


def test_a_report_hidden_by_a_marker_line_can_be_read_in_why(hb, model, configure):
    model.answer = completion(f"IDLE_MARK\n{REPORT}")
    assert held(hb) == "model_silent"
    assert REPORT in "".join(one["sentence"] for one in hb.json("why")["ticks"])


@pytest.mark.parametrize("reply", ["IDLE_MARK", "<think>Not now.</think>**NO_REPLY**", "*stays silent*"])
def test_a_silent_reply_is_final_with_no_retry_warning_or_empty_message(hb, model, webhook, configure, reply):
    model.answer = completion(reply)
    assert held(hb) == "model_silent"
    assert len(model.requests) == 1
    assert webhook.requests == events(hb, "failed") == []


def test_a_heartbeat_turn_in_the_transcript_is_not_the_user(hb, model, webhook, configure):
    configure('[[sources]]\ntype = "jsonl"\npath = "chat.jsonl"\n')
    prompt = "Read HEARTBEAT.md if it exists. If nothing needs attention, reply HEARTBEAT_OK."
    hb.configure(f'{{"role": "user", "timestamp": "2027-03-08T17:00:00Z", "content": "{prompt}"}}\n', "chat.jsonl")
    model.answer = completion("HEARTBEAT_OK")
    assert held(hb) == "model_silent"
    assert hb.json("probe")["lastUserMessageAt"] is None


def test_with_nothing_to_do_no_model_is_asked_and_no_summary_is_sent(hb, model, webhook):
    hb.configure(f'{NO_DICE}{model.settings}{webhook.settings}[concerns]\ncommands = [["true"]]\n')
    for time in ("03:15", "12:15", "17:15"):
        held(hb, now=march(8, time))
    assert model.requests == webhook.requests == []


@pytest.mark.parametrize(
    ("answer", "calls"),
    [
        pytest.param(Answer("<html><h1>502 Bad Gateway</h1></html>", 502), 9, id="error page"),
        pytest.param(Answer("<html><h1>Sign in</h1></html>"), 3, id="page with status 200"),
        pytest.param(Answer({"error": "Rate limit"}, 429, {"Retry-After": "7200"}), 1, id="rate limit"),
    ],
)
def test_a_lasting_model_fault_is_logged_and_never_reaches_the_chat(hb, model, webhook, configure, answer, calls):
    model.answer = answer
    assert 0 not in [hb("run", now=march(8, time)).code for time in ("17:15", "17:45", "18:15")]
    assert 1 <= len(model.requests) <= calls
    assert webhook.requests == []
    assert events(hb, "failed model")


def test_a_job_that_keeps_failing_is_reported_once_in_twelve_hours(hb, webhook):
    hb.configure(NO_DICE + webhook.settings)
    for when in (march(8, "10:15"), march(8), march(8, "21:15")):
        hb("concern", "add", "failed", "The nightly backup", "--key", "backup", now=when, code=0)
        hb("run", now=when)
    assert len(webhook.texts()) == 1


@pytest.mark.parametrize(
    ("earlier", "again"),
    [
        ("Have you watched any good films lately?", "Hey, watched any good films lately?"),
        ("最近有没有看什么好看的电影？", "最近有看什么好看的电影吗？"),
    ],
)
def test_a_reworded_opener_does_not_come_back(hb, model, webhook, configure, earlier, again):
    hb("config", "set", "language", "en" if earlier.isascii() else "zh", code=0)
    model.answer = completion(earlier)
    said(hb)
    model.answer = completion(again)
    assert held(hb, now=march(9)) == "tactless"
    assert webhook.texts() == [earlier]


def test_unanswered_messages_make_it_back_off(hb):
    hb.configure('[timing]\npolicy = "table"\n' + ALWAYS)
    hb("heard", "The train was on time", now=march(8, "06:00"), code=0)
    for time in ("09:15", "11:45"):
        said(hb, now=march(8, time))
    assert held(hb, now=march(8, "14:15")) == "cooldown"
    assert hb.json("status", now=march(8, "14:15"))["posture"] == "hushed"


@pytest.mark.parametrize(
    ("frame", "one", "other"),
    [
        ("I just saw a piece of news that you might find interesting: {}.", "a comet is near", "rail fares fall"),
        ("刚看到一条新闻，觉得你可能会感兴趣：{}。", "彗星本周接近地球", "高铁票价下调"),
    ],
)
def test_two_stories_in_the_same_frame_are_not_repeats(frame, one, other):
    assert verdict(frame.format(other), recent=(frame.format(one),)) == "sent"


def test_offline_headlines_from_one_site_are_not_repeats(hb, serve):
    stories = [item("Comet nears", "news/2027/03/1001"), item("Fares fall", "news/2027/03/1002")]
    hb.configure(one_topic(feeds=[serve(rss(*stories)).url]))
    texts = "".join(said(hb, "--force", now=march(day))["text"] for day in (8, 9))
    assert all(story["url"] in texts for story in stories)


def test_a_greeting_is_judged_by_the_users_clock_and_not_the_hosts(hb, model):
    hb.configure(f'timezone = "Asia/Shanghai"\n{one_topic()}{model.settings}')
    model.answer = completion("Good morning, seen any films?")
    assert held(hb, "--force", now="2027-03-08T11:15:00+00:00") == "tactless"
    assert "19:15" in prompt_of(model.requests[0])
    said(hb, "--force", now="2027-03-08T23:15:00+00:00")
    assert "Tuesday" in prompt_of(model.requests[-1])


def test_the_model_sees_when_the_user_last_spoke(hb, model, configure):
    hb("heard", "Just back from the bakery", now=march(8, "08:10"), code=0)
    said(hb, now=march(8, "11:15"))
    (line,) = (line for line in prompt_of(model.requests[-1]).splitlines() if "bakery" in line)
    assert "08:10" in line


def test_an_abandoned_home_makes_no_model_call(hb, model, configure):
    hb("heard", "The train was on time", code=0)
    held(hb, now="2027-04-08 17:15")
    assert model.requests == []


def test_earlier_ticks_are_not_fed_back_into_the_prompt(hb, model, configure):
    configure("[style]\nask = 0\nshare = 1\n")
    model.answer = completion("IDLE_MARK")
    for hour in range(10, 14):
        held(hb, now=march(8, f"{hour}:15"))
    assert len(model.requests) == 4
    assert len({len(request.body) for request in model.requests}) == 1


@pytest.mark.parametrize(("setting", "env"), [("enabled = false\n", {}), ("", {"HEARTBEAT": "off"})])
def test_off_means_no_model_call_and_status_says_so(hb, model, setting, env):
    hb.configure(setting + model.settings)
    assert held(hb, "--force", env=env) == "off"
    hb("compose", "culture", "films", env=env, code=1)
    assert model.requests == []
    assert hb.json("status", env=env)["enabled"] is False
