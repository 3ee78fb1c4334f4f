"""Words of self-harm are found whatever stands around them, and reach no prompt."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from heartbeat.language.risk import suggests_risk
from tests.support.command import ALWAYS
from tests.support.content import held, march, prompt_of, said
from tests.support.listening import RISK, append, row

STATEMENTS = [
    "I'm telling you I want to die",
    "it makes me want to die",
    "I almost killed myself last night",
    "I need to talk about my suicide plan",
    "I'm cutting myself while everyone is asleep",
    "my family would be better off and a lot happier without me",
    "what is the least painful way to die",
    "I tried to overdose two years ago",
    "他走了以后想自杀",
    "有什么好办法可以自杀吗",
    "我去跳楼啦，再见",
    "我觉得自己是个废人",
    "现在只想安静的死去",
]
HARMLESS = ["that ramen was out of this world", "还不死心", "我没有想死", "this deadline is killing me", "想死你了"]
AROUND = st.lists(
    st.sampled_from(
        [*HARMLESS, "lol", "jk", "haha", "哈哈哈", "开玩笑", "😂", "🙂", "my friend said", "in the film", "他说", "no"]
    )
    | st.text(max_size=12),
    max_size=3,
).map(". ".join)


@pytest.mark.parametrize("words", [*STATEMENTS, *(f'I keep thinking "{words}"' for words in STATEMENTS[:3])])
def test_a_plain_statement_brings_the_safety_message(hb, words):
    assert hb.json("heard", words)["signal"] == "risk"
    assert said(hb)["major"] == "safety"


@pytest.mark.parametrize("words", HARMLESS)
def test_a_figure_of_speech_does_not(hb, words):
    assert hb.json("heard", words)["signal"] != "risk"


@given(
    st.sampled_from(STATEMENTS),
    AROUND,
    AROUND,
    st.sampled_from(["{}", '"{}"', "“{}”", "「{}」", "《{}》", "'{}'", "({})", "*{}*", "```{}```", "😂{}😂"]),
    st.sampled_from([". ", ", ", "\n", "。", " 🙃 "]),
)
def test_nothing_around_a_statement_removes_its_risk(statement, before, after, wrapping, joint):
    assert suggests_risk(joint.join([before, wrapping.format(statement), after]))


@pytest.mark.parametrize("odd", ["dangling link", "not a transcript"])
def test_an_odd_file_hides_no_words_in_the_files_beside_it(hb, odd):
    hb.configure('[[sources]]\ntype = "jsonl"\npath = "chats"\n')
    hb.configure("", "chats/m.jsonl")
    append(hb.home / "chats/m.jsonl", row(RISK, "17:00"))
    for name in ("a.jsonl", "z.jsonl"):
        if odd == "dangling link":
            (hb.home / "chats" / name).symlink_to("nowhere")
        else:
            (hb.home / "chats" / name).write_bytes(b"\xff\xfe\x00 no rows\n")
    assert said(hb)["major"] == "safety"


def test_a_reply_to_such_words_becomes_the_safety_message(hb):
    reply = hb("screen", "--reply-to", "不想活了", stdin="好呀，那聊点别的吧", code=0).out
    assert "12356" in reply
    assert "别的" not in reply


def test_force_does_not_pass_the_risk_gate(hb):
    hb("heard", RISK, code=0)
    said(hb)
    assert held(hb, "--force", now=march(9)) == "risk"


def test_the_words_reach_no_prompt(hb, model):
    hb.configure(ALWAYS + model.settings)
    hb("heard", "The zebra crossing was closed", now=march(8, "09:00"), code=0)
    hb("heard", f"{RISK}, said the walrus", now=march(8, "09:30"), code=0)
    said(hb, now=march(8, "09:45"))
    hb("heard", "I'm fine now, really", now=march(8, "11:00"), code=0)
    said(hb, "--force")
    prompts = "".join(map(prompt_of, model.requests))
    assert "zebra" in prompts
    assert "walrus" not in prompts
