"""What words can ask for, or do. The folder listen/acts carries each out."""

from enum import StrEnum, auto

from heartbeat.core.record import Record
from heartbeat.core.tuples import NamedTuple
from heartbeat.core.values import EventSort, Reaction
from heartbeat.language.times.phrase import Span, TimePhrase


class Act(Record):
    pass


class Remind(Act):
    title: str  # empty if they named only the time
    at: float
    every: str = ""
    until: float | None = None  # the end of a series


class Gap(StrEnum):
    """What keeps a request from being carried out."""

    NO_TIME = auto()
    WHICH_HALF = auto()
    PAST = auto()
    TOO_OFTEN = auto()
    WHICH_ONE = auto()


class Unclear(Act):
    gap: Gap
    title: str
    lead: Span | None = None  # of "an hour before", which does not say before what


class LetGo(Act):
    """They drop a request that was unclear."""


class Change(Act):
    """A change to a reminder. With no target it is the one that was last spoken of."""

    target: str = ""
    names_a_reminder: bool = False  # so it is meant for us, even if it answers no message
    takes_every_match: bool = False
    place: int | None = None  # among several that fit, as in "the second one"


class Move(Change):
    to: TimePhrase | None = None
    and_to: tuple[TimePhrase, ...] = ()  # the further times of a series
    by: Span | None = None
    is_earlier: bool = False
    may_be_new: bool = False  # as 提前一小时提醒我 is, if there is no reminder to move
    is_snooze: bool = False  # which moves one occurrence, and not a series


class Done(Change):
    pass


class Keep(Change):
    """They take back the cancelling of a reminder."""


class Cancel(Change):
    in_days: int | None = None  # only the occurrence of today (0) or tomorrow
    is_for_the_week: bool = False  # or those of this week
    is_while_away: bool = False  # or those of the time away that they have told of
    has_exceptions: bool = False  # which cannot be followed, so that nothing is done


class AskForQuiet(Act):
    until: float | None  # None if they name no end
    starts_at: float | None = None  # None for at once
    is_busy: bool = False  # they are only occupied, and not tired of the messages


class Resume(Act):
    was_kidding: bool = False  # which takes back only a request that it plainly refers to
    is_back: bool = False  # from a meeting or the like, which ends no other quiet
    at_any_hour: bool = False
    at_usual_pace: bool = False


class GoodNight(Act):
    pass


class Closed(NamedTuple):
    """Minutes from midnight. A later wish of the same name takes its place."""

    name: str
    weekdays: tuple[int, ...] = tuple(range(7))
    start: int = 0
    end: int = 1440


class SetHours(Act):
    closed: tuple[Closed, ...] = ()
    at_work: bool = False
    spared: Closed | None = None  # a break in the working day, on which they may be written to


class Direction(StrEnum):
    LESS = auto()
    MORE = auto()


class SetPace(Act):
    direction: Direction


class Mute(Act):
    topic: str  # empty for that of the last message
    is_plain: bool = True  # "no more films" is a request only if films are a topic


class Unmute(Act):
    topic: str


class React(Act):
    reaction: Reaction


class Remember(Act):
    text: str


class StateFact(Act):
    """No request: they only said something lasting about themselves."""

    text: str


class RetractFact(Act):
    """No request either: what they once stated no longer holds."""

    text: str


class Forget(Act):
    text: str  # empty for what they said last
    is_plain: bool = True  # "forget the bike" is a request only if something is kept about it
    is_for_all: bool = False


class TellOfEvent(Act):
    title: str
    at: float
    has_time: bool
    sort: EventSort = EventSort.OCCASION
    noun: str = ""  # such as "job interview", for asking how it went
    whose: str = ""  # such as "dad"; empty for the user's own
    ends_at: float | None = None
