"""`doctor` finds what is wrong with a set-up, and `--send-test` proves delivery."""

import socket

import pytest

from tests.support.command import ALWAYS, SCRIPT
from tests.support.platforms import Feishu, Telegram, Webhook
from tests.support.programs import Crontab
from tests.support.server import Answer

ZONE = 'timezone = "Europe/London"\n'
REPLIES = '[[sources]]\ntype = "telegram"\n'


@pytest.fixture(autouse=True)
def crontab(hb):
    return Crontab(hb)


@pytest.fixture
def telegram(hb, serve):
    return Telegram(hb, serve).configure(ZONE + ALWAYS + REPLIES)


def findings(hb, *options, code=None, **how):
    """The worst finding of each check."""
    checks = hb("doctor", "--json", *options, code=code, **how).json["checks"]
    assert all(one["fix"] for one in checks if one["status"] == "fail")
    return {one["check"]: one for one in sorted(checks, key=lambda one: ["ok", "warn", "fail"].index(one["status"]))}


def test_a_sound_set_up_passes_every_check_and_looking_changes_nothing(hb, telegram, model):
    telegram.configure(ZONE + REPLIES + "answer = true\n" + model.settings).write("Morning!", "2027-03-08 09:00")
    (hb.home / "heartbeat.toml").chmod(0o600)
    hb("cron", "install", code=0)
    files = hb.files()
    statuses = {name: one["status"] for name, one in findings(hb, code=0).items()}
    assert statuses == dict.fromkeys(
        ["settings", "permissions", "zone", "cron", "sources", "material", "model", "channel"], "ok"
    )
    assert (hb.files(), telegram.attempts, len(model.requests)) == (files, [], 1)


def test_with_no_home_it_says_what_to_do_next_and_creates_nothing(hb):
    printed = hb("doctor", code=0).out
    assert all(fix in printed for fix in ("heartbeat init", "cron install", "[channel]", "timezone", "[[sources]]"))
    assert not hb.home.exists()


def test_broken_settings_are_all_named_at_once(hb):
    hb.configure('timezone = "Mars/Base"\n[limits]\ndaily_cup = 3\n')
    said = hb("doctor", code=2).err
    assert "timezone" in said and "daily_cup" in said


def test_a_secrets_file_that_others_can_read_is_found(hb):
    hb.configure("", ".env").chmod(0o644)
    found = findings(hb)["permissions"]
    assert found["status"] != "ok" and ".env" in found["detail"] and "chmod" in found["fix"]


def test_a_variable_that_cron_will_not_see_is_found(hb, telegram):
    telegram.configure(token="${BOT_TOKEN}")
    found = findings(hb, env={"BOT_TOKEN": telegram.keys()["token"]})["settings"]
    assert found["status"] == "warn" and "BOT_TOKEN" in found["detail"]


@pytest.mark.parametrize(
    ("ticks", "status"),
    [([], "fail"), (["2027-03-08 15:15"], "fail"), (["2027-03-08 18:15"], "ok")],
    ids=["never", "stopped", "ticking"],
)
def test_it_tells_installed_from_really_ticking(hb, telegram, ticks, status):
    hb("cron", "install", now="2027-03-08 12:00", code=0)
    for now in ticks:
        hb("run", now=now, code=0)
    assert findings(hb, now="2027-03-08 18:30", code=3 * (status == "fail"))["cron"]["status"] == status


def test_ticks_that_only_hold_are_ticks(hb, telegram):
    hb("cron", "install", code=0)
    hb("run", now="2027-03-09 03:15", code=1)
    assert findings(hb, now="2027-03-09 03:30")["cron"]["status"] == "ok"


def test_a_narrow_schedule_rests_at_night_by_the_hosts_clock(hb, telegram):
    telegram.configure('timezone = "Asia/Shanghai"\n')
    hb("cron", "install", "--schedule", "15,45 9-22 * * *", code=0)
    hb("run", now="2027-03-08T22:45Z", code=1)
    statuses = [findings(hb, now=now)["cron"]["status"] for now in ("2027-03-09T08:00Z", "2027-03-09T10:00Z")]
    assert statuses == ["ok", "fail"]


@pytest.mark.parametrize(("start", "status"), [("", "ok"), ("# ", "warn")])
def test_a_line_written_by_hand_counts_unless_it_is_commented_out(hb, telegram, crontab, start, status):
    crontab.table.write_text(f"{start}15,45 * * * * {SCRIPT} run >/dev/null\n")
    hb("run", code=0)
    assert findings(hb, now="2027-03-08 17:30")["cron"]["status"] == status


def test_a_machine_with_no_cron_is_only_a_warning(hb, telegram, crontab):
    crontab.program.unlink()
    assert findings(hb, code=0)["cron"]["status"] == "warn"


def test_every_broken_part_is_reported_in_one_go(hb, telegram, model):
    model.answer, telegram.read_fault = Answer({"error": {"message": "bad key"}}, 401), Answer("", 409)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        more = f'{model.settings}[concerns]\ncommands = [["./open-tasks"]]\n{REPLIES}base_url = "{telegram.url}"\n'
        more += f'token = "{telegram.keys()["token"]}"\nchat_id = 424242\n'
        telegram.configure(more, base_url=f"http://127.0.0.1:{closed.getsockname()[1]}")
        found = findings(hb, code=3)
    failed = {name for name, one in found.items() if one["status"] == "fail"}
    assert failed == {"programs", "sources", "model", "channel"}


@pytest.mark.parametrize("kind", [Feishu, Webhook])
def test_a_test_message_shows_its_receipt_and_id(hb, serve, kind):
    platform = kind(hb, serve)
    found = findings(hb, "--send-test", code=0)
    assert (found["receipt"]["status"], found["message id"]["detail"]) == ("ok", "701")
    assert [one.to for one in platform.shown] == [kind.recipient]


@pytest.mark.parametrize(("wrote", "status"), [("2027-03-08 09:00", "ok"), ("2027-03-08 17:10", "warn")])
def test_the_third_proof_is_that_the_user_had_not_just_written(hb, telegram, wrote, status):
    telegram.write("Hello", wrote)
    assert findings(hb, "--send-test", code=0)["no inbound"]["status"] == status


def test_a_test_message_needs_no_model_and_uses_no_budget(hb, telegram, model):
    telegram.configure(f"{ALWAYS}[limits]\ndaily_cap = 1\nmodel_calls_per_day = 1\n{model.settings}")
    hb("doctor", "--send-test", code=0)
    assert hb.log("sent_content") == []
    hb("run", code=0)
    assert ["slow walk" in text for text in telegram.texts()] == [False, True]


def test_the_test_message_is_in_the_configured_language(hb, telegram):
    for language in ("en", "zh"):
        telegram.configure(f'language = "{language}"')
        hb("doctor", "--send-test", code=0)
    assert [text.isascii() for text in telegram.texts()] == [True, False]


@pytest.mark.parametrize(("fault", "said"), [("expired", "token"), ("drop", "unknown")])
def test_a_test_that_is_not_confirmed_fails(hb, telegram, fault, said):
    telegram.fault = fault
    found = findings(hb, "--send-test", code=3)
    assert said in found["receipt"]["detail"] and "message id" not in found


def test_nothing_is_sent_or_read_while_it_is_off(hb, telegram):
    assert "off" in hb("doctor", "--send-test", env={"HEARTBEAT": "off"}, code=3).out
    assert [request for request in telegram.server.requests if request.method != "HEAD"] == []


def test_a_good_test_ends_a_back_off(hb, telegram):
    telegram.next_faults = ["expired"] * 3
    assert [hb("send", "Rain at five.").code for _ in range(4)] == [3, 3, 3, 1]
    assert findings(hb, code=3)["channel"]["status"] == "fail"
    hb("doctor", "--send-test", code=0)
    hb("send", "Rain at five.", code=0)


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ('[voice]\ncommand = ["crontab"]\n', "[voice]"),
        ('[models.spare]\ncommand = ["/bin/echo", "ready"]\n', "[models.spare]"),
        ('[timing]\nworking_hours = "09:00-17:00"\n', "working_hours"),
    ],
)
def test_a_setting_with_no_effect_is_named(hb, serve, settings, named):
    Feishu(hb, serve).configure(settings)
    assert named in findings(hb, code=0)["settings"]["detail"]


def test_a_systemd_user_is_not_told_to_install_cron(hb):
    hb.configure("", hb.home.parent / ".config/systemd/user/heartbeat.timer")
    assert "systemctl" in findings(hb)["cron"]["fix"]
    hb("run", "--force", code=0)
    assert findings(hb)["cron"]["status"] == "ok"
