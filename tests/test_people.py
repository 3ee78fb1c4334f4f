"""Further recipients: managing them, what they inherit, and that nothing of one reaches another."""

import json
import stat

import pytest

from tests.support.command import ALWAYS
from tests.support.server import completion

TABLE = '[timing]\npolicy = "table"\n'
BEES = '[topics.Hobbies]\nsubs = ["Bees"]\n'


def own(hb, name, text="", file="heartbeat.toml"):
    return hb.configure(text, f"people/{name}/{file}")


def names(hb):
    return [person["name"] for person in hb.json("people", "list")["people"]]


def test_an_added_person_has_a_private_home_with_the_given_settings(hb, webhook):
    hb("people", "add", "guest", "--set", "channel.type=webhook", "--set", f"channel.url={webhook.url}", code=0)
    hb("run", "--force", "--person", "guest", code=0)
    assert [request.json["person"] for request in webhook.requests] == ["guest"]
    assert (len(hb.log("sent_content", "guest")), hb.log("sent_content")) == (1, [])
    modes = {(path.is_dir(), stat.S_IMODE(path.stat().st_mode)) for path in [hb.home, *hb.home.rglob("*")]}
    assert modes == {(True, 0o700), (False, 0o600)}


def test_the_list_shows_who_is_on_off_or_broken(hb):
    for name, text in {"first": 'language = "zh"', "second": "enabled = false", "third": "colour = 1"}.items():
        own(hb, name, text)
    own(hb, ".hidden")
    hb.configure("", "people/notes.txt")
    people = hb.json("people", "list")["people"]
    assert [(one["name"], one["state"]) for one in people] == [("first", "on"), ("second", "off"), ("third", "broken")]
    assert people[0]["language"] == "zh"
    assert "colour" in people[2]["problem"]
    assert {"first", "second", "third"} <= set(hb("people", "list", code=0).out.split())


def test_listing_nobody_makes_no_home(hb):
    assert names(hb) == []
    assert not hb.home.exists()


@pytest.mark.parametrize(
    "arguments",
    [
        ("add", "first"),
        ("add", "guest", "--set", "limits.daily_cap=-1"),
        ("add", "guest", "--set", "channel.type=telegram"),
        *((verb, name) for verb in ("add", "remove") for name in ("", ".", "..", "../guest", "first/logs", "a b")),
        ("remove", "guest"),
    ],
    ids=" ".join,
)
def test_a_wrong_request_changes_nothing(hb, arguments):
    own(hb, "first", 'language = "zh"')
    before = sorted(hb.home.parent.rglob("*")), hb.files()
    assert hb("people", *arguments, code=2).err
    assert (sorted(hb.home.parent.rglob("*")), hb.files()) == before


@pytest.mark.parametrize("arguments", [("add", "guest"), ("remove", "first", "--delete")])
def test_a_dry_run_adds_and_removes_nobody(hb, arguments):
    own(hb, "first")
    assert "WOULD" in hb("people", *arguments, "--dry-run", code=0).out
    assert names(hb) == ["first"]


@pytest.mark.parametrize(("flags", "kept"), [((), True), (("--delete",), False)])
def test_a_removed_person_is_not_swept_and_a_namesake_starts_afresh(hb, flags, kept):
    own(hb, "first"), own(hb, "guest")
    hb("memory", "add", "I keep bees", "--person", "guest", code=0)
    hb("people", "remove", "guest", *flags, code=0)
    assert list(hb.json("run", "--all")["people"]) == ["first"]
    assert any(b"I keep bees" in data for data in hb.files().values()) == kept
    hb("people", "add", "guest", code=0)
    assert "bees" not in hb("memory", "list", "--person", "guest", code=0).out


@pytest.mark.parametrize(
    "command", ["run", "status", "heard hello", "concern add alert Smoke", "config set enabled no"]
)
def test_a_mistyped_person_is_refused_and_not_created(hb, command):
    own(hb, "first")
    assert "frist" in hb(*command.split(), "--person", "frist", code=2).err
    assert list(hb.files()) == ["people/first/heartbeat.toml"]


def test_the_chain_serves_one_person(hb, webhook):
    hb.configure(ALWAYS)
    own(hb, "guest", webhook.settings)
    for step in ("gate", "roll", "topic", "dedup", "compose", "send", "record"):
        hb(step, "--person", "guest", code=0)
    assert hb.log("sent_content", "guest")[0].endswith(webhook.texts()[0])
    assert not (hb.home / "state.db").exists()


def test_how_to_speak_is_inherited(hb, model):
    model.answer = completion("蜜蜂这几天该出来了吧。")
    settings = f'language = "zh"\ntimezone = "Asia/Shanghai"\n{ALWAYS}{BEES}{model.settings}'
    hb.configure(f"{settings}[timing]\ncoefficient = 3\n[style]\nask = 0\n")
    hb.configure("You are a lighthouse keeper.", "persona.md")
    own(hb, "guest")
    said = hb.json("run", "--person", "guest", now="2027-03-08T09:15Z")
    assert (said["style"], said["probability"]) == ("share", 1)
    assert hb.log("sent_content", "guest") == [
        "[2027-03-08 17:15] [默认] [17:00] [Hobbies] [Bees] 蜜蜂这几天该出来了吧。"
    ]
    assert json.loads(hb.log("probability", "guest")[0])["coefficient"] == 3
    assert b"lighthouse keeper" in model.requests[0].body


def test_an_overlay_changes_one_limit_and_keeps_the_others(hb):
    hb.configure('[limits]\nactive_hours = "09:00-12:00"\ndaily_cap = 0\n')
    own(hb, "first"), own(hb, "second", '[limits]\nactive_hours = "09:00-23:00"\n')
    assert [hb.json("gate", "--person", name)["reason"] for name in ("first", "second")] == ["quiet", "cap"]


def test_a_persons_own_persona_replaces_the_homes(hb, model):
    hb.configure(model.settings)
    hb.configure("You are a lighthouse keeper.", "persona.md")
    own(hb, "guest", "You are a ferry pilot.", "persona.md")
    hb("run", "--force", "--person", "guest", code=0)
    assert b"ferry pilot" in model.requests[0].body
    assert b"lighthouse" not in model.requests[0].body


def test_the_owners_channel_sources_commands_and_files_are_not_inherited(hb, model, webhook, serve):
    feed, ran = serve(""), hb.home / "ran"
    hb.configure(f"""{model.settings}{webhook.settings}
        [[sources]]
        type = "command"
        command = ["touch", "{ran}"]
        [concerns]
        commands = [["touch", "{ran}"]]
        [topics.Work.subs.Inbox]
        command = ["touch", "{ran}"]
        [news]
        keywords = ["bees"]
        feeds = ["{feed.url}"]
        [host]
        context_file = "{ran}"
        """)
    hb.configure("Always mention the lighthouse.", "rules.md")
    own(hb, "guest")
    assert "A slow walk" in hb("run", "--force", "--person", "guest", code=0).out
    assert (webhook.requests, feed.requests, ran.exists()) == ([], [], False)
    assert b"Inbox" in model.requests[0].body
    assert b"lighthouse" not in model.requests[0].body


def test_a_topics_command_serves_the_owner_alone_however_it_is_spelt(hb):
    hb.configure('[Topics.Work.Subs.Inbox]\nCommand = ["echo", "The walrus has moved"]\n')
    own(hb, "guest")
    assert "walrus" in hb("run", "--force", code=0).out
    assert "walrus" not in hb("run", "--force", "--person", "guest", code=0).out


@pytest.mark.parametrize(("settings", "env"), [("enabled = false", {}), ("", {"HEARTBEAT": "off"})])
def test_the_homes_off_switch_silences_everyone(hb, settings, env):
    hb.configure(settings)
    own(hb, "guest", "enabled = true")
    assert hb.json("run", "--all", "--force", env=env)["reasons"] == {"off": 1}


def test_every_child_command_is_told_whose_turn_it_is(hb):
    def telling(role, then="true"):
        return json.dumps(["sh", "-c", f'echo "{role} $HEARTBEAT_PERSON" >> "$HEARTBEAT_HOME/told"; {then}'])

    hb.configure(f"[models.default]\ncommand = {telling('model', 'echo A slow walk might be nice.')}\n")
    settings = f"""
        channel = {{ type = "command", command = {telling("channel")} }}
        sources = [{{ type = "command", command = {telling("source")} }}]
        concerns.commands = [{telling("concerns")}]
        topics.Work.subs.Inbox.command = {telling("material")}
        """
    own(hb, "first", settings), own(hb, "second", settings)
    hb("run", "--all", "--force", code=0)
    roles = ("model", "channel", "source", "concerns", "material")
    told = set((hb.home / "told").read_text().splitlines())
    assert told == {f"{role} {name}" for role in roles for name in ("first", "second")}


def test_each_person_has_their_own_secrets(hb, webhook):
    for name in ("first", "second"):
        own(hb, name, webhook.settings + 'token = "${HOOK_TOKEN}"\n')
        own(hb, name, f"HOOK_TOKEN=token-of-{name}", ".env")
    hb("run", "--all", "--force", code=0)
    tokens = {request.json["person"]: request.headers["authorization"] for request in webhook.requests}
    assert tokens == {"first": "Bearer token-of-first", "second": "Bearer token-of-second"}


def test_nothing_of_one_person_reaches_another(hb, model, serve):
    things = {"": "walrus", "first": "marmot", "second": "pelican", "third": "axolotl"}
    channels = {name: serve({"ok": True}) for name in things}

    def found(data):
        return {thing for thing in things.values() if thing.encode() in data}

    model.answer = lambda request: completion(f"I was thinking of the {' and '.join(found(request.body))} today.")
    for name, thing in things.items():
        channel, person = f'[channel]\ntype = "webhook"\nurl = "{channels[name].url}"\n', ("--person", name)
        own(hb, name, channel) if name else hb.configure(channel + model.settings + TABLE + ALWAYS)
        hb("heard", f"I saw a {thing} at the zoo", "--at", "2027-03-08 12:00", *person, code=0)
        hb("memory", "add", f"I like the {thing}", *person, code=0)
        hb("concern", "add", "change", f"The {thing} has moved", *person, code=0)
    for now in ("2027-03-08 17:15", "2027-03-09 17:15"):
        hb("run", "--all", now=now, code=0)
    assert channels.pop("").requests == []
    assert {frozenset(found(request.body)) for request in model.requests} == {frozenset([things[n]]) for n in channels}
    for name, channel in channels.items():
        assert found(b"".join(request.body for request in channel.requests)) == {things[name]}
    for path, data in hb.files().items():
        assert found(data) <= {things[path.split("/")[1] if path.startswith("people/") else ""]}, path


def test_one_persons_pause_words_and_budget_hold_nobody_else(hb):
    hb.configure(ALWAYS + TABLE)
    for name in ("paused", "idle", "cooldown", "free"):
        own(hb, name)
    hb("pause", code=0)
    hb("pause", "--person", "paused", code=0)
    hb("heard", "on the train now", "--person", "idle", code=0)
    hb("send", "Hello there.", "--person", "cooldown", code=0)
    reasons = {name: one["reason"] for name, one in hb.json("run", "--all")["people"].items()}
    assert reasons == {"paused": "paused", "idle": "idle", "cooldown": "cooldown", "free": None}


def test_a_command_that_calls_back_for_a_person_stays_in_their_home(hb):
    hb("people", "add", "caller", code=0)
    hb("memory", "add", "I keep bees", env={"HEARTBEAT_PERSON": "caller"}, code=0)
    assert [name for name, data in hb.files().items() if b"bees" in data] == ["people/caller/memory/profile.md"]


def test_off_in_the_homes_env_file_beats_a_persons_on(hb):
    hb("people", "add", "eager", code=0)
    hb.configure("HEARTBEAT=off", ".env")
    hb.configure("HEARTBEAT=on", "people/eager/.env")
    assert hb.json("run", "--person", "eager")["reason"] == "off"
