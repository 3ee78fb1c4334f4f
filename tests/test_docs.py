"""The docs' commands are run, their settings are loaded, and their links are followed."""

import re
import shlex
import subprocess

import pytest

from heartbeat.cli.app import commands
from tests.support.command import PROJECT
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
    if page.name.startswith("README"):
        hb.configure(webhook.settings)
    for line in "".join(blocks(page, "sh")).splitlines():
        if line.startswith("heartbeat "):
            desk(line)
    for settings in blocks(page, "toml"):
        hb.configure(settings)
        hb("config", "show", env={"TELEGRAM_TOKEN": "made-up"}, code=0)
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        assert not anchor or f"# {anchor.replace('-', ' ')}\n" in linked.read_text().lower(), anchor


def test_every_example_in_the_help_runs(hb, desk, webhook):
    for command in commands():
        hb.configure(webhook.settings)
        if command.words == ["feedback"]:
            hb("record", "culture", "films", "Seen any more?", now="2027-03-08 17:20", code=0)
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


def test_the_command_reference_is_current():
    assert (PROJECT / "docs/commands.md").read_text() == reference()
