"""The score policy: no dice, only a sum and the posture's threshold."""

from heartbeat.core import clock
from heartbeat.core.clock import DAY, HOUR, MINUTE
from heartbeat.policy.gates import Situation
from heartbeat.policy.posture import lowness

BURST = 10
COST_HALF_LIFE = 6 * HOUR


def score_terms(now: Situation, openness: float, regularity: float, answers: float, burst: int) -> dict[str, float]:
    """`regularity` is the share of recent days with words; `burst` counts the last conversation's messages."""
    moment = clock.local(now.now, now.settings.timezone)
    silence = max(0, now.now - max(now.last_heard or 0, now.last_sent or 0))
    trust = 0.5 + 0.5 * (regularity + answers) / 2 if now.last_heard else 0.5
    need = min(1, silence / DAY + lowness(now.state, now.now))
    cost = (1.5 + 0.3 if clock.is_late_night(moment) else 0.5) * (0.8 if burst >= BURST else 1)
    cost *= 0.5 ** (silence / COST_HALF_LIFE)
    score = 0.3 * trust + 0.4 * need + 0.2 * openness - 0.6 * cost
    focused = not clock.within(now.last_heard, 10 * MINUTE, now.now)
    if focused and clock.in_windows(now.settings.timing.working_hours, moment.weekday(), clock.minute_of_day(moment)):
        score *= 0.3
    terms = {"score": score, "trust": trust, "need": need, "openness": openness, "cost": cost}
    return {name: round(value, 4) for name, value in terms.items()} | {"threshold": now.posture.threshold}
