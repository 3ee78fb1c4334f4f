"""All the reminders that are due, in one message."""

from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING, ClassVar, Self

from heartbeat.core.values import Draft, Rank
from heartbeat.policy.asked import is_punctual
from heartbeat.policy.concerns import Concern, Kind
from heartbeat.subjects.promise import Promise
from heartbeat.subjects.subject import Scene

if TYPE_CHECKING:
    from heartbeat.compose.desk import Desk

# One piece on every channel, so that all of a message arrives or none. The rest go a tick later.
MOST_BYTES = 1900
BYTES_FOR_WORDING = 50  # for each: its bullet, and the time at which it was due


class Reminders(Promise):
    concern_kinds: ClassVar[Collection[Kind]] = {Kind.DUE}

    @classmethod
    def rank_of(cls, concern: Concern) -> Rank:
        return Rank.REMINDER

    @classmethod
    def candidates(cls, scene: Scene) -> Iterator[Self]:
        """Refused ones never join fresh ones, and go singly until the channel takes something."""
        waiting, deliveries = cls.waiting(scene), scene.situation.channel.deliveries
        fresh = [one for one in waiting if not one.tries.was_singled_out]
        cleared = [
            one
            for one in waiting
            if one.tries.channel_took_another(deliveries) and not one.tries.is_suspect
        ]
        if together := fresh or cleared or waiting[:1]:
            yield cls.about(*_as_many_as_fit(together))
        # If the hours hold that message, those whose time the user named still go.
        if punctual := [
            one for one in together if is_punctual(one, scene.tick.now, scene.tick.zone)
        ]:
            yield cls.about(*_as_many_as_fit(punctual)).replace(rank=Rank.ASKED)

    def public_fields(self, desk: Desk) -> dict[str, object]:
        return super().public_fields(desk) | {"draft": self.offline(desk).text}

    def offline(self, desk: Desk) -> Draft:
        due, words = self.unchanged_concerns(desk.home), desk.concerns
        warning = words.repeat_warning(due)
        if len(due) == 1:
            return Draft(desk.joined(words.in_full(due[0]), warning), card=words.card(due[0]))
        lines = [desk.say("several_reminders"), *map(words.as_a_line, due), warning]
        return Draft("\n".join(filter(None, lines)), card=words.card(due[0]._replace(url="")))


def _as_many_as_fit(reminders: list[Concern]) -> Iterator[Concern]:
    size = 0
    for place, reminder in enumerate(reminders):
        size += len(f"{reminder.title}{reminder.detail}{reminder.url}".encode()) + BYTES_FOR_WORDING
        if place and size > MOST_BYTES:
            return
        yield reminder
