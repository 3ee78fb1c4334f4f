"""The probability table."""

from heartbeat.settings.schema import Mode, Timing


def base_probability(mode: Mode, minute_of_day: int) -> float:
    bucket = minute_of_day // 30 * 30
    return next((chance for node, chance in reversed(mode.time_buckets) if node <= bucket), 0.0)


def tabled_probability(mode: Mode, timing: Timing, minute_of_day: int) -> float:
    """The base with both coefficients. It may be above 1."""
    return base_probability(mode, minute_of_day) * mode.coefficient * timing.coefficient


def peak_probability(mode: Mode) -> float:
    return max((chance for _, chance in mode.time_buckets), default=0)
