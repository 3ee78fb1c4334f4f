"""Nothing of the user's goes astray, and nothing of theirs is damaged."""

import json
import os

import pytest

from tests.support.command import ALWAYS
from tests.support.content import NO_DICE, held, march, one_topic, prompt_of, said
from tests.support.platforms import OneBot

ESCAPE = "red \x1b[31m alert"


def test_a_further_person_inherits_none_of_the_owners_interests(hb):
    hb("init", "--interests", "IVF treatment", code=0)
    hb("people", "add", "guest", code=0)
    assert "IVF" in hb("config", "show", code=0).out
    assert "IVF" not in hb("config", "show", "--person", "guest", code=0).out
    drawn = [said(hb, "--force", "--dry-run", "--person", "guest", "--seed", seed)["text"] for seed in range(12)]
    assert "IVF" not in "".join(drawn)


@pytest.mark.parametrize("whose", [{"Person": "guest"}, {"person": 0}, {"PERSON": "nobody"}, {"person": False}])
def test_a_row_for_someone_else_never_goes_to_the_owner(hb, whose):
    hb.configure(NO_DICE + '[concerns]\ncommands = [["cat", "rows"]]\n')
    hb("people", "add", "guest", code=0)
    hb.configure(json.dumps({"kind": "alert", "title": "The test result"} | whose), "rows")
    assert "The test result" not in hb("run").out
    assert hb.json("concern", "list")["concerns"] == []


@pytest.mark.parametrize("is_group", [False, True])
def test_a_groups_prompt_holds_no_memories_and_no_turns(hb, serve, model, is_group):
    keys = {"user_id": None, "group_id": "777"} if is_group else {}
    OneBot(hb, serve).configure(one_topic() + model.settings, **keys)
    hb("memory", "add", "I talk about films with my neighbour", code=0)
    hb("heard", "My landlord is late again", now=march(8, "12:00"), code=0)
    said(hb, "--force")
    prompt = prompt_of(model.requests[-1])
    assert ("neighbour" in prompt, "landlord" in prompt) == (not is_group, not is_group)


def test_a_block_whose_end_marker_was_removed_takes_none_of_the_users_text(hb):
    hb.configure('[host]\ncontext_file = "MEMORY.md"\n[limits]\ncooldown = "0m"\n')
    hb("send", "Rain at five.", code=0)
    page = hb.home / "MEMORY.md"
    *block, _end = page.read_text().strip().splitlines()
    page.write_text("\n".join([*block, "", "My own notes.", "- and a list item", ""]))
    for text in ("The market opens on Friday.", "A comet passes tonight."):
        hb("send", text, code=0)
        assert "My own notes.\n- and a list item" in page.read_text()
    assert page.read_text().count("comet") == 1


def test_a_commands_arguments_are_never_logged_or_shown(hb):
    hb.configure(NO_DICE + '[concerns]\ncommands = [["false", "-H", "X-Api-Key: opensesame"]]\n')
    shown = [text for command in ("run", "status", "doctor", "why") for text in hb(command)[1:]]
    shown += [hb("config", "show").out, hb("config", "show", "--json").out, *hb.log("events")]
    assert any("false" in line for line in hb.log("events"))
    assert "opensesame" not in "".join(shown)


@pytest.mark.parametrize("colon", [":", "：", "是", ": "])
def test_a_phone_number_is_not_remembered(hb, colon):
    hb("heard", f"记住我的电话{colon}13812345678", code=0)
    assert "13812345678" not in hb("memory", "list").out


@pytest.mark.parametrize("fact", ["I keep 2 cats at my place", "I run 5 km on the road", "I have 3 kids on the way"])
def test_a_count_is_no_address(hb, fact):
    hb("memory", "add", fact, code=0)
    assert fact in hb("memory", "list").out


def test_forgetting_takes_its_reminders_and_leaves_other_messages(hb):
    hb.configure(NO_DICE + '[limits]\ncooldown = "0m"\n')
    hb("send", "The dogwood by the station is in flower.", code=0)
    hb("memory", "add", "My dog is called Biscuit", code=0)
    hb("concern", "add", "due", "Walk the dog", "--due", "18:00", code=0)
    hb("memory", "forget", "dog", code=0)
    assert "dogwood" in hb("context").out
    held(hb, now=march(8, "18:15"))


@pytest.mark.parametrize("looking", ["status", "why", "context", "interests"])
def test_looking_at_a_later_time_changes_nothing(hb, looking):
    hb.configure(ALWAYS)
    hb("roll", "--force", code=0)
    before = hb.files()
    hb(looking, now=march(20))
    assert hb.files() == before
    hb("topic", code=0)


def test_a_page_in_another_encoding_is_refused_and_left_alone(hb):
    hb("memory", "add", "I keep bees", code=0)
    (page,) = hb.home.glob("memory/*.md")
    page.write_bytes(content := page.read_text().encode("utf-16"))
    refused = hb("memory", "add", "I keep hens")
    assert refused.code >= 2
    assert "UTF-8" in refused.err
    assert page.read_bytes() == content


@pytest.mark.parametrize(
    "arguments",
    [
        ("memory", "add", ESCAPE),
        ("record", ESCAPE, "films", "Seen any?"),
        ("record", os.fsdecode(b"caf\xe9"), "films", "Seen any?"),
    ],
)
def test_control_characters_and_stray_bytes_are_refused_and_not_echoed(hb, arguments):
    refused = hb(*arguments, code=2)
    assert "\x1b" not in refused.out + refused.err
    assert "control character" in refused.err or "UTF-8" in refused.err


@pytest.mark.parametrize("command", ["feedback", "import"])
def test_an_error_spells_out_the_escapes_that_it_quotes(hb, command):
    modes = hb.configure(json.dumps([{"mode_name": ESCAPE, "time_buckets": {"noon?": 1}}]), "modes.json")
    refused = hb(*(["feedback", "up", ESCAPE] if command == "feedback" else ["import", modes]), code=2)
    assert "\x1b" not in refused.out + refused.err


def test_a_private_memory_stays_private_when_it_is_added_again(hb):
    hb("memory", "add", "I keep hens", "--private", code=0)
    hb("memory", "add", "I keep hens", code=0)
    assert [one["private"] for one in hb.json("memory", "list")["memories"]] == [True]
