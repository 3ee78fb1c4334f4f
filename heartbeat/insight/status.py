"""Where things stand: `status` for people, `probe` for programs."""

from typing import Any

from heartbeat.core import clock
from heartbeat.core.clock import DAY, FOREVER, MINUTE, SLOT, span_text
from heartbeat.core.outcome import Go
from heartbeat.insight.columns import columns
from heartbeat.listen.listening import listen
from heartbeat.policy import gates
from heartbeat.policy.gates import Situation
from heartbeat.policy.posture import ANSWER_WINDOW, at_risk
from heartbeat.policy.questions import question_state
from heartbeat.policy.timing import base_probability
from heartbeat.steps.odds import current_mode
from heartbeat.steps.upkeep import live_beat
from heartbeat.store import agenda, messages
from heartbeat.store.home import Home
from heartbeat.store.situation import situation

MOST_HOPS = 100
NEVER_HEARD = "never, so nothing counts as ignored, nothing is learned and no tracked question is asked"


def probe(home: Home) -> Go:
    if failure := listen(home):
        raise failure
    now = situation(home)
    found = _conversation(home, now)
    return Go(f"{found['state']}: the user last wrote {_ago(home, now.last_heard) or 'never'}", **found)


def status(home: Home) -> Go:
    now, limits, state = situation(home), home.settings.limits, home.ledger.state
    found, mode = _conversation(home, now), current_mode(home)
    hold, next_at = next(gates.holds(now), None), None if state.source_trouble else _next_possible(now, mode)
    last = next(iter(messages.latest(home.ledger, home.now + DAY)), None)
    left = max(0, limits.daily_cap - now.sent_today)
    calls = state.model_calls_on(clock.day_start(home.now, home.zone))
    waiting = len(agenda.waiting_concerns(home.ledger, home.now))
    next_time = "now" if next_at == home.now else next_at and clock.short_time(next_at, home.now, home.zone)
    rows = {
        "state": found["state"] + (f"; holding ({hold.reason}): {hold.sentence}" if hold else ""),
        "posture": f"{now.posture.name}; mode {mode}; policy {home.settings.timing.policy}",
        "budget": f"{left} of {limits.daily_cap} messages left today; {calls} model calls made",
        "user last heard": _ago(home, now.last_heard) or NEVER_HEARD,
        "sources": state.source_trouble or ", ".join(source.type for source in home.settings.sources),
        "last message": f"{_ago(home, last.at)}, {last.major} / {last.sub}" if last else _ago(home, now.last_sent),
        "next possible": next_time or "not until something changes",
        "pending question": found["pendingQuestion"],
        "concerns": "; ".join(filter(None, (f"{waiting} waiting" if waiting else "", state.concern_trouble))),
        "channel": home.settings.channel.type + _channel_trouble(home),
    }
    fields = {
        "enabled": home.settings.enabled,
        "hold": hold and hold.reason,
        "posture": now.posture.name,
        "mode": mode,
        "budget_left": left,
        "model_calls_today": calls,
        "last_message_at": clock.iso(last.at if last else now.last_sent, home.zone),
        "next_possible_at": clock.iso(next_at, home.zone),
        "concerns_waiting": waiting,
        "concern_trouble": state.concern_trouble or None,
        "source_trouble": state.source_trouble or None,
        "channel": home.settings.channel.type,
        "channel_trouble": state.channel_trouble or None,
        "note": None if now.last_heard else f"the user was heard {NEVER_HEARD}",
    }
    return Go(columns((name, text or "none") for name, text in rows.items()), **found, **fields)


def _conversation(home: Home, now: Situation) -> dict[str, Any]:
    asked = [(question, question_state(question, home.now)) for question in agenda.questions(home.ledger)]
    pending = next((question.wording for question, state in asked if state in ("open", "stale")), None)
    return {
        "state": _state(home, now, bool(pending)),
        "lastUserMessageAt": clock.iso(now.last_heard, home.zone),
        "lastUserMessageAgeMinutes": now.last_heard and max(0, int((home.now - now.last_heard) // MINUTE)),
        "proactiveCountToday": now.sent_today + now.alerts_today,
        "pendingQuestion": pending,
        "unansweredQuestions": [question.direction for question, state in asked if state == "unanswered"],
    }


def _state(home: Home, now: Situation, has_question: bool) -> str:
    if at_risk(now.state, now.now):
        return "risk"
    if live_beat(home):
        return "proactive"
    spoke_last = (now.last_sent or 0) > (now.last_heard or 0)
    if not spoke_last and clock.within(now.last_heard, home.settings.limits.idle, now.now):
        return "responding"
    return "waiting" if has_question or (spoke_last and clock.within(now.last_sent, ANSWER_WINDOW, now.now)) else "idle"


def _next_possible(now: Situation, mode: str) -> float | None:
    """When small talk could next go out, if the user does not write meanwhile."""
    zone = now.settings.timezone
    tomorrow = clock.day_start(now.now, zone, 1)
    if not now.settings.modes[mode].coefficient or not now.settings.timing.coefficient:
        return None
    for _ in range(MOST_HOPS):
        ends = [hold.until or FOREVER for hold in gates.holds(now)]
        if not base_probability(now.settings.modes[mode], clock.minute_of_day(clock.local(now.now, zone))):
            ends.append(clock.slot_start(now.now, zone) + SLOT)
        if not ends or max(ends) == FOREVER:
            return None if ends else now.now
        now = now._replace(now=max(ends), sent_today=now.sent_today if max(ends) < tomorrow else 0)
    return None


def _channel_trouble(home: Home) -> str:
    state = home.ledger.state
    if not state.refusals and not state.unknowns:
        return ""
    what = f"refused the last {state.refusals}" if state.refusals else f"did not confirm the last {state.unknowns}"
    resting = home.now < state.channel_rests_until
    rest = f"; backing off until {clock.short_time(state.channel_rests_until, home.now, home.zone)}" * resting
    return f" {what}: {state.channel_trouble}{rest}"


def _ago(home: Home, at: float | None) -> str:
    return f"{clock.short_time(at, home.now, home.zone)} ({span_text(home.now - at)} ago)" if at else ""
