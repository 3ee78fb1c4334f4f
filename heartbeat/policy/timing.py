"""The probability table."""

from heartbeat.policy.posture import HUSHED, Posture
from heartbeat.settings.schema import Mode


def base_probability(mode: Mode, minute_of_day: int) -> float:
    bucket = minute_of_day // 30 * 30
    return next((chance for node, chance in reversed(mode.time_buckets) if node <= bucket), 0.0)


def table_factor(posture: Posture) -> float:
    return 0.5 if posture is HUSHED else 1.0
