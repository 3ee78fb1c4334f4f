"""The seven steps: alone, joined by &&, and as `run`."""

import json
import pty
import re
import select
import subprocess

import pytest

from tests.support.command import ALWAYS, PROJECT, SCRIPT, STEPS
from tests.support.server import Answer, completion

NEVER = '[modes.default]\ntime_buckets = { "00:00" = 0 }\n'
FILMS = "[topics.culture]\nsubs = { films = 1 }\n"
WALK = "A slow walk might be nice this week."


def crontab_command(mark):
    lines = (PROJECT / "crontab.example").read_text().splitlines()
    line = next(line for line in lines if "* * * *" in line and mark in line)
    return line.lstrip("# ").split(maxsplit=5)[5].replace("HEARTBEAT_TICK=1m", "HEARTBEAT_TICK=")  # Each tick rolls.


def shell(hb, command, **variables):
    ran = subprocess.run(["sh", "-c", command], env=hb.environment() | variables, capture_output=True, text=True)
    return ran.returncode, ran.stdout, ran.stderr


def test_each_step_prints_one_line_and_only_send_delivers(hb, webhook, model):
    hb.configure(ALWAYS + FILMS + webhook.settings + model.settings)
    printed = {}
    for step in STEPS:
        ran = hb(step, code=0)
        assert (ran.out.count("\n"), ran.err) == (1, "")
        assert webhook.texts() == [WALK] * (step in ("send", "record"))
        printed[step] = ran.out
    assert re.fullmatch(r"culture\tfilms\t(ask|share)\n", printed["topic"])
    assert (printed["dedup"], printed["compose"]) == ("OK: culture films\n", WALK + "\n")
    assert hb.log("sent_content") == [f"[2027-03-08 17:15] [default] [17:00] [culture] [films] {WALK}"]
    assert len(model.requests) == 1


@pytest.mark.parametrize("mark", ["heartbeat record", "heartbeat run"])
def test_crontab_line_delivers_and_gives_cron_nothing_to_mail(hb, webhook, mark):
    hb.configure(ALWAYS + webhook.settings)
    assert shell(hb, crontab_command(mark)) == (0, "", "")
    assert shell(hb, crontab_command(mark)) == (1, "", "")
    assert len(webhook.texts()) == len(hb.log("sent_content")) == 1


def test_own_script_in_the_line_gates_the_rest(hb, webhook):
    hb.configure(ALWAYS + webhook.settings)
    assert shell(hb, re.sub(r"\S+not-in-a-meeting", "false", crontab_command("not-in-a-meeting"))) == (1, "", "")
    assert webhook.requests == hb.log("probability") == []


def test_console_into_the_null_device_is_a_failure(hb):
    hb.configure(ALWAYS)
    code, _, complaint = shell(hb, crontab_command("heartbeat run"))
    assert code == 3 and "console" in complaint
    assert hb.log("sent_content") == []


def test_with_no_settings_at_all_the_message_is_printed(hb):
    text = hb("run", "--force", code=0).out
    assert hb.log("sent_content")[0].endswith("] " + text.removesuffix("\n"))


def test_run_and_the_chain_write_the_same_logs(hb, tmp_path):
    hb.configure(ALWAYS)
    assert hb.chain().code == 0
    by_chain = hb.log("sent_content"), hb.log("probability")
    hb.home.rename(tmp_path / "first")
    hb.configure(ALWAYS)
    hb("run", code=0)
    assert (hb.log("sent_content"), hb.log("probability")) == by_chain


@pytest.mark.parametrize("left_out", ["gate", "dedup"])
def test_chain_works_without(hb, webhook, left_out):
    hb.configure(ALWAYS + webhook.settings)
    assert hb.chain([step for step in STEPS if step != left_out]).code == 0
    assert len(webhook.texts()) == len(hb.log("sent_content")) == 1


def test_json_fields_of_each_step(hb, model):
    hb.configure(ALWAYS + FILMS + model.settings + "[style]\nask = 0\n")
    wanted = {
        "roll": {"mode": "default", "time_bucket": "17:00", "probability": 1},
        "topic": {"major": "culture", "sub": "films", "style": "share"},
        "compose": {"text": WALK},
        "send": {"text": WALK},
    }
    for step in STEPS:
        fields = hb.json(step, code=0)
        assert fields.items() >= ({"outcome": "go", "reason": None} | wanted.get(step, {})).items()
        assert step != "roll" or 0 <= fields["random_roll"] < 1


def test_run_as_json_is_one_object_even_with_the_console_channel(hb, model):
    hb.configure(ALWAYS + model.settings)
    assert hb.json("run", code=0)["text"] == WALK


@pytest.mark.parametrize("step", ["topic", "dedup", "compose", "send", "record"])
def test_step_that_needs_a_beat_holds_without_one(hb, step):
    ran = hb(step, code=1)
    assert re.fullmatch(r"HOLD no_beat: .+\n", ran.out) and ran.err == ""
    assert f" {step} hold no_beat " in hb.log("events")[-1]


def test_hold_on_a_terminal_also_says_what_to_try(hb):
    master, terminal = pty.openpty()
    with open(master, "rb", 0) as screen, open(terminal):
        subprocess.run([SCRIPT, "gate"], env=hb.environment("2027-03-08 03:00"), stdout=terminal)
        shown = b""
        while shown.count(b"\n") < 2 and select.select([screen], [], [], 5)[0]:
            shown += screen.read(4096)
    assert re.fullmatch(rb"HOLD quiet: .+\n.*--force.*\n", shown)


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["rol"], "rol"),
        (["gate", "--loud"], "--loud"),
        (["roll", "furious"], "furious"),
        (["roll", "--seed", "many"], "--seed"),
        (["gate", "--now", "teatime"], "--now"),
        (["dedup", "culture"], "SUB"),
        (["record", "culture", "films"], "TEXT"),
        (["record", "culture", "films", "Hi.", "--mode", "furious"], "furious"),
    ],
)
def test_wrong_usage_is_exit_2(hb, arguments, named):
    ran = hb(*arguments, code=2)
    assert ran.out == "" and named in ran.err and "Traceback" not in ran.err
    assert hb.log("sent_content") == hb.log("probability") == []


def test_failure_is_exit_3_on_stderr_in_json_and_in_the_events_log(hb, webhook):
    hb.configure(ALWAYS + webhook.settings)
    webhook.answer = Answer("no", 403)
    ran = hb("run", "--json", code=3)
    assert (ran.json["outcome"], ran.json["reason"]) == ("failed", "refused") and "403" in ran.err
    assert " send failed refused " in hb.log("events")[-1]
    assert hb.log("sent_content") == []
    assert json.loads(hb.log("probability")[0])["message_sent"] is False


def test_options_beat_their_variables(hb, tmp_path):
    other = tmp_path / "other"
    rolled = hb.json("roll", "--home", other, "--now", "2027-03-08 12:45", "--seed", 7)
    assert rolled["time_bucket"] == "12:30" and (other / "state.db").exists() and not hb.home.exists()
    assert hb.json("roll", now="2027-03-08 12:45", env={"HEARTBEAT_SEED": "7"}) == rolled


def test_default_home_is_in_the_users_folder(hb):
    del hb.variables["HEARTBEAT_HOME"]
    hb("gate", code=0)
    assert (hb.home.parent / ".heartbeat/state.db").exists()


@pytest.mark.parametrize(("argument", "stdin"), [("Rain at five.", ""), ("-", "Rain at five.\n")])
def test_send_with_a_text_records_itself(hb, webhook, argument, stdin):
    hb.configure(webhook.settings)
    hb("send", argument, stdin=stdin, code=0)
    (line,) = hb.log("sent_content")
    assert line.endswith("] Rain at five.") and webhook.texts() == ["Rain at five."]
    hb("record", code=0)
    assert hb("send", "Sun at six.", code=1).out.startswith("HOLD cooldown: ")
    assert hb.log("sent_content") == [line]


def test_compose_with_a_pair_needs_no_beat_and_sends_nothing(hb, webhook, model):
    hb.configure(webhook.settings + model.settings)
    assert hb("compose", "garden", "bonsai", code=0).out == WALK + "\n"
    assert "bonsai" in model.requests[0].body.decode()
    assert hb.json("send", code=1)["reason"] == "no_beat" and webhook.requests == []


def test_record_never_holds(hb):
    hb.configure("enabled = false\n[limits]\ndaily_cap = 0\n")
    hb("record", "culture", "films", "Seen any?", "--mode", "冷静", now="2027-03-08 03:40", code=0)
    assert hb.log("sent_content") == ["[2027-03-08 03:40] [calm] [03:30] [culture] [films] Seen any?"]


def test_record_takes_a_text_that_starts_with_a_dash(hb):
    hb("record", "daily life", "weather", "-5 degrees tonight.", code=0)
    assert hb.log("sent_content")[0].endswith("] -5 degrees tonight.")


def test_dry_run_shows_each_check_and_creates_no_home(hb):
    shown = hb("run", "--dry-run", "--force", code=0).out
    for check in ("off", "paused", "quiet", "idle", "cap", "cooldown"):
        assert re.search(rf"(?m)^\s*{check}\s+pass$", shown)
    assert re.search(r"probability\s+0\.7 .*base 0\.7.*coefficient 1", shown) and re.search(r"rolled 0\.\d+", shown)
    assert not hb.home.exists()
    real = hb.json("run", "--force")
    assert real["sub"] in shown and real["text"] in shown


@pytest.mark.parametrize("beat_is_open", [False, True])
def test_dry_run_of_any_step_changes_and_delivers_nothing(hb, webhook, beat_is_open):
    hb.configure(ALWAYS + webhook.settings)
    hb("roll" if beat_is_open else "gate", code=0)
    before = hb.files()
    for arguments in [*zip(STEPS), ("run", "--force"), ("send", "Hi."), ("record", "a", "b", "Hi."), ("pause",)]:
        hb(*arguments, "--dry-run", code=int(beat_is_open and arguments == ("roll",)))
        assert hb.files() == before, arguments
    assert webhook.requests == []


def test_dry_run_without_a_beat_previews_the_earlier_steps(hb):
    hb.configure(NEVER + FILMS)
    assert hb.json("topic", "--dry-run", code=0)["sub"] == "films"


def test_force_skips_dice_quiet_idle_cap_and_cooldown_through_the_whole_chain(hb, webhook):
    hb.configure(NEVER + webhook.settings + '[limits]\ndaily_cap = 1\n[timing]\npolicy = "table"\n')
    hb.now = "2027-03-08 03:00"
    hb("record", "a", "b", "Hi.", code=0)
    hb("heard", "the bus was on time", code=0)
    hb("roll", "--force", code=0)
    assert hb.chain(STEPS[2:]).code == 0 and len(webhook.texts()) == 1
    assert json.loads(hb.log("probability")[0])["forced"] is True


def test_force_never_skips_off_paused_dedup_or_the_screen(hb, webhook, model):
    hb.configure(webhook.settings + model.settings)
    model.answer = completion("IDLE_MARK")
    assert hb.json("run", "--force", code=1)["reason"] == "model_silent"
    hb("send", "NO_REPLY", "--force", code=1)
    assert hb.json("run", "--force", env={"HEARTBEAT": "off"}, code=1)["reason"] == "off"
    hb("record", "a", "b", "Hi.", code=0)
    assert hb("dedup", "a", "b", "--force", code=1).out == "DUPLICATE: a b\n"
    hb("pause", code=0)
    assert hb.json("run", "--force", code=1)["reason"] == "paused"
    assert webhook.requests == []


@pytest.mark.parametrize(
    ("reason", "settings", "earlier"),
    [
        ("off", "enabled = false\n" + ALWAYS, ["gate"]),
        ("paused", ALWAYS, ["pause"]),
        ("quiet", ALWAYS + '[limits]\nactive_hours = "09:00-10:00"\n', ["gate"]),
        ("idle", ALWAYS, ["heard", "the bus was on time"]),
        ("cap", ALWAYS + "[limits]\ndaily_cap = 0\n", ["gate"]),
        ("cooldown", ALWAYS, ["record", "a", "b", "Hi."]),
        ("dice", NEVER, ["gate"]),
        ("busy", ALWAYS, ["roll"]),
        ("no_topic", ALWAYS + FILMS + '[limits]\ncooldown = "0m"\n', ["record", "culture", "films", "Hi."]),
    ],
)
def test_held_tick_is_logged_and_never_calls_the_model(hb, webhook, model, reason, settings, earlier):
    hb.configure(settings + webhook.settings + model.settings)
    hb(*earlier)
    ran = hb("run", code=1)
    assert re.fullmatch(rf"HOLD {reason}: .+\n", ran.out) and ran.err == ""
    assert f" hold {reason} " in hb.log("events")[-1]
    assert model.requests == webhook.requests == []


def test_agent_that_sends_by_itself_needs_four_commands(hb):
    hb.configure((PROJECT / "examples/personal-topics.toml").read_text() + ALWAYS.replace("default", "warm"))
    assert hb.json("roll", "热情", now="2027-03-08 08:45", code=1)["reason"] == "quiet"
    hb("roll", "热情", code=0)
    major, sub, _ = hb("topic", code=0).out.split("\t")
    assert major in ("游戏", "新闻")
    assert hb("dedup", major, sub, code=0).out == f"OK: {major} {sub}\n"
    hb("record", major, sub, "最近有什么新鲜事？", code=0)
    assert hb.log("sent_content") == [f"[2027-03-08 17:15] [热情] [17:00] [{major}] [{sub}] 最近有什么新鲜事？"]
    assert [json.loads(line)["message_sent"] for line in hb.log("probability")] == [True]
    assert hb.json("roll", "热情", now="2027-03-08 17:45", code=1)["reason"] == "cooldown"
    assert hb("dedup", major, sub, now="2027-03-08 23:59", code=1).out == f"DUPLICATE: {major} {sub}\n"
    hb("dedup", major, sub, now="2027-03-09 00:00", code=0)
