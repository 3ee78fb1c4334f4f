"""Taking back a message that the user objected to. Nothing else is said with it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, ClassVar, Self

from heartbeat.core.clock import DAY, within
from heartbeat.core.values import Button, Draft, Message, Rank, Receipt
from heartbeat.policy.state import Mood
from heartbeat.store.home import Home
from heartbeat.subjects.subject import FixedSubject, Scene

if TYPE_CHECKING:
    from heartbeat.compose.desk import Desk

STILL_OWED = 2 * DAY


class Apology(FixedSubject):
    kind: ClassVar[str] = "apology"
    buttons: ClassVar[tuple[Button, ...]] = ()

    major: str = "apology"
    sub: str = "retraction"
    rank: Rank = Rank.PERSONAL

    @classmethod
    def candidates(cls, scene: Scene) -> Iterator[Self]:
        mood = scene.situation.mood
        if mood.owes_retraction and within(mood.objected_at, STILL_OWED, scene.tick.now):
            yield cls()

    def public_fields(self, desk: Desk) -> dict[str, object]:
        return {"draft": self.offline(desk).text}

    def offline(self, desk: Desk) -> Draft:
        return Draft(desk.say("retraction"))

    def on_sent(self, home: Home, message: Message, receipt: Receipt) -> None:
        home.ledger.change(Mood, lambda mood: mood._replace(owes_retraction=False))
