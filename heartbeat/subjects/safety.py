"""The fixed, caring message that follows words of self-harm."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, ClassVar, Self

from heartbeat.core.causes import Cause
from heartbeat.core.clock import HOUR, within
from heartbeat.core.outcome import Hold
from heartbeat.core.values import Button, Draft, Message, Rank, Receipt
from heartbeat.policy.state import Risk
from heartbeat.store.home import Home
from heartbeat.subjects.subject import FixedSubject, Scene

if TYPE_CHECKING:
    from heartbeat.compose.desk import Desk

FRESH = 2 * HOUR


class Safety(FixedSubject):
    kind: ClassVar[str] = "safety"
    must_be_sent: ClassVar[bool] = True
    buttons: ClassVar[tuple[Button, ...]] = ()
    major: str = "safety"
    sub: str = "check-in"

    @classmethod
    def candidates(cls, scene: Scene) -> Iterator[Self]:
        risk, now = scene.situation.risk, scene.tick.now
        if risk.needs_message(now):
            rank = Rank.SAFETY if within(risk.heard_at, FRESH, now) else Rank.LATE_SAFETY
            yield cls(rank=rank, refused_at=risk.refused_at)

    def public_fields(self, desk: Desk) -> dict[str, object]:
        return {"draft": self.offline(desk).text}

    def offline(self, desk: Desk) -> Draft:
        return Draft(desk.home.settings.safety.message or desk.say("safety"))

    def as_it_stands(self, scene: Scene) -> Self:
        """The words may have aged while the message was on its way."""
        if current := next(self.candidates(scene), None):
            return current
        raise Hold(Cause.SAFETY_SETTLED())

    def on_sent(self, home: Home, message: Message, receipt: Receipt) -> None:
        home.ledger.change(Risk, lambda risk: risk.answered(message.at))

    def on_refused(self, scene: Scene, receipt: Receipt) -> None:
        """A platform may filter its words. It is still tried, but holds no reminder back."""
        if not receipt.is_outage:
            scene.home.ledger.change(Risk, lambda risk: risk._replace(refused_at=scene.tick.now))
