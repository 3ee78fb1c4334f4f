"""Living beside a host assistant: `context`, `integrate openclaw` and `run --host`."""

import json
import re
import shlex
import tomllib

import pytest

from tests.support.command import ALWAYS, SCRIPT
from tests.support.platforms import STRANGER, USER

NOTES = "# Notes\r\n\r\nLikes tea. 喜欢喝茶"
LATER = "2027-03-08 20:15"


@pytest.fixture
def state(hb, webhook):
    """An OpenClaw state folder, in its default place, with one empty chat."""
    hb.configure(f"# My own comment\n{webhook.settings}")
    folder = hb.home.parent / ".openclaw"
    hb.configure('{"agent:main:main": {"sessionId": "chat"}}', folder / "agents/main/sessions/sessions.json")
    hb.configure(NOTES, folder / "workspace/MEMORY.md")
    return folder


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def settings(hb):
    return tomllib.loads((hb.home / "heartbeat.toml").read_text())


def write_chat(state, *turns):
    rows = [
        {"type": "message", "timestamp": at, "message": {"role": "user", "content": text, "sender_id": sender}}
        for at, sender, text in turns
    ]
    (state / "agents/main/sessions/chat.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))


def test_context_shows_what_was_said_lately_in_order_with_its_time(hb):
    hb("send", "Long ago.", now="2027-02-01 12:00", code=0)
    hb("send", "Did the parcel turn up?", code=0)
    hb("record", "culture", "films", "看了那部电影吗？", now=LATER, code=0)
    printed = hb("context", now=LATER, code=0).out
    assert re.search(r"17:15.*Did the parcel turn up\?.*\n.*20:15.*看了那部电影吗？", printed)
    assert "Long ago" not in printed


def test_context_with_nothing_sent_is_no_error_and_creates_no_home(hb):
    found = hb("context", "--json", code=0).json
    assert (found["messages"], found["question"], hb.home.exists()) == ([], None, False)


def test_context_names_the_open_question_until_it_is_answered(hb):
    hb.configure(ALWAYS)
    hb("heard", "Back from the shops.", now="2027-03-08 09:00", code=0)
    asked = hb.json("run")
    assert asked["major"] == "question"
    question = hb.json("context")["question"]
    assert question in asked["text"] and question in hb("context").out
    hb("heard", "Mostly basil.", now="2027-03-08 17:20", code=0)
    assert hb.json("context", now="2027-03-08 17:25")["question"] is None


def test_context_is_about_one_recipient(hb):
    hb.configure("", "people/guest/heartbeat.toml")
    hb("send", "Dentist at six.", "--person", "guest", code=0)
    assert "Dentist" in hb("context", "--person", "guest").out
    assert "Dentist" not in hb("context").out


@pytest.mark.parametrize("last", [["record"], []])
def test_after_integrating_the_workspace_file_holds_each_delivered_message(hb, state, webhook, last):
    hb("integrate", "openclaw", code=0)
    hb("roll", "--force", code=0)
    assert hb.chain(["topic", "compose", "send", *last]).code == 0
    webhook.answer = {"ok": False}
    hb("send", "This one is refused.", now=LATER, code=3)
    memory = (state / "workspace/MEMORY.md").read_bytes().decode()
    assert memory.endswith(NOTES) and memory.count(webhook.texts()[0]) == 1 and "refused" not in memory


def test_the_user_is_heard_through_the_host_but_others_and_its_polls_are_not(hb, state):
    hb("integrate", "openclaw", "--sender", USER, code=0)
    write_chat(
        state,
        ("2027-03-08T17:00:00Z", USER, "Back from the shops."),
        ("2027-03-08T17:05:00Z", STRANGER, "Hello"),
        ("2027-03-08T17:10:00Z", USER, "[OpenClaw heartbeat poll]"),
    )
    assert hb.json("probe")["lastUserMessageAgeMinutes"] == 15


def test_the_skill_has_valid_front_matter_and_its_commands_work(hb, state):
    hb("integrate", "openclaw", code=0)
    hb("send", "Rain at five.", code=0)
    skill = (state / "workspace/skills/heartbeat/SKILL.md").read_text()
    assert re.match(r"---\nname: heartbeat\ndescription: [^\n:]{1,159}\n", skill)
    commands = [shlex.split(command) for command in re.findall(rf"`{re.escape(SCRIPT)} ([^`]+)`", skill)]
    assert len(commands) > 3
    hb("concern", "add", "alert", "Rain", "--key", "KEY", code=0)
    examples = {"WORDS": "FACT", "THEIR WORDS": "remind me tomorrow at 9 to call"}
    for command in commands:
        hb(*[examples.get(word.partition(",")[0], word) for word in command], env={"HEARTBEAT_HOME": ""}, code=0)
    assert hb.json("concern", "list")["concerns"]


def test_a_dry_run_names_the_files_and_changes_none(hb, state):
    before = contents(hb.home.parent)
    printed = hb("integrate", "openclaw", "--dry-run", code=0).out
    assert "SKILL.md" in printed and "MEMORY.md" in printed
    assert contents(hb.home.parent) == before


def test_integrating_twice_is_the_same_as_once_and_undo_restores_everything(hb, state):
    before = contents(state), settings(hb)
    hb("integrate", "openclaw", code=0)
    hb("send", r"The marker is <!-- heartbeat:end --> and \1.", code=0)
    once = contents(state), settings(hb)
    for options in ([], ["--undo", "--dry-run"]):
        hb("integrate", "openclaw", *options, code=0)
        assert (contents(state), settings(hb)) == once
    for _ in range(2):
        hb("integrate", "openclaw", "--undo", code=0)
        assert (contents(state), settings(hb)) == before
    assert "# My own comment" in (hb.home / "heartbeat.toml").read_text()


@pytest.mark.parametrize("source", ['type = "openclaw"', 'type = "jsonl"\npath = "chat.jsonl"'])
def test_undo_keeps_the_users_own_sources(hb, state, source):
    hb.configure(f"[[sources]]\n{source}\n")
    before = settings(hb)
    hb("integrate", "openclaw", code=0)
    assert [one["type"] for one in settings(hb)["sources"]].count("openclaw") == 1
    hb("integrate", "openclaw", "--undo", code=0)
    assert settings(hb) == before


@pytest.mark.parametrize("edited", ["Likes tea.\n{}", "{}Likes tea.\n"])
def test_undo_keeps_what_the_agent_wrote_meanwhile(hb, state, edited):
    memory = hb.configure("Keeps bees.\n", state / "workspace/MEMORY.md")
    hb("integrate", "openclaw", code=0)
    memory.write_text(edited.format(memory.read_text()))
    hb("integrate", "openclaw", "--undo", code=0)
    assert sorted(filter(None, memory.read_text().splitlines())) == ["Keeps bees.", "Likes tea."]


def test_integrating_again_with_a_sender_sets_it(hb, state):
    hb("integrate", "openclaw", code=0)
    hb("integrate", "openclaw", "--sender", USER, code=0)
    assert [one.get("sender") for one in settings(hb)["sources"]] == [USER]


def test_the_workspace_that_openclaw_is_configured_with_is_used(hb, state):
    (state / "openclaw.json").write_text("{agents: {defaults: {\n// Mine\nworkspace: '~/desk'}}}")
    hb("integrate", "openclaw", code=0)
    assert set(contents(hb.home.parent / "desk")) == {"MEMORY.md", "skills/heartbeat/SKILL.md"}


def test_a_missing_state_folder_is_a_usage_error(hb):
    assert "--path" in hb("integrate", "openclaw", code=2).err


def test_another_skill_of_the_same_name_is_not_overwritten(hb, state):
    hb.configure("Mine.", state / "workspace/skills/heartbeat/SKILL.md")
    before = contents(state), settings(hb)
    hb("integrate", "openclaw", code=2)
    assert (contents(state), settings(hb)) == before


def test_a_workspace_file_that_cannot_be_written_does_not_fail_a_delivery(hb, webhook):
    hb.configure(f'[host]\ncontext_file = "heartbeat.toml/MEMORY.md"\n{webhook.settings}')
    hb("send", "Rain at five.", code=0)
    assert any("failed host" in line for line in hb.log("events"))


@pytest.mark.parametrize(("host", "silence"), [("openclaw", ""), ("hermes", '{"wakeAgent": false}\n')])
class TestUnderAHostsScheduler:
    """The host passes whatever is printed, on either stream, to the user."""

    def test_a_silent_tick_exits_0_and_still_logs_its_reason(self, hb, host, silence):
        assert hb("run", "--host", host, now="2027-03-08 03:15") == (0, silence, "")
        assert any("hold quiet" in line for line in hb.log("events"))

    def test_with_the_console_the_message_alone_is_printed(self, hb, host, silence):
        hb.configure(ALWAYS)
        ran = hb("run", "--host", host, code=0)
        assert hb.log("sent_content")[0].endswith(f"] {ran.out.strip()}") and not ran.err

    def test_a_message_that_a_channel_delivered_is_not_handed_to_the_host_too(self, hb, webhook, host, silence):
        hb.configure(ALWAYS + webhook.settings)
        assert hb("run", "--host", host) == (0, silence, "")
        assert len(webhook.texts()) == 1

    def test_a_failure_is_left_to_the_log_and_the_doctor(self, hb, webhook, host, silence):
        hb.configure(ALWAYS + webhook.settings)
        webhook.answer = {"ok": False}
        assert hb("run", "--host", host) == (0, silence, "")
        assert any("failed refused" in line for line in hb.log("events"))
        assert "a tick failed 0 min ago: webhook did not take the message" in hb("doctor").out

    def test_broken_settings_are_no_chat_message_either(self, hb, host, silence):
        hb.configure("limits = 3")
        assert hb("run", "--host", host) == (0, silence, "")
        assert "limits" in hb("doctor", code=2).err


def test_the_block_is_left_out_where_other_peoples_separate_chats_would_load_it(hb, state):
    (state / "openclaw.json").write_text('{ session: { dmScope: "per-channel-peer" } }')
    assert "left out" in hb("integrate", "openclaw", "--sender", USER, code=0).out
    hb("send", "Rain at five.", code=0)
    assert (state / "workspace/MEMORY.md").read_bytes() == NOTES.encode()
    hb("integrate", "openclaw", "--undo", code=0)
    assert not list(state.glob("workspace/skills/*"))


FAMILY = "entries: {main: {}, family: {workspace: '~/family'}}"


@pytest.mark.parametrize(
    ("agents", "options", "env", "agent", "workspace"),
    [
        (FAMILY, ["--agent", "main"], {}, "main", ".openclaw/workspace-main"),
        (FAMILY, ["--agent", "Family"], {}, "family", "family"),
        (f"defaults: {{workspace: '~/ws'}}, {FAMILY}", ["--agent", "main"], {}, "main", "ws/main"),
        ("entries: {ada: {}}", [], {}, "ada", ".openclaw/workspace"),
        ("list: [{id: 'a'}, {id: 'b', default: true}]", [], {}, "b", ".openclaw/workspace"),
        ("", [], {"OPENCLAW_WORKSPACE_DIR": "~/desk"}, "main", "desk"),
        ("$include: './more.json5'", [], {}, "main", "included"),
    ],
)
def test_the_agent_and_its_workspace_are_found_as_openclaw_finds_them(
    hb, state, agents, options, env, agent, workspace
):
    (state / "openclaw.json").write_text(f"{{agents: {{{agents}}}}}")
    (state / "more.json5").write_text("{defaults: {workspace: '~/included'}}")
    done = hb.json("integrate", "openclaw", *options, env=env, code=0)
    assert (done["agent"], done["context_file"]) == (agent, str(hb.home.parent / workspace / "MEMORY.md"))
    assert settings(hb)["sources"][0].get("agent", "main") == agent
    assert hb.json("integrate", "openclaw", env=env, code=0) == done


@pytest.mark.parametrize(
    ("agents", "options", "named"),
    [
        (FAMILY, [], "--agent"),
        (FAMILY, ["--agent", "work"], "main, family"),
        ("defaults: {workspace: '${DESK}'}", [], "--workspace"),
        ("$include: './openclaw.json'", [], "too deeply"),
    ],
)
def test_when_it_is_unsure_it_writes_nowhere(hb, state, agents, options, named):
    (state / "openclaw.json").write_text(f"{{agents: {{{agents}}}}}")
    before = contents(state)
    assert named in hb("integrate", "openclaw", *options, code=2).err
    assert contents(state) == before and not (hb.home.parent / "family").exists()


def test_a_profile_has_a_state_folder_of_its_own(hb, state):
    (hb.home.parent / ".openclaw-work").mkdir()
    done = hb.json("integrate", "openclaw", env={"OPENCLAW_PROFILE": "work"}, code=0)
    assert done["context_file"] == str(hb.home.parent / ".openclaw-work/workspace/MEMORY.md")


def test_the_block_moves_to_the_top_where_no_cut_reaches_it(hb, state):
    old_block = "\n\n<!-- heartbeat:start -->\nOld.\n<!-- heartbeat:end -->\n"
    memory = hb.configure(f"Likes tea.{old_block}Keeps bees.\n", state / "workspace/MEMORY.md")
    hb("integrate", "openclaw", code=0)
    assert re.fullmatch(r"(?s)<!-- heartbeat:start -->.*end -->\n\nLikes tea.\nKeeps bees.\n", memory.read_text())
    assert "Old." not in memory.read_text()


def test_init_offers_the_workspaces_soul_as_the_persona(hb, state):
    soul = hb.configure("You are a dry-witted owl.", state / "workspace/SOUL.md")
    assert str(soul) in hb("init", "--home", hb.home.parent / "one", code=0).out
    hb("init", "--persona", soul, code=0)
    assert (hb.home / "persona.md").read_text() == soul.read_text()


def test_integrating_again_never_moves_the_block_unasked(hb, state, tmp_path):
    hb("integrate", "openclaw", "--workspace", tmp_path / "desk", code=0)
    assert "--workspace" in hb("integrate", "openclaw", "--sender", USER, code=2).err
    hb("integrate", "openclaw", "--workspace", state / "workspace", code=0)
    assert contents(tmp_path / "desk") == {}
