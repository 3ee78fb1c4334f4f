"""The score policy: no dice, only a sum and the posture's threshold."""

from heartbeat.core import clock
from heartbeat.core.clock import DAY, HOUR, MINUTE
from heartbeat.policy.gates import Situation

BURST = 10
COST_HALF_LIFE = 6 * HOUR


def score_terms(
    situation: Situation, openness: float, regularity: float, answers: float, burst: int
) -> dict[str, float]:
    """`regularity` is the share of recent days with words.

    `burst` counts the messages of the last conversation.
    """
    now, settings = situation.at, situation.settings
    moment = clock.local(now, settings.timezone)
    silence = max(0, now - max(situation.last_heard or 0, situation.last_sent or 0))
    trust = 0.5 + 0.5 * (regularity + answers) / 2 if situation.last_heard else 0.5
    need = min(1, silence / DAY + situation.mood.lowness(now))
    cost = (1.5 + 0.3 if clock.is_late_night(moment) else 0.5) * (0.8 if burst >= BURST else 1)
    cost *= 0.5 ** (silence / COST_HALF_LIFE)
    score = 0.3 * trust + 0.4 * need + 0.2 * openness - 0.6 * cost
    minute = clock.minute_of_day(moment)
    at_work = clock.in_windows(settings.timing.working_hours, moment.weekday(), minute)
    share = 0.3 if at_work and not clock.within(situation.last_heard, 10 * MINUTE, now) else 1
    terms = {"score": score * share, "trust": trust, "need": need, "openness": openness}
    terms |= {"cost": cost, "share_at_work": share}
    rounded = {name: round(value, 4) for name, value in terms.items()}
    return rounded | {"threshold": situation.posture.threshold}
