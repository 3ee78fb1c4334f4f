"""The checks that every message passes."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from heartbeat.core import clock
from heartbeat.core.clock import DAY, FOREVER, MINUTE, span_text, within
from heartbeat.core.outcome import Hold
from heartbeat.core.values import State
from heartbeat.policy.posture import RISK_SPAN, Posture, at_risk
from heartbeat.settings.schema import Settings

ALERTS_A_DAY = 5
LONG_ABSENCE = 30 * DAY
AFTER_APP_EVENT = 30 * MINUTE
MORNING = 6 * 60


class Situation(NamedTuple):
    """Everything that the rules look at."""

    now: float
    settings: Settings
    state: State
    posture: Posture
    last_heard: float | None
    last_sent: float | None
    sent_today: int
    alerts_today: int
    pairs_today: frozenset[tuple[str, str]]
    ignored: int


def switched_off() -> Hold:
    return Hold("off", "it is switched off (enabled = false, or HEARTBEAT=off)")


def off(now: Situation) -> Hold | None:
    return None if now.settings.enabled else switched_off()


def paused(now: Situation) -> Hold | None:
    state = now.state
    if now.now < state.paused_until and (state.paused_until == FOREVER or within(state.paused_at, FOREVER, now.now)):
        ends = "until `heartbeat resume`" if state.paused_until == FOREVER else "for a while"
        return Hold("paused", f"it was paused {ends}", state.paused_until)
    return None


def asked_for_quiet(now: Situation) -> Hold | None:
    state, zone = now.state, now.settings.timezone
    if within(state.left_alone_at, FOREVER, now.now):
        if state.waits_for_words:
            return Hold("paused", "the user asked to be left alone, and has not written since")
        if now.now < state.left_alone_until:
            return Hold("paused", "the user asked to be left alone", state.left_alone_until)
    if state.good_night_at and within(state.good_night_at, 8 * DAY, now.now):
        said = clock.local(state.good_night_at, zone)
        dawn = clock.on_day(said.date(), MORNING + 1440 * (clock.minute_of_day(said) >= MORNING), zone)
        morning = clock.next_in_windows(now.settings.limits.active_hours, dawn, zone) or dawn
        if now.now < morning:
            return Hold("paused", "the user said good night", morning)
    return None


def quiet(now: Situation) -> Hold | None:
    opens = clock.next_in_windows(now.settings.limits.active_hours, now.now, now.settings.timezone)
    return None if opens == now.now else Hold("quiet", "it is outside the active hours", opens)


def idle(now: Situation) -> Hold | None:
    wait, event = now.settings.limits.idle, now.state.app_event_at
    if wait and now.last_heard and now.now < now.last_heard + wait:
        return Hold("idle", f"the user wrote {span_text(now.now - now.last_heard)} ago", now.last_heard + wait)
    if wait and event and within(event, AFTER_APP_EVENT, now.now):
        return Hold("idle", "the user has just turned away from the chat", event + AFTER_APP_EVENT)
    return None


def cap(now: Situation) -> Hold | None:
    return _spent(now, now.sent_today, now.settings.limits.daily_cap, "messages")


def alert_cap(now: Situation) -> Hold | None:
    return _spent(now, now.alerts_today, ALERTS_A_DAY, "alerts")


def _spent(now: Situation, used: int, allowed: int, what: str) -> Hold | None:
    if used < allowed:
        return None
    tomorrow = clock.day_start(now.now, now.settings.timezone, 1)
    return Hold("cap", f"{used} of {allowed} {what} went out today", tomorrow)


def cooldown(now: Situation) -> Hold | None:
    wait = now.settings.limits.cooldown * now.posture.cooldown
    if not wait or now.last_sent is None:
        return None
    # Whole minutes, so that a tick two hours later is not a few seconds short.
    began = now.last_sent // MINUTE * MINUTE
    if now.now >= began + wait:
        return None
    return Hold("cooldown", f"last message went out {span_text(now.now - began)} ago", began + wait)


def risk(now: Situation) -> Hold | None:
    if now.state.risk_at and at_risk(now.state, now.now):
        return Hold("risk", "no small talk after words that suggested self-harm", now.state.risk_at + RISK_SPAN)
    return None


def absent(now: Situation) -> Hold | None:
    if now.last_heard and now.now - now.last_heard >= LONG_ABSENCE:
        return Hold("absent", f"the user has not written for {span_text(now.now - now.last_heard)}")
    return None


def backoff(now: Situation) -> Hold | None:
    state = now.state
    if now.now < state.channel_rests_until and within(state.channel_trouble_at, DAY, now.now):
        return Hold("backoff", f"the channel is resting: {state.channel_trouble}", state.channel_rests_until)
    return None


Gate = Callable[[Situation], Hold | None]
GATES: tuple[Gate, ...] = (off, paused, asked_for_quiet, quiet, idle, cap, alert_cap, cooldown, risk, absent, backoff)

_FORCED = {quiet, idle, cap, alert_cap, cooldown, absent, backoff}
_CONCERN: set[Gate] = {alert_cap, risk, absent}
_TIMELY: set[Gate] = {asked_for_quiet, idle, cap, cooldown, risk, absent}
EXEMPTIONS: dict[str, set[Gate]] = {
    "": {alert_cap},
    "concern": _CONCERN,
    "task": _CONCERN,
    "due": _TIMELY | {alert_cap},
    "alert": _TIMELY,
    "urgent": _TIMELY | {paused, quiet, backoff},
    "safety": set(GATES) - {off},
    "late_safety": set(GATES) - {off, quiet},
}
PRESSING = ("urgent", "safety", "late_safety")


def holds(now: Situation, rank: str = "", forced: bool = False) -> Iterator[Hold]:
    """What stops a message of this rank, in the gates' order."""
    skipped = EXEMPTIONS[rank] | _FORCED if forced else EXEMPTIONS[rank]
    return (hold for gate in GATES if gate not in skipped and (hold := gate(now)))


def explain(now: Situation, rank: str, forced: bool) -> Iterator[tuple[str, str]]:
    """Each check's name and verdict, for a dry run."""
    stopping = {hold.sentence for hold in holds(now, rank, forced)}
    for gate in GATES:
        hold = gate(now)
        verdict = "pass" if not hold else f"{'HOLD' if hold.sentence in stopping else 'skipped'}: {hold.sentence}"
        yield gate.__name__, verdict
