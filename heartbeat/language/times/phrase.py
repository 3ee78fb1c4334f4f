"""What a time phrase says, before it is placed in the calendar."""

from dataclasses import dataclass, fields
from enum import Enum, StrEnum, auto

from heartbeat.core.clock import DAY
from heartbeat.core.tuples import NamedTuple


class Span(NamedTuple):
    """Months and days follow the calendar, and seconds do not."""

    months: int = 0
    days: int = 0
    seconds: float = 0

    @property
    def roughly(self) -> float:
        return (self.months * 30 + self.days) * DAY + self.seconds


class Sense(StrEnum):
    """How a span is meant."""

    BARE = auto()
    AHEAD = auto()  # in two hours
    BACK = auto()  # two hours ago
    LASTING = auto()  # for two hours


class Part(Enum):
    """A part of the day: its usual hour, and the hours at which it begins and ends."""

    MORNING = 9, 4, 12
    NOON = 12, 11, 14
    AFTERNOON = 15, 12, 18
    EVENING = 19, 17, 24

    def __init__(self, usual: int, begins: int, ends: int) -> None:
        self.usual = usual
        self.begins = begins
        self.ends = ends


class Half(StrEnum):
    AM = "a"
    PM = "p"


@dataclass(frozen=True)
class TimePhrase:
    """Each field is None if the words do not say. The tables in times.toml name them."""

    # The day, counted from today, this week, this month or this year
    days: int | None = None
    weeks: int | None = None
    months: int | None = None
    years: int | None = None
    # The day, by name
    weekdays: tuple[int, ...] | None = None
    nth: int | None = None  # of that weekday in its month; -1 is the last
    day: int | None = None  # -1 is the month's last
    month: int | None = None
    year: int | None = None
    is_weekend: bool | None = None
    # The time of day
    hour: int | None = None
    minute: int | None = None  # negative for "ten to"
    second: int | None = None
    half: Half | None = None
    part: Part | None = None
    usual_hour: int | None = None  # in place of the part's own, as for "after work"
    is_24_hour: bool | None = None  # as "08:30" is
    has_colon: bool | None = None
    is_same_time: bool | None = None  # as now
    offset: int | None = None  # seconds east of UTC
    # Lengths of time
    span: Span | None = None
    sense: Sense | None = None
    lead: Span | None = None  # so long before the rest
    every: Span | None = None
    repeats: bool | None = None
    but_weekdays: tuple[int, ...] | None = None

    @property
    def names_a_day(self) -> bool:
        named = (self.days, self.weeks, self.months, self.years, self.weekdays, self.day)
        return any(one is not None for one in (*named, self.month, self.year, self.is_weekend))

    @property
    def names_a_time(self) -> bool:
        return any(one is not None for one in (self.hour, self.part, self.half))

    @property
    def recurs(self) -> bool:
        return bool(self.every or self.repeats)

    def said(self) -> dict[str, object]:
        given = ((field.name, getattr(self, field.name)) for field in fields(self))
        return {name: value for name, value in given if value is not None}


class WhichHalf(ValueError):
    """Six o'clock on a named day is as likely to be morning as evening."""
