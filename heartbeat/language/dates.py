"""A time as a person would say it."""

from datetime import datetime

from heartbeat.core.clock import WEEKDAYS
from heartbeat.language.phrases import table

_NEAR_DAYS = {-1: "yesterday", 0: "today", 1: "tomorrow"}


def in_words(language: str, moment: datetime, now: datetime) -> str:
    """Such as "yesterday at 15:00", or "on Friday 12 March at 09:00"."""
    words = table(language, "wording")["time"]
    far = "this_year" if moment.year == now.year else "another_year"
    return str(words[_NEAR_DAYS.get((moment.date() - now.date()).days, far)]).format(
        clock=f"{moment:%H:%M}",
        weekday=WEEKDAYS[language][moment.weekday()],
        day=moment.day,
        month=words["months"][moment.month - 1],
        year=moment.year,
    )
