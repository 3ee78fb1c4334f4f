"""The values that pass between the folders."""

from collections.abc import Mapping
from enum import IntFlag, StrEnum, auto
from pathlib import Path
from types import MappingProxyType
from typing import Any

from heartbeat.core.tuples import NamedTuple

NOTHING: Mapping[str, Any] = MappingProxyType({})
PRESS = "heartbeat:"  # begins the code that a button sends back
ANSWER_MARK = " → "  # in a memory, between what was asked and the answer
MOST_CACHED = (
    50_000  # more than the memories of a lifetime, each of which a tick works through once
)

Pair = tuple[str, str]
"""A major topic and a sub-topic."""


class Rank(StrEnum):
    """How a message stands toward the gates: see policy.gates.EXEMPTIONS."""

    SMALL_TALK = auto()
    PERSONAL = auto()  # about the user's own life: it passes no gate, but needs no dice
    CONCERN = auto()
    TASK = auto()  # a concern that uses up the day's one task message
    REMINDER = auto()
    ASKED = auto()  # a reminder at the very time that the user named
    REPLY = auto()
    LATE_REPLY = auto()
    ALERT = auto()
    URGENT = auto()
    SAFETY = auto()
    LATE_SAFETY = auto()

    @property
    def is_timely(self) -> bool:
        """It spends no budget, starts no cooldown and expects no answer."""
        return self.is_reply or self in (Rank.REMINDER, Rank.ASKED, Rank.ALERT, Rank.URGENT)

    @property
    def is_reply(self) -> bool:
        return self in (Rank.REPLY, Rank.LATE_REPLY)

    @property
    def is_pressing(self) -> bool:
        return self in (Rank.URGENT, Rank.SAFETY, Rank.LATE_SAFETY)

    @property
    def cannot_wait(self) -> bool:
        """It goes out even when a source cannot tell us whether the user is talking."""
        return self.is_timely or self.is_pressing

    def displaces(self, other: Rank) -> bool:
        """Whether it may take the place of an open beat of the other rank."""
        if self.is_pressing:
            return not other.is_pressing
        return self.is_timely and other in (Rank.SMALL_TALK, Rank.PERSONAL)


class Style(StrEnum):
    ASK = auto()
    SHARE = auto()


class Delivery(StrEnum):
    CLAIMED = auto()
    DELIVERED = auto()
    REFUSED = auto()
    UNKNOWN = auto()


class Reaction(StrEnum):
    NONE = ""
    UP = auto()
    DOWN = auto()
    OBJECTED = auto()
    DISMISSED = auto()


class Role(StrEnum):
    USER = auto()
    ASSISTANT = auto()
    BUTTON = auto()
    RISK = auto()  # words of risk that were not kept, such as those in an overlong row


class Origin(IntFlag):
    """What is known about where words came from. It limits what they can do."""

    DIRECT = 0
    ANSWER = auto()  # nobody else answers there
    HOST = auto()  # they were said to a host assistant
    STRANGER = auto()  # anyone could have written them
    BACKLOG = auto()  # they are from before the source's first read
    EDIT = auto()  # they replace earlier words


class Button(StrEnum):
    UP = auto()
    DOWN = auto()
    PAUSE = auto()
    DONE = auto()
    SNOOZE = auto()


class EventSort(StrEnum):
    """Of an event in the user's life. It decides how it is asked about."""

    OCCASION = auto()
    HEALTH = auto()
    TRIP = auto()
    MOVE = auto()
    START = auto()
    MATTER = auto()  # with no date, such as an illness or a decision


class Link(NamedTuple):
    label: str
    url: str


class Card(NamedTuple):
    """A message's facts, for channels that show them apart from its text."""

    kind: str
    title: str
    amount: str = ""
    detail: str = ""
    label: str = ""
    url: str = ""

    @property
    def link(self) -> Link | None:
        return Link(self.label, self.url) if self.url else None

    def as_json(self) -> dict[str, object]:
        action = {"label": self.label, "url": self.url} if self.label else None
        facts = {"kind": self.kind, "title": self.title, "amount": self.amount}
        return {**facts, "detail": self.detail, "action": action}


class PromptTask(NamedTuple):
    """What a model is asked to write."""

    instruction: str
    about: str  # memories that share its words come first in the prompt
    model: str = ""  # the default one, if empty
    link: str = ""  # one that the draft may hold, though the instruction does not
    may_ask: bool = True
    is_a_question: bool = False  # which it asks in any posture
    facts: str = ""  # what the instruction quotes
    needs_the_talk: bool = True  # and the memories


class Draft(NamedTuple):
    text: str
    by_model: str = ""  # the part of the text that a model wrote
    card: Card | None = None
    made_with: Mapping[str, object] = NOTHING  # its settings, logged if the user objects
    uses_up: tuple[str, ...] = ()  # the keys of its feed or search item
    is_grounded: bool = False  # it rests on the user's words, a concern or a fresh item
    feed: str = ""  # the name of the feed that its item came from


class Message(NamedTuple):
    id: str
    at: float
    began: float  # when its beat opened
    kind: str
    rank: Rank
    major: str
    sub: str
    style: Style
    has_topic: bool  # its major and sub are a topic, which can be liked and learned about
    text: str
    status: Delivery = Delivery.CLAIMED
    platform_id: str = ""
    answered: bool = False
    reaction: Reaction = Reaction.NONE
    recalled: bool = False
    is_grounded: bool = False
    feed: str = ""


class Receipt(NamedTuple):
    status: Delivery
    detail: str = ""
    platform_id: str = ""
    retry_after: float = 0
    quoted: str = ""  # a command's own complaint: shown, never logged
    is_outage: bool = False  # refused for a cause that has nothing to do with this message
    server_broke: bool = False  # unknown after a 500, 502 or 504, which seldom means delivered


class Place(NamedTuple):
    """Where a child command runs, and its environment."""

    folder: Path | None
    variables: Mapping[str, str]

    def telling(self, more: Mapping[str, str]) -> Place:
        return self._replace(variables={**self.variables, **more})


class Audio(NamedTuple):
    data: bytes
    format: str


class Letter(NamedTuple):
    """A message as it is handed over for delivery."""

    id: str
    text: str
    card: Card | None = None
    audio: Audio | None = None
    buttons: tuple[Button, ...] = ()


class Turn(NamedTuple):
    """One row of a conversation."""

    at: float
    role: Role
    text: str
    sender: str = ""
    origin: Origin = Origin.DIRECT
