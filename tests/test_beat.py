"""How steps hand the beat over, and what happens when they overlap."""

import json

import pytest

from tests.support.command import ALWAYS, STEPS
from tests.support.server import Answer, completion

SETTINGS = ALWAYS + '[timing]\npolicy = "table"\n'
NO_COOLDOWN = '[limits]\ncooldown = "0m"\n'


@pytest.fixture(autouse=True)
def always_triggers(hb, webhook):
    hb.configure(SETTINGS + webhook.settings)


def marked_sent(hb):
    return [json.loads(line)["message_sent"] for line in hb.log("probability")]


def test_second_roll_is_busy_and_leaves_the_beat_open(hb, webhook):
    hb("roll", now="2027-03-08 17:29", code=0)
    hb.now = "2027-03-08 17:31"
    assert hb.json("roll", code=1)["reason"] == "busy"
    assert hb.chain(STEPS[2:]).code == 0 and len(webhook.texts()) == 1
    assert marked_sent(hb) == [True]


@pytest.mark.parametrize("step", ["gate", "roll"])
def test_hold_in_gate_or_roll_closes_no_beat(hb, step):
    hb("roll", code=0)
    hb(step, env={"HEARTBEAT": "off"}, code=1)
    hb("topic", code=0)


@pytest.mark.parametrize(("time", "is_open"), [("17:25:00", True), ("17:25:01", False), ("17:04:59", False)])
def test_beat_is_abandoned_beyond_the_timeout_either_way(hb, time, is_open):
    hb("roll", code=0)
    assert hb.json("topic", now=f"2027-03-08 {time}")["reason"] == (None if is_open else "no_beat")
    assert any(" abandoned " in line for line in hb.log("events")) != is_open


def test_abandoned_draft_is_never_sent_and_the_next_tick_works(hb, webhook):
    assert hb.chain(STEPS[1:5]).code == 0
    hb.now = "2027-03-08 17:45"
    assert hb.json("send", code=1)["reason"] == "no_beat"
    hb("run", code=0)
    assert len(webhook.texts()) == 1 and marked_sent(hb) == [False, True]


def test_force_replaces_a_waiting_beat(hb, webhook):
    hb("roll", code=0)
    hb("run", "--force", code=0)
    assert hb.json("topic", code=1)["reason"] == "no_beat"
    assert len(webhook.texts()) == 1 and marked_sent(hb) == [False, True]


def test_urgent_alert_replaces_a_waiting_beat_and_is_not_replaced_itself(hb):
    hb("roll", code=0)
    hb("concern", "add", "alert", "The cellar is flooding", "--key", "cellar", "--urgent", code=0)
    hb("roll", code=0)
    assert hb.json("roll", "--force", code=1)["reason"] == "busy"
    assert hb("topic", code=0).out.startswith("concern\tcellar\t")


def test_concern_takes_no_dice_and_leaves_the_slot_unused(hb, webhook):
    hb.configure(SETTINGS + NO_COOLDOWN + webhook.settings)
    hb("concern", "add", "alert", "The cellar is damp", code=0)
    hb("run", code=0)
    assert hb.log("probability") == []
    hb("roll", code=0)


def test_topic_and_compose_repeat_their_result(hb, webhook, model):
    hb.configure(SETTINGS + webhook.settings + model.settings)
    hb("roll", code=0)
    for step in ("topic", "compose"):
        assert len({hb(step, "--seed", seed, code=0).out for seed in range(3)}) == 1
    assert len(model.requests) == 1


def test_unrelated_text_does_not_swallow_a_composed_concern(hb, webhook):
    hb("concern", "add", "alert", "The cellar is damp", code=0)
    assert hb.chain(STEPS[1:5]).code == 0
    hb("send", "Rain at five.")
    hb.chain(STEPS[5:])
    hb("run", now="2027-03-08 17:45")
    assert sum("cellar" in text for text in webhook.texts()) == 1


def test_own_writer_may_stand_in_for_compose(hb):
    hb("roll", code=0)
    chosen = hb.json("topic", code=0)
    hb("send", "-", stdin="Seen any?", code=0)
    assert hb.log("sent_content")[0].endswith(f"[{chosen['major']}] [{chosen['sub']}] Seen any?")
    assert marked_sent(hb) == [True]


def test_step_out_of_order_holds_and_leaves_the_beat(hb, webhook):
    hb("roll", code=0)
    assert [hb.json(step, code=1)["reason"] for step in ("compose", "send", "record")] == ["no_beat"] * 3
    assert hb.chain(STEPS[2:]).code == 0 and len(webhook.texts()) == 1


def test_another_pair_leaves_the_beat_alone(hb):
    hb("roll", code=0)
    chosen = hb("topic", code=0).out
    hb("record", "garden", "bonsai", "Hi.", code=0)
    hb("dedup", "garden", "bonsai", code=1)
    assert hb("topic", code=0).out == chosen and marked_sent(hb) == [False]


def test_beat_without_a_topic_takes_the_given_pair(hb):
    hb("roll", code=0)
    hb("dedup", "garden", "bonsai", code=0)
    assert hb("topic", code=0).out.startswith("garden\tbonsai\t")
    hb("record", "garden", "bonsai", "Hi.", code=0)
    assert hb.json("topic", code=1)["reason"] == "no_beat" and marked_sent(hb) == [True]


def test_duplicate_closes_the_beat(hb, webhook):
    hb.configure(SETTINGS + NO_COOLDOWN + webhook.settings)
    hb("record", "garden", "bonsai", "Hi.", code=0)
    hb("roll", code=0)
    hb("dedup", "garden", "bonsai", code=1)
    assert hb.json("topic", code=1)["reason"] == "no_beat"


@pytest.mark.parametrize(("answer", "code"), [(completion("IDLE_MARK"), 1), (Answer("no", 401), 3)])
def test_hold_or_failure_in_compose_closes_the_beat(hb, webhook, model, answer, code):
    hb.configure(SETTINGS + webhook.settings + model.settings)
    model.answer = answer
    hb("run", code=code)
    assert hb.json("topic", code=1)["reason"] == "no_beat"
    assert hb.json("roll", code=1)["reason"] == "already_rolled"
    assert webhook.requests == []


def test_repeated_send_and_record_add_nothing(hb, webhook):
    sent = hb.json("run", code=0)
    assert hb.json("send", code=1)["reason"] == "no_beat"
    hb("record", code=0)
    hb("record", sent["major"], sent["sub"], sent["text"], code=0)
    assert len(webhook.texts()) == len(hb.log("sent_content")) == 1


def test_next_command_writes_the_line_of_a_chain_that_stopped_after_send(hb):
    assert hb.chain(STEPS[1:-1]).code == 0
    for _ in range(2):
        assert hb.json("gate", now="2027-03-08 17:45", code=1)["reason"] == "cooldown"
    assert [line[:18] for line in hb.log("sent_content")] == ["[2027-03-08 17:15]"] and marked_sent(hb) == [True]


@pytest.mark.parametrize(
    ("meanwhile", "reason"),
    [(["heard", "the bus was on time"], "idle"), (["pause"], "paused"), (["record", "a", "b", "Hi."], "cooldown")],
)
def test_send_gates_again_and_closes_the_beat(hb, webhook, meanwhile, reason):
    assert hb.chain(STEPS[1:5]).code == 0
    hb(*meanwhile, code=0)
    assert hb.json("send", code=1)["reason"] == reason
    assert hb.json("send", "--force", code=1)["reason"] == "no_beat"
    assert webhook.requests == []


def test_send_refuses_a_duplicate_when_the_chain_has_no_dedup(hb, webhook):
    hb("roll", "--force", code=0)
    chosen = hb.json("topic", code=0)
    hb("compose", code=0)
    line = f"[2027-03-08] [default] [09:00] [{chosen['major']}] [{chosen['sub']}] Hi.\n"
    hb.configure(line, "logs/heartbeat_sent_content_2027-03.log")
    assert hb.json("send", code=1)["reason"] == "duplicate" and webhook.requests == []


def test_dice_are_rolled_once_in_a_half_hour(hb):
    hb.configure(ALWAYS.replace("= 1", "= 0"))
    times = ("17:00:00", "17:05:00", "17:29:59", "17:30:00", "17:15:00")
    reasons = [hb.json("roll", now=f"2027-03-08 {time}", code=1)["reason"] for time in times]
    assert reasons == ["dice", "already_rolled", "already_rolled", "dice", "already_rolled"]
    assert len(hb.log("probability")) == 2


@pytest.mark.parametrize("steps", [STEPS, ["run"]], ids=["chain", "run"])
def test_twenty_chains_at_once_deliver_one_message(hb, webhook, model, steps):
    hb.configure(SETTINGS + NO_COOLDOWN + webhook.settings + model.settings)
    going = 20
    for step in steps:
        ended = [running.wait() for running in [hb.start(step) for _ in range(going)]]
        assert {(ran.code, ran.err) for ran in ended} <= {(0, ""), (1, "")}
        going = sum(ran.code == 0 for ran in ended)
    assert going == len(webhook.texts()) == len(model.requests) == len(hb.log("sent_content")) == 1
    assert marked_sent(hb) == [True]


def test_steps_racing_on_one_beat_deliver_it_once(hb, webhook, model):
    hb.configure(SETTINGS + NO_COOLDOWN + webhook.settings + model.settings)
    hb("roll", code=0)
    for step in STEPS[2:]:
        ended = [running.wait() for running in [hb.start(step, "--seed", seed) for seed in range(5)]]
        assert {ran.code for ran in ended} in ({0}, {0, 1}), ended
    assert len(webhook.texts()) == len(model.requests) == len(hb.log("sent_content")) == 1
