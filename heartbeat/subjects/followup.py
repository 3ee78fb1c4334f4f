"""Asking how an event went: once, and afterwards."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, ClassVar, Self

from heartbeat.core.causes import Cause
from heartbeat.core.outcome import Hold
from heartbeat.core.values import Draft, Message, PromptTask, Rank, Receipt, Style
from heartbeat.policy.events import Event
from heartbeat.store import events
from heartbeat.store.home import Home
from heartbeat.subjects.care import Care, is_owed
from heartbeat.subjects.subject import FixedSubject, Scene

if TYPE_CHECKING:
    from heartbeat.compose.desk import Desk, Worded


class Followup(FixedSubject):
    """Its sub is the event's sort, since the logs keep it for good."""

    kind: ClassVar[str] = "followup"
    falls_back: ClassVar[bool] = True

    major: str = "followup"
    style: Style = Style.ASK
    rank: Rank = Rank.PERSONAL
    key: str

    @classmethod
    def candidates(cls, scene: Scene) -> Iterator[Self]:
        settings = scene.home.settings
        if not (settings.followups.enabled and settings.may_be_personal):
            return
        has_asked_today = any(
            major in (cls.major, Care.major) for major, _ in scene.situation.pairs_today
        )
        due = [] if has_asked_today else events.to_ask_about(scene.home.ledger, scene.tick.now)
        if due and not is_owed(scene):
            yield from (cls(sub=event.sort, key=event.key) for event in due)

    def public_fields(self, desk: Desk) -> dict[str, object]:
        event = self._event(desk)
        return {
            "title": None if event.is_private else event.title,
            "draft": self.offline(desk).text,
        }

    def prompt_task(self, desk: Desk) -> PromptTask | None:
        if (event := self._event(desk)).is_private:
            return None
        told = desk.quoted(title=event.title, question=self.offline(desk).text)
        instruction = desk.say("prompt.followup", data=told)
        return PromptTask(instruction, event.title, is_a_question=True, facts=told)

    def from_model(self, desk: Desk, worded: Worded) -> Draft:
        if not desk.events.is_the_question(self._event(desk), worded.text):
            raise Hold(Cause.NOT_THE_QUESTION())
        return super().from_model(desk, worded)

    def offline(self, desk: Desk) -> Draft:
        return Draft(desk.events.question(self._event(desk)))

    def as_it_stands(self, scene: Scene) -> Self:
        if all(one.key != self.key for one in self.candidates(scene)):
            raise Hold(Cause.EVENT_SETTLED())
        return self

    def on_sent(self, home: Home, message: Message, receipt: Receipt) -> None:
        events.delete(home.ledger, self.key)

    def _event(self, desk: Desk) -> Event:
        for event in events.to_ask_about(desk.home.ledger, desk.tick.now):
            if event.key == self.key:
                return event
        raise Hold(Cause.EVENT_SETTLED())
