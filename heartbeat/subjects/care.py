"""A quiet check-in after a conversation that ended low. Code words it: no advice, quiz or echo."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, ClassVar, Self

from heartbeat.core.causes import Cause
from heartbeat.core.clock import DAY, HOUR, WEEK
from heartbeat.core.outcome import Hold
from heartbeat.core.values import Button, Draft, Rank
from heartbeat.store import messages
from heartbeat.subjects.subject import FixedSubject, Scene

if TYPE_CHECKING:
    from heartbeat.compose.desk import Desk

SOONEST = 4 * HOUR
TIMES_A_WEEK = 2


class Care(FixedSubject):
    kind: ClassVar[str] = "care"
    buttons: ClassVar[tuple[Button, ...]] = (Button.PAUSE,)

    major: str = "care"
    sub: str = "check-in"
    rank: Rank = Rank.PERSONAL

    @classmethod
    def candidates(cls, scene: Scene) -> Iterator[Self]:
        if is_owed(scene) and scene.tick.now >= (scene.situation.mood.low_at or 0) + SOONEST:
            yield cls()

    def public_fields(self, desk: Desk) -> dict[str, object]:
        return {"draft": self.offline(desk).text}

    def offline(self, desk: Desk) -> Draft:
        is_grave = desk.situation.mood.is_grave(desk.tick.now)
        return Draft(desk.one_of("care_grave" if is_grave else "care"))

    def as_it_stands(self, scene: Scene) -> Self:
        if not any(self.candidates(scene)):
            raise Hold(Cause.CARE_SETTLED())
        return self


def is_owed(scene: Scene) -> bool:
    """Now, or once its hours have passed. After words of risk the safety message stands for it."""
    settings, situation, now = scene.home.settings, scene.situation, scene.tick.now
    if not (
        situation.mood.hard_time_ends(now) and settings.care.enabled and settings.may_be_personal
    ):
        return False
    earlier = messages.times_of(scene.home.ledger, Care.kind, now - WEEK)
    since = min(situation.mood.low_at or now, now - DAY)
    is_spent = len(earlier) >= TIMES_A_WEEK or any(at > since for at in earlier)
    return not is_spent and not situation.risk.stands(now)
