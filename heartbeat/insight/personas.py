"""The users of a simulation: built-in ones who react, or a replay of someone's real times."""

from collections.abc import Callable
from datetime import date, timedelta, tzinfo
from pathlib import Path
from random import Random
from typing import NamedTuple

from heartbeat.core import clock
from heartbeat.core.clock import MINUTE
from heartbeat.core.files import read_text
from heartbeat.core.outcome import UsageError
from heartbeat.listen.sources.rows import Unreadable, instant
from heartbeat.settings.schema import Settings

MAX_ACTIVITY_BYTES = 20_000_000
DAYTIME, MORNING, EVENING, NIGHT = range(8, 23), range(9, 13), range(18, 23), (20, 21, 22, 23, 0, 1)
OFFICE_BREAKS = (12, 18, 19, 20, 21)


class Persona(NamedTuple):
    # When they are around, by the day and by the share of the run that is gone.
    hours: Callable[[date, float], range | tuple[int, ...]]
    visits: int  # conversations that they start each day
    answers: float  # of messages that come while they are around
    otherwise: float  # and of the rest
    picky: bool = False


PERSONAS = {
    "responsive": Persona(lambda *_: DAYTIME, 1, 0.8, 0.8),
    "night-owl": Persona(lambda *_: NIGHT, 2, 0.8, 0.05),
    "office": Persona(lambda day, _: OFFICE_BREAKS if day.weekday() < 5 else DAYTIME, 2, 0.7, 0.05),
    "picky": Persona(lambda *_: DAYTIME, 1, 0.9, 0.15, picky=True),
    "drifting": Persona(lambda _, gone: MORNING if gone < 0.5 else EVENING, 2, 0.8, 0.05),
    "gone": Persona(lambda _, gone: () if gone else MORNING, 3, 0, 0),
}


class User(NamedTuple):
    name: str
    first_day: date
    days: int
    writes: list[float]  # when they write unprompted
    reply_to: Callable[
        [float, str], float | None
    ]  # when they answer a message of this time and major
    favourites: list[str]


def built_in_user(name: str, settings: Settings, first_day: date, days: int, seed: int) -> User:
    persona, zone, dice = PERSONAS[name], settings.timezone, Random(seed)
    # From the middle of the table, so that they are not simply the likeliest ones.
    favourites = list(settings.topics)[len(settings.topics) // 2 :][:2] if persona.picky else []

    def hours_on(day: date) -> range | tuple[int, ...]:
        return persona.hours(day, (day - first_day).days / days)

    def reply_to(at: float, major: str) -> float | None:
        moment, luck = clock.local(at, zone), Random(f"{seed}/{at}")
        welcome = major in favourites if persona.picky else moment.hour in hours_on(moment.date())
        answers = luck.random() < (persona.answers if welcome else persona.otherwise)
        return at + luck.randint(2, 25) * MINUTE if answers else None

    writes = [
        clock.on_day(day, dice.choice(hours) * 60 + dice.randrange(60), zone)
        for day in (first_day + timedelta(later) for later in range(days))
        if (hours := hours_on(day))
        for _ in range(persona.visits)
    ]
    return User(name, first_day, days, sorted(writes), reply_to, favourites)


def replayed_user(path: Path, zone: tzinfo) -> User:
    writes = []
    for number, line in enumerate(read_text(path, limit=MAX_ACTIVITY_BYTES).split("\n"), 1):
        if line.strip() and not line.lstrip().startswith("#"):
            try:
                writes.append(instant(line.strip(), zone))
            except Unreadable as trouble:
                raise UsageError(
                    f"{path} line {number} is a line {trouble}; write it like 2027-03-08T17:45"
                ) from None
    if not writes:
        raise UsageError(f"{path} holds no times; write one a line, like 2027-03-08T17:45")
    first, last = (clock.local(at, zone).date() for at in (min(writes), max(writes)))
    return User("replay", first, (last - first).days + 1, sorted(writes), lambda *_: None, [])
