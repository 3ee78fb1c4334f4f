"""Concerns: their order, how often each is said, and the gates that they pass."""

import pytest

from tests.support.content import NO_DICE, concern_states, events, held, march, said

NO_WAIT = '[limits]\ncooldown = "0m"\ndaily_cap = 20\n'


@pytest.fixture(autouse=True)
def only_concerns(hb, webhook):
    hb.configure(NO_DICE + webhook.settings + NO_WAIT)


def add(hb, kind, *options, title="The garden shed", key="shed", **how):
    hb("concern", "add", kind, title, "--key", key, *options, code=0, **how)


def silent(hb, when):
    """No concern was waiting: the tick got as far as the dice."""
    return held(hb, now=when) == "dice"


def test_a_concern_needs_no_dice_and_is_said_once(hb, webhook):
    add(hb, "alert", title="The disk is full", key="disk")
    assert hb.chain().code == 0
    (text,) = webhook.texts()
    assert "The disk is full" in text
    assert hb.log("sent_content") == [f"[2027-03-08 17:15] [default] [17:00] [concern] [disk] {text}"]
    assert hb.log("probability") == []
    # The slot's roll is still unused.
    assert silent(hb, march(8, "17:16"))
    assert silent(hb, march(9))


def test_concerns_go_by_priority_whatever_the_order_of_adding(hb):
    kinds = ["alert", "due", "approval", "payment", "failed", "stalled", "completed"]
    kinds += ["change", "in_progress", "suggestion", "conversation"]
    for kind in reversed(kinds):
        add(hb, kind, *["--due", "17:15"] * (kind == "due"), title=f"About {kind}", key=kind)
    for kind in kinds:
        assert hb.json("topic", "--dry-run")["sub"] == kind
        hb("concern", "done", kind, code=0)


def test_adding_a_key_again_updates_it_without_saying_it_again(hb):
    add(hb, "alert", title="The disk is at 90%")
    add(hb, "alert", title="The disk is at 95%")
    assert "95%" in said(hb)["text"]
    add(hb, "alert", title="The disk is at 99%")
    assert [one["title"] for one in hb.json("concern", "list")["concerns"]] == ["The disk is at 99%"]
    assert silent(hb, march(8, "17:45"))


@pytest.mark.parametrize(
    ("first", "second"),
    [(["change"], ["alert"]), (["due", "--due", "17:15"], ["due", "--due", "17:45"])],
    ids=["kind", "due time"],
)
def test_a_new_kind_or_due_time_is_said_again_despite_dedup_and_the_near_copy_rule(hb, webhook, first, second):
    add(hb, *first, title="The ferry to the island leaves from the north pier")
    said(hb)
    add(hb, *second, title="The ferry to the island leaves from the north pier")
    assert hb.chain(now=march(8, "17:45")).code == 0
    assert len(webhook.texts()) == 2


@pytest.mark.parametrize(("kind", "times"), [("approval", 3), ("payment", 3), ("stalled", 3), ("failed", 1)])
def test_only_what_waits_on_the_user_returns_daily_and_three_times_at_most(hb, kind, times):
    add(hb, kind)
    assert [hb("run", now=march(day)).code for day in range(8, 12)] == [0] * times + [1] * (4 - times)


def test_a_concern_that_is_done_does_not_return(hb):
    add(hb, "approval")
    said(hb)
    assert silent(hb, march(8, "22:15"))
    hb("concern", "done", "shed", code=0)
    assert hb.json("concern", "list")["concerns"] == []
    assert silent(hb, march(9))


def test_a_concern_closed_while_it_is_being_worded_is_not_sent(hb, webhook):
    add(hb, "alert")
    assert hb.chain(["gate", "roll", "topic", "dedup", "compose"]).code == 0
    hb("concern", "done", "shed", code=0)
    hb("send", code=1)
    assert webhook.texts() == []


def test_passing_kinds_expire_after_48_hours_and_that_is_logged(hb):
    passing = {"completed", "change", "in_progress", "suggestion", "conversation"}
    for kind in [*passing, "failed", "alert"]:
        add(hb, kind, key=kind)
    hb("pause", code=0)
    for time, expired in (("17:14", set()), ("17:15", passing)):
        hb.now = march(10, time)
        assert held(hb) == "paused"
        assert {key for key, state in concern_states(hb).items() if state == "expired"} == expired
        assert len(events(hb, "expired")) == len(expired)


def test_a_concern_past_its_own_expiry_is_never_said(hb):
    add(hb, "alert", "--expires", "20m")
    assert silent(hb, march(8, "17:45"))
    assert "shed" in events(hb, "expired")[0]


def test_task_kinds_share_one_message_a_day(hb):
    titles = {"completed": "The photo backup", "approval": "The roof quote", "conversation": "The trip plan"}
    for kind, title in titles.items():
        add(hb, kind, title=title, key=kind)
    first = said(hb)
    assert first["card"]["title"] == "The roof quote"
    assert "2 more are waiting" in first["text"]
    assert "The photo backup" not in first["text"]
    add(hb, "failed", title="The nightly build")
    add(hb, "change", title="The gate number", key="gate")
    assert said(hb, now=march(8, "17:45"))["sub"] == "gate"
    assert silent(hb, march(8, "18:15"))
    next_day = said(hb, now=march(9))["text"]
    assert "The nightly build" in next_day
    assert "The photo backup" not in next_day


def test_a_reminder_waits_for_its_time_in_the_configured_zone(hb, webhook):
    hb.configure('timezone = "Asia/Shanghai"\n' + NO_DICE + webhook.settings + NO_WAIT)
    add(hb, "due", "--due", "tomorrow 10:00")
    assert silent(hb, "2027-03-09T01:59:00+00:00")
    assert said(hb, now="2027-03-09T02:00:00+00:00")["sub"] == "shed"


@pytest.mark.parametrize(
    ("every", "first", "second"),
    [
        ("daily", "2027-03-13T10:00:00-05:00", "2027-03-14T10:00:00-04:00"),
        ("friday", "2027-03-12T18:00:00-05:00", "2027-03-19T18:00:00-04:00"),
        ("mon,thu", "2027-03-15T10:00:00-04:00", "2027-03-18T10:00:00-04:00"),
        ("每周五", "2027-03-19T10:00:00-04:00", "2027-03-26T10:00:00-04:00"),
        ("8h", "2027-03-09T10:00:00-05:00", "2027-03-09T18:00:00-05:00"),
        ("monthly", "2027-03-31T10:00:00-04:00", "2027-04-30T10:00:00-04:00"),
    ],
)
def test_a_recurrence_keeps_its_wall_clock_time(hb, webhook, every, first, second):
    hb.configure('timezone = "America/New_York"\n' + NO_DICE + webhook.settings)
    add(hb, "due", "--due", first, "--every", every)
    said(hb, now=first)
    assert hb.json("concern", "list", now=first)["concerns"][0]["next_at"] == second


def test_after_a_gap_a_recurring_reminder_is_said_once_and_then_keeps_its_schedule(hb):
    add(hb, "due", "--due", "18:00", "--every", "daily")
    said(hb, now=march(14, "12:15"))
    assert silent(hb, march(14, "12:45"))
    assert said(hb, now=march(14, "18:15"))["sub"] == "shed"


OBSTACLES = {
    "idle": ("", ["heard", "The train is at six"], "idle"),
    "cap": ("[limits]\ndaily_cap = 1\n", ["send", "Rain at five."], "cap"),
    "cooldown": ("", ["send", "Rain at five."], "cooldown"),
    "inferred pause": ("", ["heard", "leave me alone"], "paused"),
    "pause": ("", ["pause", "3d"], "paused"),
    "quiet": ('[limits]\nactive_hours = "09:00-12:00"\n', None, "quiet"),
    "off": ("enabled = false\n", None, "off"),
}


@pytest.mark.parametrize("obstacle", OBSTACLES)
def test_each_kind_passes_only_the_gates_it_is_exempt_from(hb, webhook, obstacle):
    settings, command, reason = OBSTACLES[obstacle]
    hb.configure(settings + NO_DICE + webhook.settings)
    if command:
        hb(*command, code=0)
    add(hb, "approval", key="task")
    add(hb, "due", "--due", "17:15", key="due")
    add(hb, "alert", key="alert")
    add(hb, "alert", "--urgent", key="urgent")
    passing = {"off": [], "quiet": ["urgent"], "pause": ["urgent"]}.get(obstacle, ["urgent", "alert", "due"])
    assert [said(hb)["sub"] for _ in passing] == passing
    assert held(hb) == reason


def test_an_urgent_alert_is_one_sentence(hb):
    add(hb, "alert", "--urgent", "--detail", "The sensor is wet. The pump is off.", title="Water in the cellar")
    text = said(hb, now=march(9, "03:00"))["text"]
    assert "Water in the cellar" in text
    assert text.count(".") == 1


def test_alerts_have_their_own_cap_of_five_a_day(hb):
    for number in range(6):
        add(hb, "alert", key=f"disk{number}")
    assert [hb("run").code for _ in range(6)] == [0] * 5 + [1]
    add(hb, "due", "--due", "17:15")
    assert said(hb)["sub"] == "shed"
    assert said(hb, now=march(9, "09:15"))["major"] == "concern"


def test_a_refused_concern_waits_for_the_next_beat(hb, webhook):
    add(hb, "alert")
    webhook.answer = {"ok": False}
    hb("run", code=3)
    webhook.answer = {"ok": True}
    assert said(hb, now=march(8, "17:45"))["sub"] == "shed"
    assert len(hb.log("sent_content")) == 1


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["add", "gossip", "Rent"], "kind"),
        (["add", "alert", " "], "title"),
        (["add", "due", "Rent"], "due"),
        (["add", "due", "Rent", "--due", "soonish"], "soonish"),
        (["add", "due", "Rent", "--every", "blue moon"], "blue moon"),
        (["add", "payment", "Rent", "--amount", "4400"], "currency"),
        (["add", "payment", "Rent", "--amount", "44.00", "--currency", "CNY"], "minor units"),
        (["add", "payment", "Rent", "--url", "javascript:pay()"], "url"),
        (["add", "payment", "Rent", "--urgent"], "urgent"),
        (["done", "missing"], "missing"),
    ],
)
def test_a_wrong_concern_is_a_usage_error_that_names_the_fault(hb, arguments, named):
    assert named in hb("concern", *arguments, code=2).err
    assert events(hb, "added") == []


@pytest.mark.parametrize(
    ("typed", "due"),
    [
        ("Jan 5 10:00", "2028-01-05T10:00"),
        ("1月5日 10:00", "2028-01-05T10:00"),
        ("friday 9:00", "2027-12-24T09:00"),
        ("上午9点", "2027-12-18T09:00"),
    ],
)
def test_a_partial_time_that_has_passed_means_the_next_one(hb, typed, due):
    assert hb.json("concern", "add", "due", "Dentist", "--due", typed, now="2027-12-17 16:00")["due"][:16] == due


def test_an_agent_that_words_one_task_leaves_the_others_waiting(hb):
    for key, title in (("backup", "The backup"), ("build", "The nightly build")):
        hb("concern", "add", "failed", title, "--key", key, code=0)
    hb.chain(["roll", "topic"])
    hb("record", "concern", "backup", "The backup failed.", code=0)
    assert "nightly build" in said(hb, now=march(9))["text"]


def test_a_status_word_of_another_program_is_no_silence_marker(hb):
    hb("concern", "add", "alert", "Ceph left HEALTH_OK", code=0)
    assert "HEALTH_OK" in said(hb)["text"]


@pytest.mark.parametrize(
    ("url", "code"), [("https://user:pass1234@example.com/", 2), ("https://example.com/?token=a1b2", 0)]
)
def test_a_link_with_a_login_is_refused_but_one_with_its_own_token_is_not(hb, url, code):
    hb("concern", "add", "approval", "The roof quote", "--url", url, code=code)
    hb("run", code=1 if code else 0)


@pytest.mark.parametrize("command", ["status", "why", "report", "concern list"])
def test_looking_at_a_later_time_lets_nothing_expire(hb, command):
    hb("concern", "add", "suggestion", "Try the new bakery", code=0)
    before = hb.files()
    hb(*command.split(), now=march(20), code=0)
    assert hb.files() == before


def test_a_deadline_is_mentioned_and_a_title_closes_it(hb):
    hb("concern", "add", "payment", "Rent", "--due", "2027-03-20", code=0)
    assert "due 2027-03-20." in said(hb)["text"]
    hb("concern", "done", "rent", code=0)
    assert "Rent" not in hb("concern", "list").out


@pytest.mark.parametrize(
    ("due", "warning"), [("tomorrow 6:00", "until 2027-03-09 09:00"), ("2026-03-08 9:00", "has passed")]
)
def test_adding_a_reminder_says_if_it_will_not_come_on_time(hb, due, warning):
    assert warning in hb("concern", "add", "due", "Flight", "--due", due, code=0).out
