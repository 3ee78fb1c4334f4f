"""The model's one short reply to the user's first words after small talk. It asks nothing back."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, ClassVar, Self

from heartbeat.core.causes import Cause
from heartbeat.core.clock import HOUR, within
from heartbeat.core.outcome import Hold
from heartbeat.core.values import Button, Draft, Message, PromptTask, Rank, Receipt
from heartbeat.policy import gates
from heartbeat.store import replies
from heartbeat.store.home import Home
from heartbeat.subjects.subject import FixedSubject, Scene

if TYPE_CHECKING:
    from heartbeat.compose.desk import Desk, Worded


class Response(FixedSubject):
    kind: ClassVar[str] = "reply"
    buttons: ClassVar[tuple[Button, ...]] = ()
    major: str = "reply"
    sub: str = "chat"
    rank: Rank = Rank.REPLY
    id: int | None

    @classmethod
    def candidates(cls, scene: Scene) -> Iterator[Self]:
        for owed in replies.owed(scene.home.ledger):
            if not owed.text and within(owed.at, HOUR, scene.tick.now) and _is_welcome(scene):
                yield cls(id=owed.id)

    def prompt_task(self, desk: Desk) -> PromptTask:
        """It gets one try: a late or a canned reply is worse than none."""
        replies.remove(desk.home.ledger, self.id)
        return PromptTask(desk.say("prompt.respond"), about="", may_ask=False)

    def from_model(self, desk: Desk, worded: Worded) -> Draft:
        if "?" in worded.text or "？" in worded.text:
            raise Hold(Cause.ASKS_BACK())
        return super().from_model(desk, worded)

    def offline(self, desk: Desk) -> Draft:
        raise Hold(Cause.MODEL_SILENT())

    def as_it_stands(self, scene: Scene) -> Self:
        if not _is_welcome(scene):
            raise Hold(Cause.REPLY_SETTLED())
        return self

    def on_sent(self, home: Home, message: Message, receipt: Receipt) -> None:
        replies.remove(home.ledger, self.id)


def _is_welcome(scene: Scene) -> bool:
    return not any(
        gate(scene.situation) for gate in (gates.paused, gates.asked_for_quiet, gates.risk)
    )
