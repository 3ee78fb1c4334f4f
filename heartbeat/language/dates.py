"""A time, a recurrence or hours as a person would say it."""

from collections.abc import Sequence
from datetime import datetime

from heartbeat.core.clock import HOUR, MINUTE, WEEKDAYS, Windows
from heartbeat.language.phrases import table, wording
from heartbeat.language.times.recurring import read_recurring, recurrence_of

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


def recurrence_in_words(language: str, every: str) -> str:
    """Such as "every Monday and Thursday"."""
    words, recurrence = table(language, "wording")["every"], recurrence_of(read_recurring(every))
    months, days, seconds = recurrence.every
    if recurrence.weekdays and days == 7:
        return str(words["on"]).format(days=_days_in_words(language, recurrence.weekdays))
    lengths = {"year": months / 12, "month": months, "week": days / 7, "day": days}
    lengths |= {"hour": seconds / HOUR, "minute": seconds // MINUTE}
    unit, count = next((unit, int(n)) for unit, n in lengths.items() if n and n == int(n))
    return str(words[unit][count > 1]).format(count=count)


def hours_in_words(language: str, windows: Windows) -> str:
    days_with: dict[str, list[int]] = {}
    for weekday, spans in enumerate(windows):
        if spans:
            days_with.setdefault(", ".join(map(_span, spans)), []).append(weekday)
    parts = (
        hours if len(days) == 7 else f"{_days_in_words(language, days)} {hours}"
        for hours, days in days_with.items()
    )
    return wording(language, "list_separator").join(parts)


def hours_as_settings(windows: Windows) -> str | dict[str, list[str]]:
    """As `limits.active_hours` would be written."""
    if len(set(windows)) == 1 and len(windows[0]) == 1:
        return _span(windows[0][0])
    names = (name[:3].lower() for name in WEEKDAYS["en"])
    return {name: list(map(_span, spans)) for name, spans in zip(names, windows, strict=True)}


def _days_in_words(language: str, weekdays: Sequence[int]) -> str:
    words, names = (
        table(language, "wording")["every"],
        [WEEKDAYS[language][day] for day in weekdays],
    )
    if len(names) > 2 and weekdays[-1] - weekdays[0] == len(names) - 1:
        return str(words["through"]).format(first=names[0], last=names[-1])
    return str(words["and"].join(filter(None, (words["comma"].join(names[:-1]), names[-1]))))


def _span(span: tuple[int, int]) -> str:
    ends = (divmod(minute if minute <= 1440 else minute - 1440, 60) for minute in span)
    return "-".join(f"{hour:02}:{minute:02}" for hour, minute in ends)
