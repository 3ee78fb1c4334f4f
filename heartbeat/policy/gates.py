"""The checks that every message passes."""

from collections.abc import Callable, Iterator
from datetime import timedelta

from heartbeat.core import clock
from heartbeat.core.causes import Cause
from heartbeat.core.clock import DAY, FOREVER, MINUTE, within
from heartbeat.core.outcome import Hold
from heartbeat.core.tuples import NamedTuple
from heartbeat.core.values import Pair, Rank
from heartbeat.policy.posture import Posture
from heartbeat.policy.state import RISK_SPAN, ChannelHealth, Mood, Pause, Quiet, Risk
from heartbeat.policy.wishes import Wishes
from heartbeat.settings.schema import Settings

ALERTS_A_DAY = 5  # and as many urgent ones
LONG_ABSENCE = 30 * DAY
AFTER_TURNING_AWAY = 30 * MINUTE
CLEARANCE = 15 * MINUTE
PROMISES_REST = 30 * MINUTE
MORNING = 6 * 60


class Situation(NamedTuple):
    """Everything that the rules look at."""

    at: float
    settings: Settings
    posture: Posture
    pause: Pause
    quiet: Quiet
    mood: Mood
    risk: Risk
    channel: ChannelHealth
    last_heard: float | None = None
    last_sent: float | None = None  # reminders and alerts aside
    last_timely: float | None = None  # the last of those
    next_reminder: float | None = None
    occupied_until: float | None = None  # the end of an event of their own that is going on
    ranks_today: tuple[Rank, ...] = ()  # of each message that went out today
    pairs_today: frozenset[Pair] = frozenset()
    ignored: int = 0
    wishes: Wishes = Wishes()  # `settings` has them applied

    @property
    def sent_today(self) -> int:
        """The messages that count toward the daily cap."""
        return sum(not rank.is_timely for rank in self.ranks_today)


def off(situation: Situation) -> Hold | None:
    return None if situation.settings.enabled else Hold(Cause.OFF())


def paused(situation: Situation) -> Hold | None:
    pause = situation.pause
    if not pause.stands(situation.at):
        return None
    return Hold(Cause.PAUSED_FOR_GOOD() if pause.until == FOREVER else Cause.PAUSED(), pause.until)


def asked_for_quiet(situation: Situation) -> Hold | None:
    asked, now, zone = situation.quiet, situation.at, situation.settings.timezone
    if within(asked.asked_at, FOREVER, now):
        if asked.waits_for_words:
            return Hold(Cause.AWAITS_WORDS())
        if now < asked.until:
            return Hold(Cause.LEFT_ALONE(), asked.until)
    if now < asked.busy_end(now):
        return Hold(Cause.BUSY(), asked.busy_end(now))
    if asked.good_night_at and within(asked.good_night_at, 8 * DAY, now):
        said = clock.local(asked.good_night_at, zone)
        next_dawn = MORNING if clock.minute_of_day(said) < MORNING else MORNING + 1440
        dawn = clock.on_day(said.date(), next_dawn, zone)
        morning = clock.next_in_windows(situation.settings.limits.active_hours, dawn, zone) or dawn
        if now < morning:
            return Hold(Cause.GOOD_NIGHT(), morning)
    return None


def quiet(situation: Situation) -> Hold | None:
    settings = situation.settings
    opens = clock.next_in_windows(settings.limits.active_hours, situation.at, settings.timezone)
    return None if opens == situation.at else Hold(Cause.QUIET(), opens)


def idle(situation: Situation) -> Hold | None:
    wait, heard = situation.settings.limits.idle, situation.last_heard
    if wait and heard and situation.at < heard + wait:
        return Hold(Cause.USER_WROTE(ago=_since(heard, situation)), heard + wait)
    turned_away = situation.mood.turned_away_at
    if wait and turned_away and within(turned_away, AFTER_TURNING_AWAY, situation.at):
        return Hold(Cause.TURNED_AWAY(), turned_away + AFTER_TURNING_AWAY)
    return None


def cap(situation: Situation) -> Hold | None:
    return _spent(situation, Cause.CAP, situation.sent_today, situation.settings.limits.daily_cap)


def alert_cap(situation: Situation) -> Hold | None:
    return _spent(situation, Cause.ALERT_CAP, situation.ranks_today.count(Rank.ALERT))


def urgent_cap(situation: Situation) -> Hold | None:
    return _spent(situation, Cause.URGENT_CAP, situation.ranks_today.count(Rank.URGENT))


def cooldown(situation: Situation) -> Hold | None:
    wait = situation.settings.limits.cooldown * situation.posture.cooldown
    return _too_soon(situation, Cause.COOLDOWN, situation.last_sent, wait)


def slower_pace(situation: Situation) -> Hold | None:
    """A message that was left out cools down like a sent one, or the next roll would make it up."""
    wait = situation.settings.limits.cooldown * situation.posture.cooldown
    at = situation.wishes.passed_over_at
    return (
        _too_soon(situation, Cause.SLOWER_PACE, at, wait) if within(at, DAY, situation.at) else None
    )


def clearance(situation: Situation) -> Hold | None:
    """Small talk keeps clear of reminders and alerts, on either side."""
    gap, coming = min(CLEARANCE, situation.settings.limits.cooldown), situation.next_reminder
    if coming and coming < situation.at + gap:
        return Hold(Cause.BEFORE_REMINDER(), coming + gap)
    return _too_soon(situation, Cause.AFTER_REMINDER, situation.last_timely, gap)


def risk(situation: Situation) -> Hold | None:
    if situation.risk.heard_at and situation.risk.stands(situation.at):
        return Hold(Cause.RISK(), situation.risk.heard_at + RISK_SPAN)
    return None


def occupied(situation: Situation) -> Hold | None:
    until = situation.occupied_until
    return Hold(Cause.OCCUPIED(), until) if until and situation.at < until else None


def low(situation: Situation) -> Hold | None:
    until = situation.mood.hard_time_ends(situation.at)
    return Hold(Cause.LOW(), until) if until else None


def absent(situation: Situation) -> Hold | None:
    if situation.last_heard and situation.at - situation.last_heard >= LONG_ABSENCE:
        return Hold(Cause.ABSENT(span=_since(situation.last_heard, situation)))
    return None


def backoff(situation: Situation) -> Hold | None:
    return _resting(situation, situation.channel.rests_until)


def short_backoff(situation: Situation) -> Hold | None:
    """A promise waits for a resting channel too, but not for long."""
    latest = _whole_minute(situation.channel.trouble_at or 0) + PROMISES_REST
    return _resting(situation, min(situation.channel.rests_until, latest))


Gate = Callable[[Situation], Hold | None]
GATES: tuple[Gate, ...] = (
    *(off, paused, asked_for_quiet, quiet, occupied, idle, cap, alert_cap, urgent_cap),
    *(cooldown, slower_pace, clearance, risk, low, absent, backoff, short_backoff),
)

_FORCEABLE: set[Gate] = set(GATES) - {off, paused, asked_for_quiet, occupied, risk, low}
_CONCERN: set[Gate] = {alert_cap, urgent_cap, slower_pace, clearance, risk, low, absent, backoff}
_TIMELY: set[Gate] = _CONCERN | {asked_for_quiet, occupied, idle, cap, cooldown}
EXEMPTIONS: dict[Rank, set[Gate]] = {
    Rank.SMALL_TALK: {alert_cap, urgent_cap, short_backoff},
    Rank.PERSONAL: {alert_cap, urgent_cap, slower_pace, low, short_backoff},
    Rank.CONCERN: _CONCERN,
    Rank.TASK: _CONCERN,
    Rank.REMINDER: _TIMELY,
    Rank.ASKED: _TIMELY | {quiet},
    Rank.REPLY: set(GATES) - {off},
    Rank.LATE_REPLY: set(GATES) - {off, quiet},
    Rank.ALERT: _TIMELY - {alert_cap},
    Rank.URGENT: set(GATES) - {off, urgent_cap},
    Rank.SAFETY: set(GATES) - {off},
    Rank.LATE_SAFETY: set(GATES) - {off, quiet},
}


class Verdict(NamedTuple):
    gate: str
    hold: Hold | None
    is_skipped: bool


def holds(
    situation: Situation, rank: Rank = Rank.SMALL_TALK, forced: bool = False
) -> Iterator[Hold]:
    """What stops a message of this rank, in the gates' order."""
    skipped = _skipped(rank, forced)
    return (hold for gate in GATES if gate not in skipped and (hold := gate(situation)))


def first_hold(
    situation: Situation, rank: Rank = Rank.SMALL_TALK, forced: bool = False
) -> Hold | None:
    return next(holds(situation, rank, forced), None)


def explain(situation: Situation, rank: Rank, forced: bool) -> Iterator[Verdict]:
    """Every gate's verdict, for a dry run."""
    for gate in GATES:
        yield Verdict(gate.__name__, gate(situation), gate in _skipped(rank, forced))


def _skipped(rank: Rank, forced: bool) -> set[Gate]:
    return EXEMPTIONS[rank] | _FORCEABLE if forced else EXEMPTIONS[rank]


def _spent(
    situation: Situation, cause: Cause, used: int, allowed: int = ALERTS_A_DAY
) -> Hold | None:
    if used < allowed:
        return None
    tomorrow = clock.day_start(situation.at, situation.settings.timezone, 1)
    return Hold(cause(used=used, allowed=allowed), tomorrow)


def _too_soon(situation: Situation, cause: Cause, last: float | None, wait: float) -> Hold | None:
    if not wait or last is None or situation.at >= _whole_minute(last) + wait:
        return None
    return Hold(cause(ago=_since(_whole_minute(last), situation)), _whole_minute(last) + wait)


def _resting(situation: Situation, until: float) -> Hold | None:
    if situation.at < until and within(situation.channel.trouble_at, DAY, situation.at):
        return Hold(Cause.BACKOFF(trouble=situation.channel.trouble), until)
    return None


def _whole_minute(at: float) -> float:
    """So that a tick two hours later is not a few seconds short."""
    return at // MINUTE * MINUTE


def _since(at: float, situation: Situation) -> timedelta:
    return timedelta(seconds=situation.at - at)
