"""The lines that confirm what the user asked for. Those that are owed together are one message."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, ClassVar, Self

from heartbeat.core.causes import Cause
from heartbeat.core.clock import HOUR
from heartbeat.core.outcome import Hold
from heartbeat.core.values import Button, Draft, Message, Rank, Receipt
from heartbeat.store import replies
from heartbeat.store.home import Home
from heartbeat.store.replies import Owed
from heartbeat.subjects.subject import FixedSubject, Scene, holds_whole

if TYPE_CHECKING:
    from heartbeat.compose.desk import Desk

ON_TIME = HOUR


class Reply(FixedSubject):
    kind: ClassVar[str] = "reply"
    must_be_sent: ClassVar[bool] = True
    buttons: ClassVar[tuple[Button, ...]] = ()
    major: str = "reply"
    sub: str = "request"
    ids: Sequence[int]

    @classmethod
    def candidates(cls, scene: Scene) -> Iterator[Self]:
        if owed := [one for one in replies.owed(scene.home.ledger) if one.text]:
            is_late = scene.tick.now - max(one.at for one in owed) > ON_TIME
            yield cls(
                rank=Rank.LATE_REPLY if is_late else Rank.REPLY,
                ids=[one.id for one in owed if one.id],
                refused_at=min(one.refused_at for one in owed),
            )

    def public_fields(self, desk: Desk) -> dict[str, object]:
        return {"draft": self.offline(desk).text}

    def offline(self, desk: Desk) -> Draft:
        return Draft("\n".join(one.text for one in self._still_owed(desk.home)))

    def is_told_by(self, home: Home, text: str) -> bool:
        return any(holds_whole(text, one.text) for one in self._owed(home))

    def as_it_stands(self, scene: Scene) -> Self:
        self._still_owed(scene.home)
        return self

    def on_sent(self, home: Home, message: Message, receipt: Receipt) -> None:
        for reply_id in self.ids:
            replies.remove(home.ledger, reply_id)

    def on_refused(self, scene: Scene, receipt: Receipt) -> None:
        """A line that the channel will not take is given up, so that it holds no later one."""
        if receipt.is_outage:
            return
        for one in self._owed(scene.home):
            if one.refused_at:
                replies.remove(scene.home.ledger, one.id)
            else:
                replies.owe(scene.home.ledger, one._replace(refused_at=scene.tick.now))

    def _owed(self, home: Home) -> list[Owed]:
        return [one for one in replies.owed(home.ledger) if one.id in self.ids]

    def _still_owed(self, home: Home) -> list[Owed]:
        if len(owed := self._owed(home)) < len(self.ids):
            raise Hold(Cause.REPLY_SETTLED())
        return owed
