"""The learned policy: speak at this person's best hours, on the days when they are around."""

from functools import lru_cache

from heartbeat.core.clock import DAY, Windows, in_windows, local, minute_of_day
from heartbeat.core.remarks import Code, Remark
from heartbeat.core.tuples import NamedTuple
from heartbeat.policy import habits
from heartbeat.policy.gates import Situation
from heartbeat.policy.habits import Habits
from heartbeat.policy.posture import IGNORED_TO_HUSH, Answers
from heartbeat.policy.timing import base_probability, peak_probability
from heartbeat.settings.schema import Mode, Settings

# Tuned on replays of real people's times: see docs/benchmarks.md.
BAR = 0.5  # the merit at which the factor is 1
STEEPNESS = 40  # nearly a threshold, so that the budget goes to the best slots
MOST = 10.0
EXPLORE = 0.03
USUAL_PEAK = 0.7  # the default mode's, so a warmer mode or a larger coefficient lowers the bar
TABLE_WEIGHT, BEST_WEIGHT, SOON_WEIGHT = 0.05, 1.3, 2.2
SOON_SLOTS = 4
TALKATIVE, TALKATIVE_WEIGHT = 1.5, 1.05  # visits a day
STEP = 0.02
WELCOME_FROM, WELCOME_AT = 0.5, 0.65


class Slot(NamedTuple):
    presence: float  # as a multiple of their average
    of_best: float  # its worth as a share of the day's best
    of_soon: float  # and of the best in the next two hours, which a message now would cool down


class Why(Code):
    UNKNOWN = "timing", "too little is known yet, so the table stands"
    OFTEN = "timing", "the user is often around at this hour"
    SOMETIMES = "timing", "the user is sometimes around at this hour"
    SELDOM = "timing", "the user is seldom around at this hour"
    MORE = "timing", "has written more than usual lately"
    LESS = "timing", "has written less than usual lately"
    ANSWERS = "timing", "answers about {rate:.0%} of messages"
    IGNORED = "timing", "left the last {count} unanswered"
    ALL = "timing", "{parts}"
    BETTER_SOON = "timing", "{parts}; a better hour is near"


def learned_factor(
    situation: Situation, known: Habits, mode: Mode, answers: Answers
) -> tuple[float, Remark]:
    """The factor on the table's probability, and its reason."""
    settings, table = situation.settings, situation.posture.table_factor
    moment = local(situation.at, settings.timezone)
    if not (trust := _trust(known, situation.at)):
        return table, Why.UNKNOWN()
    slots = _slots(known, mode, settings.limits.active_hours, moment.weekday())
    slot = slots[minute_of_day(moment) // 30]
    lately, usual = habits.visits_a_day(known, situation.at)
    # Each message spent or ignored raises the bar, which keeps the budget for better slots.
    restraint = 1 + STEP * (situation.sent_today + min(situation.ignored, 5))
    if situation.ignored < IGNORED_TO_HUSH:
        restraint /= table  # A hush that was asked for, or pinned, counts in full.
    drive = _activity(lately, usual) * _generosity(settings, mode) / restraint
    factor = table ** (1 - trust) * _factor(slot, drive, answers, table) ** trust
    return factor, _why(slot, lately / usual, answers, situation.ignored)


def typical_factors(
    situation: Situation, known: Habits, mode: Mode, answers: Answers, weekday: int
) -> list[float]:
    """For each half hour of a day on which they are as active as usual, with nothing sent yet."""
    _, usual = habits.visits_a_day(known, situation.at)
    drive = _activity(usual, usual) * _generosity(situation.settings, mode)
    slots = _slots(known, mode, situation.settings.limits.active_hours, weekday)
    return [_factor(slot, drive, answers, 1) ** _trust(known, situation.at) for slot in slots]


def _trust(known: Habits, now: float) -> float:
    """From 0 to 1, over their second and third visit or the second half of the first day."""
    return min(1, max(0, (sum(known.hours) - 1) / 2, 2 * (now - known.first) / DAY - 1))


def _activity(lately: float, usual: float) -> float:
    """Someone who always talks a lot needs no more messages for it."""
    return float(lately / max(1, usual / TALKATIVE) ** TALKATIVE_WEIGHT)


def _generosity(settings: Settings, mode: Mode) -> float:
    return peak_probability(mode) * mode.coefficient * settings.timing.coefficient / USUAL_PEAK


def _factor(slot: Slot, drive: float, answers: Answers, table: float) -> float:
    merit = drive * slot.of_best**BEST_WEIGHT * slot.of_soon**SOON_WEIGHT
    # Someone who answers most messages gets the whole table, in the hours that they keep.
    welcome = min(1, max(0, (answers.eagerness - WELCOME_FROM) / (WELCOME_AT - WELCOME_FROM)))
    floor = max(EXPLORE * slot.of_best**4, table * welcome * min(1, slot.presence) ** 2)
    return float(max(floor, min(MOST, min(2, merit / BAR) ** STEEPNESS)))


@lru_cache(4)
def _slots(known: Habits, mode: Mode, active_hours: Windows, weekday: int) -> list[Slot]:
    around = habits.presence(known, weekend=weekday >= 5)
    worth = [
        chance * prior
        for chance, prior in zip(around, _priors(mode, active_hours, weekday), strict=True)
    ]
    best = max(worth)
    return [
        Slot(around[place], own / best, own / max(worth[place : place + SOON_SLOTS]))
        if own
        else Slot(0, 0, 0)
        for place, own in enumerate(worth)
    ]


@lru_cache(32)
def _priors(mode: Mode, active_hours: Windows, weekday: int) -> list[float]:
    """The configured table breaks ties, and a slot in which it may not speak is worth nothing."""
    return [
        base_probability(mode, minute) ** TABLE_WEIGHT
        if any(in_windows(active_hours, weekday, edge) for edge in (minute, minute + 29))
        else 0
        for minute in range(0, 1440, 30)
    ]


def _why(slot: Slot, trend: float, answers: Answers, ignored: int) -> Remark:
    often = (
        Why.OFTEN if slot.presence > 1.5 else Why.SELDOM if slot.presence < 0.8 else Why.SOMETIMES
    )
    parts = [often()]
    if not 0.7 < trend < 1.3:
        parts.append(Why.MORE() if trend > 1 else Why.LESS())
    parts.append(Why.ANSWERS(rate=answers.rate))
    if ignored:
        parts.append(Why.IGNORED(count=ignored))
    return Why.BETTER_SOON(parts=parts) if 0 < slot.of_soon < 0.9 else Why.ALL(parts=parts)
