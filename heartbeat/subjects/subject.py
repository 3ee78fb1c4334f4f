"""What every kind of message must be able to say about itself."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar, Self

from heartbeat.core.record import Record
from heartbeat.core.tick import Tick
from heartbeat.core.tuples import NamedTuple
from heartbeat.core.values import Button, Draft, Message, PromptTask, Rank, Receipt, Style
from heartbeat.policy.gates import Situation
from heartbeat.store.beats import StoredSubject
from heartbeat.store.home import Home
from heartbeat.store.journal import Journal

if TYPE_CHECKING:
    from heartbeat.compose.desk import Desk, Worded


class Scene(NamedTuple):
    """What a kind looks at to find something to say."""

    home: Home
    tick: Tick
    journal: Journal
    situation: Situation


class Subject(Record):
    """The one thing that a message is about. A kind of message is a subclass.

    Its fields are kept with the beat as JSON, under the class's name, so renaming either needs a
    migration. The methods stand in the order of the steps that call them, and a kind overrides
    those in which it differs from plain small talk.
    """

    kind: ClassVar[str]  # its name in the logs and in --json
    has_topic: ClassVar[bool] = False  # its major and sub can be liked, and are learned about
    once_a_day: ClassVar[bool] = False  # `dedup` holds it if its major and sub went out today
    # It must get out: if the model or the screen objects, its offline wording goes as written.
    must_be_sent: ClassVar[bool] = False
    falls_back: ClassVar[bool] = False  # to its offline wording, if a model's will not do
    is_grounded: ClassVar[bool] = False  # it always rests on the user's words, a concern or an item
    buttons: ClassVar[tuple[Button, ...]] = (Button.UP, Button.DOWN, Button.PAUSE)

    major: str
    sub: str
    style: Style = Style.SHARE
    rank: Rank = Rank.SMALL_TALK  # which gates it passes
    refused_at: float = 0  # the channel's last refusal of it, if that puts it behind all others

    # gate, roll and topic

    @classmethod
    def candidates(cls, scene: Scene) -> Iterable[Self]:
        """What it could say now, best first. The first to pass the gates is taken."""
        return ()

    @property
    def gives_way(self) -> bool:
        """Whether it has been refused so often that small talk may roll before it."""
        return False

    def public_fields(self, desk: Desk) -> dict[str, object]:
        """For `topic --json`."""
        return {}

    def chances(self) -> dict[str, float]:
        """The chances with which it was drawn, for the log."""
        return {}

    # compose

    def prompt_task(self, desk: Desk) -> PromptTask | None:
        """None when code alone words it."""
        return None

    def from_model(self, desk: Desk, worded: Worded) -> Draft:
        """The draft around a model's screened text. It may raise Hold."""
        return Draft(worded.text, by_model=worded.text)

    def on_unworded(self, desk: Desk) -> None:
        """The model made nothing of it that could be sent."""

    def offline(self, desk: Desk) -> Draft:
        raise TypeError(f"{type(self).__name__} has no wording of its own")

    # send and record

    @classmethod
    def named(cls, scene: Scene, major: str, sub: str) -> Self | None:
        """The subject that `record MAJOR SUB` means, if it is of this kind."""
        return None

    def is_told_by(self, home: Home, text: str) -> bool:
        """Whether a text from another chain can only be about this."""
        return False

    def as_worded(self, home: Home, text: str) -> Self:
        """The part of it that counts as said, when a script or an agent wrote the text."""
        return self

    def as_it_stands(self, scene: Scene) -> Self:
        """Asked just before the claim. Raises Hold if it is no longer to be said."""
        return self

    def on_sent(self, home: Home, message: Message, receipt: Receipt) -> None:
        """It went out, or may have."""

    def on_refused(self, scene: Scene, receipt: Receipt) -> None:
        """The channel surely did not take it."""

    # Between the steps

    def stored(self) -> StoredSubject:
        return {"type": type(self).__name__} | self.as_dict()

    @classmethod
    def from_stored(cls, stored: StoredSubject) -> Self:
        fields = {name: value for name, value in stored.items() if name != "type"}
        return cls(**fields).replace(style=Style(stored["style"]), rank=Rank(stored["rank"]))


class FixedSubject(Subject):
    """A kind that needs no dice and is no concern. Its major and sub name the one that waits."""

    is_grounded: ClassVar[bool] = True

    @classmethod
    def named(cls, scene: Scene, major: str, sub: str) -> Self | None:
        waiting = cls.candidates(scene) if major == cls.major else ()
        return next((one for one in waiting if one.sub == sub), None)


def holds_whole(text: str, title: str) -> bool:
    """Whether the title stands in the text, and not as a piece of a longer word."""
    words = r"\s+".join(map(re.escape, (title.rstrip(".。") or title).split()))
    edge = "(?:(?<![a-z0-9])|(?![a-z0-9]))"
    return bool(re.search(f"{edge}{words}{edge}", text, re.IGNORECASE))
