"""The rules of policy/, and the store's queries that carry a rule, called directly."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from heartbeat.core.clock import DAY, HOUR, MINUTE
from heartbeat.core.values import Delivery, Rank, Receipt
from heartbeat.policy import gates, habits
from heartbeat.policy.concerns import Concern, Kind, latest_occurrence, merge, priority
from heartbeat.policy.learned import learned_factor
from heartbeat.policy.posture import DAILY, Answers
from heartbeat.policy.recurrence import occurrence_after
from heartbeat.policy.roulette import TopicRecord, learn
from heartbeat.policy.state import ChannelHealth, Mood, Pause, Quiet, Risk
from heartbeat.steps.run import Options, open_home
from heartbeat.store import beats, messages
from heartbeat.store.beats import Beat, Stage
from tests.support.content import march

NOON = datetime(2027, 3, 8, 12, tzinfo=UTC).timestamp()
BERLIN = ZoneInfo("Europe/Berlin")


@pytest.fixture
def home(hb):
    hb.configure('timezone = "UTC"\n')
    opened = open_home(Options(str(hb.home)))
    yield opened
    opened.close()


@pytest.fixture
def calm(home):
    return gates.Situation(NOON, home.settings, DAILY, Pause(), Quiet(), Mood(), Risk(), ChannelHealth())


@pytest.mark.parametrize(
    ("change", "passing"),
    [
        ({"pause": Pause(NOON, NOON + HOUR)}, {"urgent", "safety", "late_safety", "reply", "late_reply"}),
        ({"at": NOON - 9 * HOUR}, {"urgent", "safety", "asked", "reply"}),
        ({"last_sent": NOON - MINUTE}, set(Rank) - {"small_talk", "personal", "concern", "task"}),
        ({"risk": Risk(NOON)}, set(Rank) - {Rank.SMALL_TALK, Rank.PERSONAL}),
        ({"ranks_today": (Rank.ALERT,) * 5}, set(Rank) - {Rank.ALERT}),
        ({"ranks_today": (Rank.REMINDER,) * 50}, set(Rank)),
    ],
)
def test_which_ranks_pass_a_closed_gate(calm, change, passing):
    assert {rank for rank in Rank if not gates.first_hold(calm._replace(**change), rank)} == passing


@pytest.mark.parametrize(
    "change", [{"risk": Risk(NOON)}, {"pause": Pause(NOON, NOON + HOUR)}, {"quiet": Quiet(NOON, NOON + HOUR)}]
)
def test_force_passes_nothing_that_the_user_said(calm, change):
    assert gates.first_hold(calm._replace(**change), forced=True)


def test_each_message_sent_today_raises_the_bar_for_the_next(calm):
    known = None
    for days_ago in range(30, 0, -1):
        for hour in (9, 13, 20):
            known = habits.add_visit(known, datetime.fromtimestamp(NOON - days_ago * DAY, UTC).replace(hour=hour))

    def whole_day(sent):
        slots = (calm._replace(at=NOON + half * HOUR / 2, ranks_today=(Rank.SMALL_TALK,) * sent) for half in range(20))
        return sum(learned_factor(slot, known, calm.settings.modes["default"], Answers(0, 0, 0))[0] for slot in slots)

    assert whole_day(0) > whole_day(1) > whole_day(3)


def test_a_topic_that_was_used_lately_rests():
    records = [TopicRecord("art", f"{days}", "share", 2, 1, NOON - days * DAY) for days in (0, 1, 3, 9)]
    today, yesterday, rested, long_ago = learn(records, NOON).subs.values()
    assert today < yesterday < rested == long_ago


def test_of_two_steps_that_read_one_beat_only_the_first_advances_it(home):
    beats.start(home.ledger, Beat(None, NOON, Stage.CHOSEN, "default"))
    read = beats.current(home.ledger)
    composing = read._replace(stage=Stage.COMPOSING)
    assert [beats.advance(home.ledger, read, composing) for _ in range(2)] == [True, False]
    assert not beats.close(home.ledger, read)


def test_words_answer_only_the_last_message_before_them(hb, home):
    hb.configure('[limits]\ncooldown = "0m"\n')
    hb("send", "Rain at five.", now=march(8, "12:00"), code=0)
    hb("send", "The market opens on Friday.", now=march(8, "12:30"), code=0)
    hb("heard", "Good to know", now=march(8, "12:40"), code=0)
    assert [message.answered for message in messages.between(home.ledger, NOON, NOON + DAY)] == [False, True]


@given(st.lists(st.sampled_from(Delivery), max_size=20))
def test_a_channel_rests_only_after_three_refusals_in_a_row(statuses):
    health = ChannelHealth()
    for status in statuses:
        health = health.after(Receipt(status), NOON, 0)
    assert (health.rests_until > NOON) == (statuses[-3:] == [Delivery.REFUSED] * 3)


@given(st.sampled_from(["daily", "weekdays", "friday", "monthly", "3d", "yearly"]), st.integers(0, 800 * 24))
def test_an_occurrence_is_later_and_keeps_the_wall_clock(every, hours):
    start, after = datetime(2027, 1, 31, 20, tzinfo=BERLIN).timestamp(), NOON + hours * HOUR
    at = occurrence_after(every, start, after, BERLIN)
    assert (at > after, datetime.fromtimestamp(at, BERLIN).hour) == (True, 20)
    assert occurrence_after(every, start, at - 1, BERLIN) == at


@given(st.sampled_from(["daily", "90m", "monday", "monthly"]), st.integers(8 * 24, 400 * 24))
def test_a_late_reminder_stands_for_the_last_occurrence_that_has_passed(every, hours):
    reminder = merge(None, Concern("pill", Kind.DUE, "The pill", due=NOON, every=every), NOON, BERLIN)
    now = NOON + hours * HOUR
    latest = latest_occurrence(reminder, now, BERLIN)
    assert latest <= now < occurrence_after(every, NOON, latest, BERLIN)


def test_what_was_never_said_goes_before_a_repeat():
    repeat = Concern("quote", Kind.APPROVAL, "The quote", said_times=1)
    assert priority(Concern("backup", Kind.FAILED, "The backup")) < priority(repeat)
