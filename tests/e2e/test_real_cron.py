import re
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from tests.support.command import ALWAYS, PROJECT, SCRIPT
from tests.support.real_cron import Cron
from tests.support.real_programs import Installed, need, run
from tests.support.server import Answer, completion

pytestmark = pytest.mark.e2e

EVENING = datetime(2027, 3, 8, 17, 15, tzinfo=UTC)
TEXTS = [
    "A slow walk might be nice this week.",
    "Old films have a way of making rainy days shorter.",
    "Soup tastes better on the second day, somehow.",
    "I keep thinking about how maps were drawn before satellites.",
    "Board games with simple rules often last the longest.",
]


@pytest.fixture
def cron(tmp_path):
    return Cron(tmp_path / "cron")


def install_the_example(cron, hb):
    example = (PROJECT / "crontab.example").read_text()
    example, changed = re.subn(r"(?m)^PATH=.*$", f"PATH={Path(SCRIPT).parent}:/usr/bin:/bin", example)
    assert changed == 1
    cron.crontab("-", stdin=f"{cron.clock_lines}HEARTBEAT_HOME={hb.home}\nHEARTBEAT_SEED=1\n{example}")


def one_tick(cron, hb):
    with cron.started(EVENING - timedelta(minutes=3)):
        cron.tick(EVENING, lambda: hb.log("events"))


def test_a_whole_day_of_the_example_line_keeps_every_limit_and_mails_nothing(cron, hb, model, webhook):
    # Cron's zone is UTC, so quiet hours must follow the user's. The dice fail from 11:00 to 12:00 and only then.
    dice = '[modes.default]\ntime_buckets = { "00:00" = 1, "11:00" = 0, "12:00" = 1 }\n'
    hb.configure(f'timezone = "Asia/Shanghai"\n{dice}{model.settings}{webhook.settings}')
    model.answer = lambda _: completion(TEXTS[(len(model.requests) - 1) % len(TEXTS)])
    install_the_example(cron, hb)

    midnight = datetime(2027, 3, 8, tzinfo=ZoneInfo("Asia/Shanghai"))
    ticks = [midnight + timedelta(minutes=minute) for minute in range(15, 1440, 30)]
    calls = {}
    with cron.started(midnight):
        for moment in ticks:
            before = len(model.requests)
            cron.tick(moment, lambda: hb.log("events"))
            calls[f"{moment:%R}"] = len(model.requests) - before
            assert not cron.mail

    sends = ["09:15", "12:15", "14:15", "16:15", "18:15"]
    sent = hb.log("sent_content")
    assert [line[:18] for line in sent] == [f"[2027-03-08 {at}]" for at in sends]
    assert [line.split("] ", 5)[5] for line in sent] == webhook.texts() == TEXTS
    assert calls == {at: int(at in sends) for at in calls}

    def expected_hold(at):
        if not "09:00" <= at < "23:00":
            return "gate hold quiet"
        if at > sends[-1]:
            return "gate hold cap"
        return "roll hold dice" if at in ("11:15", "11:45") else "gate hold cooldown"

    holds = [(line[11:16], " ".join(line.split()[1:4])) for line in hb.log("events") if line.split()[2] == "hold"]
    assert holds == [(at, expected_hold(at)) for at in calls if at not in sends]
    assert sum('"message_sent": true' in line for line in hb.log("probability")) == len(sends)


@pytest.mark.parametrize(("channel", "complaint"), [("webhook", "403"), ("console", "console")])
def test_cron_mails_a_message_that_reached_nobody(cron, hb, webhook, channel, complaint):
    webhook.answer = Answer("no", 403)
    hb.configure(ALWAYS + (webhook.settings if channel == "webhook" else ""))
    install_the_example(cron, hb)
    one_tick(cron, hb)
    _headers, _, body = cron.mail.partition("\n\n")
    assert complaint in body
    assert not hb.log("sent_content")


@pytest.mark.parametrize("options", [(), ("--chain",)], ids=["run", "chain"])
def test_cron_runs_the_installed_line_and_remove_leaves_the_rest_as_it_was(cron, tmp_path, webhook, options):
    hb = Installed(tmp_path / "it's 100% 我的 home", *cron.inside, SCRIPT)
    hb.configure(ALWAYS + webhook.settings)
    theirs = f"{cron.clock_lines}\n# 备份\n0 3 1 1 * date +\\%F >/dev/null\n"
    cron.crontab("-", stdin=theirs)

    hb("cron", "install", *options, "--dry-run", code=0)
    assert cron.crontab("-l").out == theirs
    hb("cron", "install", *options, "--schedule", "15,45 * * * *", code=0)
    hb("cron", "install", *options, code=0)
    (line,) = cron.crontab("-l").out.removeprefix(theirs).splitlines()
    assert line.startswith("15,45 * * * * ")

    one_tick(cron, hb)
    assert not cron.mail
    (text,), (sent,) = webhook.texts(), hb.log("sent_content")
    assert sent.startswith("[2027-03-08 17:15]")
    assert sent.endswith(text)

    hb("cron", "remove", code=0)
    assert cron.crontab("-l").out == theirs


def test_two_homes_share_a_crontab_that_did_not_exist(cron, tmp_path, webhook):
    assert "no crontab" in cron.crontab("-l", code=1).err
    first, second = (Installed(tmp_path / name, *cron.inside, SCRIPT) for name in ("home", "home2"))
    for hb in (first, second):
        hb.configure(webhook.settings)
        hb("cron", "install", code=0)
    _, kept = cron.crontab("-l").out.splitlines()

    first("cron", "remove", code=0)
    assert cron.crontab("-l").out.splitlines() == [kept]
    assert str(second.home) in kept
    second("cron", "remove", code=0)
    assert cron.crontab("-l").out == ""


def test_the_crontab_commands_work_with_busybox_and_its_shell_runs_the_line(cron, tmp_path, webhook):
    hb = Installed(tmp_path / "100% home", *cron.inside, SCRIPT)
    hb.configure(ALWAYS + webhook.settings)
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/crontab").symlink_to(need("busybox"))
    hb.variables["PATH"] = f"{tmp_path}/bin:{hb.variables['PATH']}"
    assert hb.json("cron", "install", "--schedule", "15 17 * * *", code=0)["changed"]
    assert not hb.json("cron", "install", code=0)["changed"]
    (line,) = (cron.folder / "spool/crontabs/root").read_text().splitlines()
    # BusyBox's crond hands the command to the shell as it stands, backslashes and all.
    run(need("busybox"), "sh", "-c", line.split(None, 5)[5], env={"HEARTBEAT_NOW": hb.now, "TZ": "UTC"})
    assert len(webhook.texts()) == len(hb.log("sent_content")) == 1
    hb("cron", "remove", code=0)
    assert not (cron.folder / "spool/crontabs/root").read_text()
