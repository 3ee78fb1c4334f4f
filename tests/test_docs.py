"""The docs' commands are run, their settings are loaded, and their links are followed."""

import re
import shlex
import subprocess

import pytest

from heartbeat.cli.app import commands
from tests.support.chat import Chat
from tests.support.command import PROJECT, SCRIPT
from tests.support.content import NO_DICE, item, rss
from tests.support.platforms import SECRET, Ntfy
from tests.support.reference import reference

PAGES = sorted({*PROJECT.glob("*.md"), *PROJECT.glob("docs/*.md")})


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.S | re.M)


@pytest.fixture
def desk(hb, webhook, tmp_path):
    """Runs a line of the docs, with a stand-in crontab and with every address turned to the webhook's."""
    stand_in = f'#!/bin/sh\nif [ "$1" = -l ]; then cat {tmp_path}/tab; else cp "$1" {tmp_path}/tab; fi\n'
    hb.configure(stand_in, tmp_path / "bin/crontab").chmod(0o700)
    hb.configure("", tmp_path / "tab")
    hb.configure("{}", tmp_path / ".openclaw/agents/main/sessions/sessions.json")
    hb.configure("", tmp_path / ".hermes/config.yaml")
    hb.configure('[{"mode_name": "calm", "time_buckets": {"12:00": 0.2}}]', tmp_path / "modes.json")
    hb.variables["PATH"] = f"{tmp_path}/bin:{hb.variables['PATH']}"

    def run(line):
        for command in line.partition("  #")[0].replace("http://127.0.0.1:8080", webhook.url).split(" && "):
            words = shlex.split(command.replace(" < reply.txt", ""))[1:]
            words = [tmp_path / word if word.endswith((".html", ".json")) else word for word in words]
            ran = hb(*words, stdin="Rain at five.")
            assert ran.code in (0, 1), (line, ran)

    return run


@pytest.mark.parametrize("page", [page for page in PAGES if page.name != "commands.md"], ids=lambda page: page.name)
def test_a_pages_commands_run_and_its_settings_load(hb, desk, webhook, page):
    if page.name.startswith("README") or page.name == "getting-started.zh.md":
        hb.configure(webhook.settings)
    for line in "".join(blocks(page, "sh")).splitlines():
        if line.startswith("heartbeat "):
            desk(line)
    for settings in blocks(page, "toml"):
        hb.configure(settings)
        hb("config", "show", env=dict.fromkeys(re.findall(r"\$\{(\w+)", settings), "made-up"), code=0)
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        assert not anchor or f"#-{anchor}\n" in linked.read_text().lower().replace(" ", "-"), anchor


def test_every_example_in_the_help_runs(hb, desk, webhook):
    for command in commands():
        hb.configure(webhook.settings)
        if command.words == ["feedback"]:
            hb("record", "culture", "films", "Seen any more?", now="2027-03-08 17:20", code=0)
        if command.words == ["interests", "forget"]:
            hb("record", "culture", "films", "Seen any?", now="2027-03-08 17:19", code=0)
            hb("feedback", "up", now="2027-03-08 17:19", code=0)
        if command.words == ["concern", "done"]:
            hb("concern", "add", "payment", "Rent", "--key", "rent", code=0)
        desk(command.example)


def test_the_log_recipes_find_what_they_say(hb, model):
    hb.configure(model.settings)
    hb("run", "--force", code=0)
    hb("run", code=1)
    model.answer = ""
    hb("run", "--force", code=3)
    (recipes,) = blocks(PROJECT / "docs/logs.md", "sh")
    for line in recipes.splitlines()[1:]:
        assert subprocess.check_output(["/bin/sh", "-c", line], cwd=hb.home / "logs").strip() not in (b"", b"0"), line


def recipe(hb, name):
    """Writes the script of that name into the home, and returns its section."""
    page = (PROJECT / "docs/recipes.md").read_text()
    (section,) = (one for one in page.split("\n## ") if f" file={name}\n" in one)
    hb.configure(re.search(rf"(?s) file={name}\n(.*?)^```", section, re.M)[1], name).chmod(0o700)
    return section


def in_a_shell(hb, line):
    return subprocess.run(["/bin/sh", "-c", line.replace("~/.heartbeat", str(hb.home))], env=hb.environment())


def test_the_backup_recipe_tells_of_a_failure_unless_it_has_passed(hb, webhook):
    hb.configure(NO_DICE + webhook.settings)
    recipe(hb, "backup-and-tell")
    in_a_shell(hb, "~/.heartbeat/backup-and-tell false; ~/.heartbeat/backup-and-tell true")
    hb("run", code=1)
    hb.now = "2027-03-09 17:15"
    in_a_shell(hb, "~/.heartbeat/backup-and-tell sh -c 'exit 7'")
    hb("run", code=0)
    assert "Nightly backup" in webhook.texts()[0] and "7" in webhook.texts()[0]


def test_the_to_do_recipe_reminds_of_each_line_that_is_still_there(hb, webhook):
    section = recipe(hb, "todo")
    hb.configure(NO_DICE + webhook.settings + re.search("(?s)```toml\n(.*?)```", section)[1])
    hb.configure("2027-03-09 15:00 | Call the bank\n\n2027-03-09 15:00 | Buy stamps\n", "todo.txt")
    hb("run", code=1)
    hb.configure("2027-03-09 15:00 | Call the bank\n", "todo.txt")
    hb("run", now="2027-03-09 15:00", code=0)
    assert webhook.texts() == ["It's time: Call the bank."]


def test_the_veto_recipe_holds_while_its_file_exists(hb, webhook):
    hb.configure(webhook.settings)
    line = re.search(r"(?m)^\* \* \* \* \* (.*)", recipe(hb, "not-in-focus"))[1]
    hb("concern", "add", "alert", "Rain", code=0)
    focus = hb.configure("", "focus")
    assert in_a_shell(hb, line).returncode == 1 and not webhook.texts()
    focus.unlink()
    assert in_a_shell(hb, line).returncode == 0 and len(webhook.texts()) == 1


def test_the_feeds_recipe_brings_a_headline(hb, serve):
    site = serve(rss(item("A comet returns")))
    settings = blocks(PROJECT / "docs/recipes.md", "toml")[-1]
    hb.configure(re.sub("https://[^/]+", site.url, settings))
    assert "A comet returns" in hb("run", "--force", code=0).out


def test_the_phone_recipe_confirms_a_request_typed_in_the_topic(hb, serve):
    ntfy = Ntfy(hb, serve)
    (hb.home / "heartbeat.toml").unlink()
    init = shlex.split(blocks(PROJECT / "docs/recipes.md", "sh")[0].splitlines()[0])[1:]
    told = hb(*init, "--set", f"channel.base_url={ntfy.url}", "--set", f"channel.token={SECRET}", code=0).out
    hb("probe", code=0)
    ntfy.write("remind me in 2 minutes to stretch", hb.now, re.search(r"topic (\S+)", told)[1])
    hb("run", code=0)
    assert ntfy.texts() == ["OK, today at 17:17: stretch."]


@pytest.mark.parametrize("page", ["README.md", "README.zh.md"])
def test_the_readmes_day_is_what_really_happens(hb, webhook, page):
    chat = Chat(hb, webhook, head=f'language = "{"zh" if "zh" in page else "en"}"')
    for line in blocks(PROJECT / page, "text")[0].splitlines():
        time, speaker, words = line.split(None, 2)
        if speaker == "heartbeat":
            assert chat.tick(time) == words
        else:
            chat.write(words, time)


def test_the_demo_plays_that_day(tmp_path):
    played = subprocess.check_output(["sh", PROJECT / "examples/demo.sh", SCRIPT, tmp_path], text=True)
    assert set(blocks(PROJECT / "README.md", "text")[0].splitlines()) <= set(played.splitlines())
    assert len(list(tmp_path.glob("logs/*.log"))) == 3


def test_a_flag_is_shown_without_a_value(hb):
    assert "<bool>" not in hb("--help", code=0).out + hb("run", "--help", code=0).out


def test_the_command_reference_is_current():
    assert (PROJECT / "docs/commands.md").read_text() == reference()
