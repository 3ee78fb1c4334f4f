"""`cron print`, `install` and `remove`, against a stand-in `crontab`."""

import os
import re
import subprocess

import pytest

from tests.support.command import ALWAYS, SCRIPT, STEPS
from tests.support.programs import Command, Crontab

HALF_HOURLY = ("--schedule", "15,45 * * * *")  # Its every tick rolls, whatever the real clock says.
ANY_HOUR = f'{ALWAYS}[limits]\nactive_hours = "00:00-24:00"\n'
OTHERS = b'MAILTO=""\n\n# caf\xe9, in Latin-1\n0 3 * * *\tbackup --all  \r\n@reboot echo heartbeat\n'


@pytest.fixture(autouse=True)
def crontab(hb, webhook):
    hb.configure(ANY_HOUR + webhook.settings)
    return Crontab(hb)


def run_as_cron(hb, line):
    """With Debian cron's environment, and its rule that a bare percent sign ends the command."""
    command = re.split(r"(?<!\\)%", line.rstrip("\n").split(maxsplit=5)[5])[0].replace(r"\%", "%")
    bare = {"HOME": str(hb.home.parent), "LOGNAME": "first", "PATH": "/usr/bin:/bin", "SHELL": "/bin/sh"}
    ran = subprocess.run(["/bin/sh", "-c", command], env=bare, cwd=hb.home.parent, capture_output=True, timeout=120)
    return ran.returncode, ran.stdout + ran.stderr


def move_home(hb, name):
    hb.home = hb.home.rename(hb.home.with_name(name))
    hb.variables["HEARTBEAT_HOME"] = str(hb.home)


@pytest.mark.parametrize(("options", "folder"), [([], "it's 100% 我的 $home #1"), (["--chain"], "plain")])
def test_the_printed_line_delivers_from_a_bare_environment_and_cron_mails_nothing(hb, webhook, options, folder):
    move_home(hb, folder)
    line = hb("cron", "print", *HALF_HOURLY, *options, code=0).out
    assert line.startswith("15,45 * * * * ") and line.count(SCRIPT) == (len(STEPS) if options else 1)
    assert [run_as_cron(hb, line) for _ in range(2)] == [(0, b""), (1, b"")]
    assert len(webhook.texts()) == len(hb.log("sent_content")) == 1


def test_a_program_on_the_users_path_is_found_under_cron(hb, serve):
    command = Command(hb, serve).configure(ANY_HOUR)
    assert run_as_cron(hb, hb("cron", "print", *HALF_HOURLY, code=0).out) == (0, b"")
    assert len(command.shown) == 1


def test_a_failure_reaches_crons_mail(hb, webhook):
    webhook.answer = {"ok": False}
    code, mailed = run_as_cron(hb, hb("cron", "print", *HALF_HOURLY, code=0).out)
    assert code == 3 and b"webhook" in mailed


def test_further_recipients_are_ticked_too(hb, crontab, webhook):
    hb.configure(webhook.settings, "people/guest/heartbeat.toml")
    hb("cron", "install", *HALF_HOURLY, code=0)
    assert {run_as_cron(hb, line) for line in crontab.lines()} == {(0, b"")}
    assert sorted(request.json["person"] or "" for request in webhook.requests) == ["", "guest"]


def enter_the_parent_of_the_home():
    os.chdir(os.environ["HOME"])


def test_a_relative_home_is_made_absolute(hb):
    line = hb("cron", "print", "--home", "home", prepare=enter_the_parent_of_the_home, code=0).out
    assert line == hb("cron", "print").out and str(hb.home) in line


def test_install_writes_the_printed_line_once(hb, crontab):
    printed = hb("cron", "print", code=0).out
    assert crontab.lines() == []
    assert [hb.json("cron", "install")["changed"] for _ in range(2)] == [True, False]
    assert crontab.table.read_text() == printed


def test_another_schedule_replaces_the_line(hb, crontab):
    hb("cron", "install", code=0)
    hb("cron", "install", "--schedule", "15,45 9-22 * * *", "--chain", code=0)
    assert [line.startswith("15,45 9-22 * * * ") for line in crontab.lines()] == [True]


@pytest.mark.parametrize("before", [OTHERS, OTHERS.removesuffix(b"\n")], ids=["whole", "no final newline"])
def test_other_lines_stay_byte_for_byte_and_are_backed_up_privately(hb, crontab, before):
    crontab.table.write_bytes(before)
    hb("cron", "install", code=0)
    assert crontab.table.read_bytes() == OTHERS + hb("cron", "print").out.encode()
    backup = hb.home / "crontab.bak"
    assert (backup.read_bytes(), backup.stat().st_mode & 0o777) == (before, 0o600)
    assert [hb.json("cron", "remove")["changed"] for _ in range(2)] == [True, False]
    assert crontab.table.read_bytes() == OTHERS


def test_each_home_has_a_line_of_its_own(hb, crontab, webhook):
    other = hb.configure(webhook.settings, "../home-2/heartbeat.toml").parent.resolve()
    hb("cron", "install", "--home", other, code=0)
    theirs = crontab.lines()
    hb("cron", "install", code=0)
    assert len(crontab.lines()) == 2
    hb("cron", "remove", code=0)
    assert crontab.lines() == theirs


def test_a_dry_run_changes_nothing(hb, crontab):
    files = hb.files()
    assert SCRIPT in hb("cron", "install", "--dry-run", code=0).out
    assert (crontab.lines(), hb.files()) == ([], files)
    hb("cron", "install", code=0)
    hb("cron", "remove", "--dry-run", code=0)
    assert len(crontab.lines()) == 1


def test_install_refuses_while_no_real_channel_is_set(hb, crontab):
    hb.configure(ANY_HOUR)
    assert "channel" in hb("cron", "install", code=2).err
    assert crontab.lines() == []


def test_remove_works_though_the_settings_are_broken(hb, crontab):
    hb("cron", "install", code=0)
    hb.configure("not toml")
    hb("cron", "remove", code=0)
    assert crontab.lines() == []


@pytest.mark.parametrize("schedule", ["often", "61 * * * *", "* * * * * *", "15 * *\n* *", "15 * *\r* *"])
def test_a_bad_schedule_is_a_usage_error(hb, crontab, schedule):
    assert "schedule" in hb("cron", "install", "--schedule", schedule, code=2).err
    assert crontab.lines() == []


def test_a_line_too_long_for_cron_is_refused(hb):
    move_home(hb, "'" * 200)  # Quoting makes five bytes of each.
    assert "998" in hb("cron", "install", code=2).err


@pytest.mark.parametrize(("state", "said"), [("denied", "not allowed"), ("rejects", "can't install")])
def test_when_crontab_refuses_the_old_table_stays(hb, crontab, state, said):
    crontab.table.write_bytes(OTHERS)
    crontab.become(state)
    assert said in hb("cron", "install", code=3).err
    assert crontab.table.read_bytes() == OTHERS


def test_with_no_cron_it_points_to_a_timer(hb, crontab):
    crontab.program.unlink()
    assert "systemd" in hb("cron", "install", code=3).err


def test_a_secret_that_only_this_shell_has_is_pointed_out_and_not_written(hb, crontab, webhook):
    hb.configure(webhook.settings + 'token = "${HOOK_TOKEN}"\n')
    ran = hb("cron", "install", env={"HOOK_TOKEN": "onlyInThisShell"}, code=0)
    assert "HOOK_TOKEN" in ran.out and ".env" in ran.out
    assert "onlyInThisShell" not in ran.out + crontab.table.read_text()


def test_a_new_line_ticks_every_minute_and_one_that_is_there_keeps_its_schedule(hb, crontab):
    hb("cron", "install", code=0)
    (line,) = crontab.lines()
    assert line.startswith("* * * * * ") and "HEARTBEAT_TICK=1m" in line
    hb("cron", "install", *HALF_HOURLY, code=0)
    hb("cron", "install", "--chain", code=0)
    (line,) = crontab.lines()
    assert line.startswith("15,45 * * * * ") and "HEARTBEAT_TICK" not in line
    assert "up to 30 min late" in hb("doctor").out
