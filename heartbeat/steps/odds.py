"""The probability of speaking now, with each of its factors."""

from typing import Any, NamedTuple

from heartbeat.core import clock
from heartbeat.core.clock import DAY, HOUR
from heartbeat.core.outcome import UsageError
from heartbeat.policy.gates import Situation
from heartbeat.policy.posture import Answers, infer_mode
from heartbeat.policy.timing import base_probability, table_factor
from heartbeat.store import messages, words
from heartbeat.store.home import Home

ANSWERS_SPAN, ANSWERS_COUNT = 30 * DAY, 20
REGULARITY_DAYS = 14


class Odds(NamedTuple):
    probability: float
    factors: dict[str, Any]
    why: str = ""


def current_mode(home: Home) -> str:
    try:
        return home.settings.mode_named(infer_mode(home.ledger.state, home.now))
    except UsageError:  # The model chose a mode that has since left the settings.
        return home.settings.mode_named("default")


def odds(home: Home, now: Situation, mode_name: str) -> Odds:
    mode, timing = home.settings.modes[mode_name], home.settings.timing
    base = base_probability(mode, clock.minute_of_day(clock.local(now.now, home.zone)))
    tabled = base * mode.coefficient * timing.coefficient
    factors: dict[str, Any] = {"base": base, "mode_coefficient": mode.coefficient, "coefficient": timing.coefficient}
    factors |= {"policy": timing.policy, "posture": now.posture.name}
    if timing.policy == "score":
        return _scored(
            home, now, min(1, tabled / (max(chance for _, chance in mode.time_buckets) if base else 1)), factors
        )
    factor, why = table_factor(now.posture), ""
    if timing.policy == "learned" and now.state.habits and tabled:
        from heartbeat.policy.learned import learned_factor

        factor, why = learned_factor(now, mode, recent_answers(home))
    return Odds(round(min(1.0, tabled * factor), 6), factors | {"policy_factor": round(factor, 4)}, why)


def recent_answers(home: Home) -> Answers:
    since = max(home.now - ANSWERS_SPAN, words.first_heard(home.ledger))
    return messages.answers(home.ledger, since, home.now, ANSWERS_COUNT)


def _scored(home: Home, now: Situation, openness: float, factors: dict[str, Any]) -> Odds:
    from heartbeat.policy.score import BURST, score_terms

    days = sum(
        words.count_between(home.ledger, now.now - (ago + 1) * DAY, now.now - ago * DAY, 1)
        for ago in range(REGULARITY_DAYS)
    )
    burst = words.count_between(home.ledger, now.last_heard - HOUR, now.last_heard, BURST) if now.last_heard else 0
    terms = score_terms(now, openness, days / REGULARITY_DAYS, recent_answers(home).rate, burst)
    why = ", ".join(f"{name} {value:.2f}" for name, value in terms.items())
    return Odds(float(openness > 0 and terms["score"] > terms["threshold"]), factors | terms, why)
