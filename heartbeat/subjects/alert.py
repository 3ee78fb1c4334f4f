"""An alert: something has happened that the user should know at once."""

from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING, ClassVar, Self

from heartbeat.core.values import Button, Draft, Rank
from heartbeat.policy.concerns import Concern, Kind
from heartbeat.subjects.promise import Promise
from heartbeat.subjects.subject import Scene

if TYPE_CHECKING:
    from heartbeat.compose.desk import Desk


class Alert(Promise):
    concern_kinds: ClassVar[Collection[Kind]] = {Kind.ALERT}
    buttons: ClassVar[tuple[Button, ...]] = ()

    @classmethod
    def rank_of(cls, concern: Concern) -> Rank:
        return Rank.URGENT if concern.urgent else Rank.ALERT

    @classmethod
    def candidates(cls, scene: Scene) -> Iterator[Self]:
        """The first plain one and the first urgent one, since their gates differ."""
        waiting = cls.waiting(scene)
        for is_urgent in (True, False):
            if first := next((one for one in waiting if one.urgent == is_urgent), None):
                yield cls.about(first)

    def public_fields(self, desk: Desk) -> dict[str, object]:
        return super().public_fields(desk) | {"draft": self.offline(desk).text}

    def offline(self, desk: Desk) -> Draft:
        (alert,), words = self.unchanged_concerns(desk.home), desk.concerns
        text = words.in_one_sentence(alert) if alert.urgent else words.in_full(alert)
        return Draft(desk.joined(text, words.repeat_warning([alert])), card=words.card(alert))
