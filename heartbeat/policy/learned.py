"""The learned timing policy: speak when this person is likelier than usual to be there."""

from datetime import datetime

from heartbeat.core.clock import DAY, HOUR, local
from heartbeat.policy.gates import Situation
from heartbeat.policy.habits import Habits, presence, visits_a_day

WATCH_FIRST = 1 * DAY
TRUST_AFTER = 2 * DAY
BAR = 1.0
STEEPNESS = 10
LEAST, MOST = 0.02, 10.0
USUAL_ANSWER_RATE = 0.3
PRIOR_MESSAGES = 4
LATELY_WEIGHT, USUAL_WEIGHT, ABSENCE_WEIGHT = 0.9, 0.65, 0.15
BUDGET_STEP = 0.1
WAIT = 0.5


def shrunk_rate(answered: int, sent: int) -> float:
    return (answered + PRIOR_MESSAGES * USUAL_ANSWER_RATE) / (sent + PRIOR_MESSAGES)


def learned_factor(now: Situation, habits: Habits, answers: float, table_factor: float) -> tuple[float, str]:
    """The factor, and its reason in words."""
    trust = min(1, (now.now - habits.first - WATCH_FIRST) / (TRUST_AFTER - WATCH_FIRST))
    if trust <= 0 or now.last_heard is None:
        return table_factor, "too little is known yet, so the table stands"
    around, better_soon = _hour_merit(habits, local(now.now, now.settings.timezone))
    lately, usual = visits_a_day(habits, now.now)
    away = max(2, (now.now - now.last_heard) / HOUR)
    activity = lately**LATELY_WEIGHT / usual**USUAL_WEIGHT * (away / 8) ** -ABSENCE_WEIGHT
    merit = around * activity * better_soon**-WAIT
    # Each message spent raises the bar, which keeps the rest of the budget for better slots.
    bar = BAR * (1 + BUDGET_STEP * (now.sent_today + min(now.ignored, 3)))
    # Someone who answers most messages is there whenever they are called on.
    welcome = min(1, max(0, (answers - 0.45) / 0.15))
    bar *= 1 - 0.3 * welcome
    # The floor keeps exploring, less and less as an absence grows.
    floor = max(LEAST * min(1, 48 / away), table_factor * welcome)
    factor = min(MOST, max(floor, (merit / bar) ** STEEPNESS))
    return table_factor ** (1 - trust) * factor**trust, _in_words(now, around, lately / usual, better_soon, answers)


def _hour_merit(habits: Habits, moment: datetime) -> tuple[float, float]:
    """Presence now, and how much better it is in an hour: a message now would cool that slot down."""
    hour = moment.hour + moment.minute / 60
    around = presence(habits, moment.weekday(), hour)
    return around, max(1, presence(habits, moment.weekday(), hour + 1) / around)


def _in_words(now: Situation, around: float, trend: float, better_soon: float, answers: float) -> str:
    often = "often" if around > 1.25 else "seldom" if around < 0.8 else "sometimes"
    parts = [f"the user is {often} around at this hour"]
    if not 0.7 < trend < 1.3:
        parts.append(f"has written {'more' if trend > 1 else 'less'} than usual lately")
    parts.append(f"answers about {answers:.0%} of messages")
    if now.ignored:
        parts.append(f"left the last {now.ignored} unanswered")
    return ", ".join(parts) + ("; a better hour is near" if better_soon > 1.15 else "")


def typical_factor(habits: Habits, moment: datetime, now: float, answers: float) -> float:
    return 1.0
