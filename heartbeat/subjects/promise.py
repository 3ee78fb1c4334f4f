"""What the three kinds of concern share: each reaches the user, or `status` says why not."""

from collections.abc import Collection
from typing import TYPE_CHECKING, ClassVar, Self

from heartbeat.core.causes import Cause
from heartbeat.core.outcome import Hold
from heartbeat.core.values import Button, Message, Rank, Receipt
from heartbeat.policy.concerns import Concern, Kind, State, after_sending, priority, set_aside
from heartbeat.policy.state import IN_A_ROW
from heartbeat.store import concerns
from heartbeat.store.home import Home
from heartbeat.subjects.subject import Scene, Subject, holds_whole

if TYPE_CHECKING:
    from heartbeat.compose.desk import Desk


class Promise(Subject):
    kind: ClassVar[str] = "concern"
    must_be_sent: ClassVar[bool] = True
    is_grounded: ClassVar[bool] = True
    buttons: ClassVar[tuple[Button, ...]] = (Button.DONE, Button.SNOOZE)
    concern_kinds: ClassVar[Collection[Kind]]

    major: str = "concern"
    revisions: dict[str, int]  # by key, of each concern in the message; the first is the sub
    refusals: int = 0

    @classmethod
    def rank_of(cls, concern: Concern) -> Rank:
        raise TypeError(f"{cls.__name__} names no rank")

    @classmethod
    def about(cls, lead: Concern, *others: Concern) -> Self:
        return cls(
            sub=lead.key,
            rank=cls.rank_of(lead),
            revisions={concern.key: concern.revision for concern in (lead, *others)},
            refused_at=lead.tries.refusal_order,
            refusals=lead.tries.refusals if lead.tries.was_singled_out else 0,
        )

    @classmethod
    def waiting(cls, scene: Scene) -> list[Concern]:
        found = concerns.waiting(scene.home.ledger, scene.tick.now, cls.concern_kinds)
        return sorted(found, key=priority)

    @property
    def gives_way(self) -> bool:
        return self.refusals >= IN_A_ROW

    def concerns(self, home: Home) -> list[Concern]:
        """Those of its concerns that have not changed since it was chosen."""
        found = (concerns.find(home.ledger, key) for key in self.revisions)
        return [
            one
            for one in found
            if one and one.state is State.OPEN and one.revision == self.revisions[one.key]
        ]

    def unchanged_concerns(self, home: Home) -> list[Concern]:
        """All of them, or else it holds."""
        found = self.concerns(home)
        if len(found) < len(self.revisions):
            raise Hold(Cause.CONCERN_CHANGED())
        return found

    def public_fields(self, desk: Desk) -> dict[str, object]:
        lead, *others = self.unchanged_concerns(desk.home)
        also = {other.key: desk.concerns.facts(other).title for other in others}
        return {"key": lead.key, **desk.concerns.facts(lead)._asdict(), "also": also}

    @classmethod
    def named(cls, scene: Scene, major: str, sub: str) -> Self | None:
        """An agent that was slower than the beat's timeout has still said its concern."""
        concern = concerns.find(scene.home.ledger, sub) if major == cls.major else None
        if not concern or concern.kind not in cls.concern_kinds:
            return None
        if chosen := next((one for one in cls.candidates(scene) if one.sub == sub), None):
            return chosen
        # Speaking of a reminder before its time does not stand for it.
        is_early = concern.kind is Kind.DUE and (concern.next_at or 0) > scene.tick.now
        return cls.about(concern).replace(revisions={}) if is_early else cls.about(concern)

    def is_told_by(self, home: Home, text: str) -> bool:
        lead = concerns.find(home.ledger, self.sub)
        return bool(lead and holds_whole(text, lead.title))

    def as_worded(self, home: Home, text: str) -> Self:
        """Those after the first count as said only if the text names them."""
        left_out = [one.key for one in self.concerns(home) if not holds_whole(text, one.title)]
        kept = {
            key: self.revisions[key]
            for key in self.revisions
            if key == self.sub or key not in left_out
        }
        return self.replace(revisions=kept)

    def as_it_stands(self, scene: Scene) -> Self:
        self.unchanged_concerns(scene.home)
        return self

    def on_sent(self, home: Home, message: Message, receipt: Receipt) -> None:
        for concern in self.concerns(home):
            concerns.save(home.ledger, after_sending(concern, message, receipt, home.zone))

    def on_refused(self, scene: Scene, receipt: Receipt) -> None:
        home, now, deliveries = scene.home, scene.tick.now, scene.situation.channel.deliveries
        is_alone = len(self.revisions) == 1
        for concern in self.concerns(home):
            if is_alone and not receipt.is_outage and concern.tries.is_hopeless(deliveries):
                concerns.save(home.ledger, set_aside(concern, now, home.zone))
                why = "the channel takes other messages, but not this one"
                scene.journal.event("concern", "set_aside", why, key=concern.key)
            else:
                tries = concern.tries.after_refusal(receipt, now, deliveries)
                concerns.save(home.ledger, concern._replace(tries=tries))
