"""Installs as a user makes them. They need a package index."""

import json
import os
import shutil
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest

from tests.support.command import PROJECT, STEPS
from tests.support.real_programs import Installed, need, run
from tests.support.server import Answer

pytestmark = pytest.mark.e2e

VERSION = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]["version"]


def uv(*arguments, **variables):
    program = need(Path(sys.executable).with_name("uv"), "install the dev extra")
    chosen = {"UV_PYTHON": sys.executable, "UV_PYTHON_DOWNLOADS": "never"}
    return run(program, *arguments, env=os.environ | chosen | variables)


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A repository of the files as they are now, committed or not."""
    folder, git = tmp_path_factory.mktemp("source"), need("git", "install git")
    listed = run(git, "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=PROJECT).out
    for name in listed.split("\0"):
        if (PROJECT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(PROJECT / name, folder / name)
    author = ("-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false")
    for step in (["init"], ["add", "."], ["commit", "-m", "Snapshot"]):
        run(git, *author, *step, cwd=folder, env={"PATH": os.environ["PATH"]})
    return folder


@pytest.fixture(scope="module")
def wheel(source, tmp_path_factory):
    """uv builds it from the source archive, so that is tested too."""
    folder = tmp_path_factory.mktemp("dist")
    uv("build", source, "--out-dir", folder)
    (built,) = folder.glob("*.whl")
    return built


def test_the_wheel_holds_the_whole_package_and_nothing_else(source, wheel):
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert packed == {str(path.relative_to(source)) for path in source.glob("heartbeat/**/*") if path.is_file()}


@pytest.mark.parametrize("installer", ["pip", "uv tool"])
def test_a_fresh_install_sets_itself_up_and_speaks(source, wheel, tmp_path, installer):
    programs = tmp_path / "installed/bin"
    if installer == "pip":
        run(sys.executable, "-m", "venv", programs.parent)
        run(programs / "pip", "install", "--no-compile", wheel, cwd=tmp_path)
    else:
        folders = {"UV_TOOL_DIR": str(tmp_path / "tools"), "UV_TOOL_BIN_DIR": str(programs)}
        uv("tool", "install", f"git+{source.as_uri()}", **folders)

    for language in ("en", "zh"):
        (tmp_path / language).mkdir()
        hb = Installed(tmp_path / language / ".heartbeat", "heartbeat")
        hb.now, hb.variables = "", {"HOME": str(hb.home.parent), "PATH": f"{programs}:/usr/bin:/bin"}
        hb("init", "--language", language, code=0)
        assert {"heartbeat.toml", "persona.md", "rules.md"} <= set(hb.files())
        ran = hb("run", "--force", code=0)
        (line,) = hb.log("sent_content")
        text = line.split("] ", 5)[5]
        assert text in ran.out
        assert any("\u4e00" <= one <= "\u9fff" for one in text) == (language == "zh")
        assert not ran.err
    assert hb("--version", code=0).out.split() == ["heartbeat", VERSION]


@pytest.fixture(scope="module")
def oldest_program(source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("oldest")
    uv("venv", folder)
    # Only what is asked for by name or by a project's own file counts as direct.
    wanted = ("--resolution", "lowest-direct", "--requirement", source / "pyproject.toml", source)
    uv("pip", "install", "--python", folder / "bin/python", *wanted)
    return folder / "bin/heartbeat"


@pytest.fixture
def oldest(oldest_program, tmp_path):
    """The command with each dependency at its lower bound."""
    hb = Installed(tmp_path / "home", oldest_program)
    hb.variables["PATH"] = f"{oldest_program.parent}:/usr/bin:/bin"
    return hb


def test_the_oldest_install_really_has_each_lower_bound(source, oldest_program):
    def release(version):
        return [*version.split(".post")[0].split("."), "0", "0"][:3]

    listed = json.loads(uv("pip", "list", "--python", oldest_program.with_name("python"), "--format", "json").out)
    installed = {one["name"]: release(one["version"]) for one in listed}
    needs = tomllib.loads((source / "pyproject.toml").read_text())["project"]["dependencies"]
    bounds = {name.partition("[")[0]: release(version) for name, version in (one.split(">=") for one in needs)}
    assert {name: installed[name] for name in bounds} == bounds


@pytest.fixture(params=["current", "oldest"])
def either(request, tmp_path):
    return request.getfixturevalue("oldest") if request.param == "oldest" else Installed(tmp_path / "home")


def completions(hb, *words):
    script = """
        heartbeat --show-completion > completion.sh
        source completion.sh
        COMP_WORDS=(heartbeat "$@") COMP_CWORD=$#
        read -ra registered <<< "$(complete -p heartbeat)"
        "${registered[-2]}" heartbeat
        echo "${COMPREPLY[@]}"
    """
    ran = run(need("bash", "install bash"), "-ec", script, "bash", *words, env=hb.environment(), cwd=hb.home.parent)
    return set(ran.out.split())


def test_bash_completes_command_names(either):
    assert completions(either, "") >= {*STEPS, "run", "init", "status"}
    assert completions(either, "co") == {"compose", "concern", "config", "context"}


def test_bash_completes_subcommands_and_options(either):
    assert completions(either, "cron", "") == {"print", "install", "remove"}
    assert completions(either, "run", "--f") == {"--force"}


def test_oldest_typer_and_rich_give_help_and_usage_errors(oldest):
    listed = oldest("--help", code=0).out
    assert all(step in listed for step in STEPS)
    assert "[dim]" not in listed
    for command in ("run", "init", "concern add", "config set", "cron", "integrate", "simulate"):
        assert f"Usage: heartbeat {command}" in oldest(*command.split(), "--help", code=0).out
    assert "--nonsense" in oldest("run", "--nonsense", code=2).err


def test_oldest_toml_libraries_write_settings_and_keep_comments(oldest):
    oldest("init", "--language", "zh", "--set", "limits.daily_cap=4", code=0)
    path = oldest.home / "heartbeat.toml"
    path.write_text(f"# mine\n{path.read_text()}")
    oldest("config", "set", "limits.idle", "3h", "topics.游戏.weight", "7", code=0)
    assert path.read_text().startswith("# mine\n")
    shown = tomllib.loads(oldest("config", "show", code=0).out)
    assert (shown["limits"]["daily_cap"], shown["limits"]["idle"], shown["topics"]["游戏"]["weight"]) == (4, "3h", 7)


def test_oldest_cronsim_drives_a_simulation(oldest):
    sends = oldest.json("simulate", "--days", 7, "--schedule", "20 17-21 * * *", code=0)["sends"]
    assert sends
    assert {one["at"][11:16] for one in sends} <= {f"{hour}:20" for hour in range(17, 22)}


def test_oldest_feedparser_and_httpx_bring_a_headline_to_a_webhook(oldest, serve, webhook):
    item = "<title>Night trains return</title><link>https://example.com/trains</link>"
    dated = "<pubDate>Mon, 08 Mar 2027 09:00:00 GMT</pubDate>"
    feed = serve(Answer(f'<rss version="2.0"><channel><title>Rail</title><item>{item}{dated}</item></channel></rss>'))
    oldest.configure(f'[topics.travel]\nsubs = {{ rail = {{ feeds = ["{feed.url}/rss"] }} }}\n{webhook.settings}')
    oldest("run", "--force", code=0)
    (text,) = webhook.texts()
    assert "Night trains return" in text
    assert "https://example.com/trains" in text


@pytest.mark.parametrize(("status", "code", "lines"), [(200, 0, 1), (400, 3, 0)])
def test_oldest_apprise_tells_delivered_from_refused(oldest, serve, status, code, lines):
    server = serve(Answer({}, status))
    oldest.configure(f'[channel]\ntype = "apprise"\nurl = "{server.url.replace("http", "json")}/in"\n')
    ran = oldest("send", "Rain at five.", code=code)
    assert [request.json["message"] for request in server.requests] == ["Rain at five."]
    assert ("refused" in ran.err, len(oldest.log("sent_content"))) == (not lines, lines)


def test_oldest_opencc_reads_traditional_chinese(oldest):
    assert oldest.json("heard", "別煩我", code=0)["signal"] == "leave_alone"


def test_oldest_dateutil_and_tzdata_keep_a_weekly_reminder_at_its_hour_across_daylight_saving(oldest, webhook):
    oldest.variables["PYTHONTZPATH"] = ""  # Only the tzdata package is left.
    oldest.configure(f'timezone = "America/New_York"\n[limits]\nsmall_talk = false\n{webhook.settings}')
    oldest("concern", "add", "due", "Water the ferns", "--due", "12 March 2027 10:00", "--every", "friday", code=0)
    for now, sent in (("03-12 14:45", 0), ("03-12 15:15", 1), ("03-19 13:45", 1), ("03-19 14:15", 2)):
        assert oldest("run", now=f"2027-{now}+00:00").code < 2
        assert len(webhook.texts()) == sent
    assert all("Water the ferns" in text for text in webhook.texts())
