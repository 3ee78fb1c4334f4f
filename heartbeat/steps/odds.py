"""The probability of speaking now, with each of its factors."""

from heartbeat.core import clock
from heartbeat.core.clock import DAY, HOUR
from heartbeat.core.remarks import Remark
from heartbeat.core.tuples import NamedTuple
from heartbeat.policy.gates import Situation
from heartbeat.policy.learned import learned_factor
from heartbeat.policy.posture import Answers
from heartbeat.policy.score import BURST, score_terms
from heartbeat.policy.timing import base_probability, peak_probability, tabled_probability
from heartbeat.settings.schema import Policy
from heartbeat.store import messages, words
from heartbeat.store.home import Home

ANSWERS_SPAN, ANSWERS_COUNT = 30 * DAY, 20
REGULARITY_DAYS = 14


class Odds(NamedTuple):
    probability: float
    unslowed: float  # what it would be, had the user not asked for fewer messages
    factors: dict[str, object]  # for the probability log and --json
    why: Remark | None = None  # the learned policy's reason
    terms: dict[str, float] | None = None  # the score policy's, which rolls no dice


def odds(home: Home, situation: Situation, mode_name: str) -> Odds:
    mode, timing = home.settings.modes[mode_name], situation.settings.timing
    pace = min(1.0, situation.wishes.pace)
    minute = clock.minute_of_day(clock.local(situation.at, home.zone))
    tabled = tabled_probability(mode, timing, minute)
    factors: dict[str, object] = {
        "base": base_probability(mode, minute),
        "mode_coefficient": mode.coefficient,
        "coefficient": timing.coefficient,
        "policy": timing.policy,
        "posture": situation.posture.name,
    }
    factors |= {"pace": pace} if pace < 1 else {}
    if timing.policy is Policy.SCORE:
        terms = _score_terms(home, situation, min(1, tabled and tabled / peak_probability(mode)))
        speaks = tabled > 0 and terms["score"] > terms["threshold"]
        return Odds(pace if speaks else 0.0, float(speaks), factors | terms, terms=terms)
    factor, why = situation.posture.table_factor, None
    if timing.policy is Policy.LEARNED and tabled and (habits := words.habits(home.ledger)):
        factor, why = learned_factor(situation, habits, mode, recent_answers(home, situation.at))
    factors["policy_factor"] = round(factor, 4)
    unslowed = min(1.0, tabled * factor)
    return Odds(round(unslowed * pace, 6), round(unslowed, 6), factors, why)


def recent_answers(home: Home, now: float) -> Answers:
    since = max(now - ANSWERS_SPAN, words.first_heard(home.ledger))
    return messages.answers(home.ledger, since, now, ANSWERS_COUNT)


def _score_terms(home: Home, situation: Situation, openness: float) -> dict[str, float]:
    ledger, now, heard = home.ledger, situation.at, situation.last_heard
    days_with_words = sum(
        words.count_between(ledger, now - (ago + 1) * DAY, now - ago * DAY, 1)
        for ago in range(REGULARITY_DAYS)
    )
    burst = words.count_between(ledger, heard - HOUR, heard, BURST) if heard else 0
    answers = recent_answers(home, now).rate
    return score_terms(situation, openness, days_with_words / REGULARITY_DAYS, answers, burst)
