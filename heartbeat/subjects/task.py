"""Every other concern, one to a message. The task kinds share one message a day."""

from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING, ClassVar, Self

from heartbeat.core.causes import Cause
from heartbeat.core.outcome import Hold
from heartbeat.core.values import Draft, PromptTask, Rank
from heartbeat.policy.asked import asked_rank
from heartbeat.policy.concerns import TASKS, Concern, Kind, is_last_call
from heartbeat.subjects.promise import Promise
from heartbeat.subjects.subject import Scene

if TYPE_CHECKING:
    from heartbeat.compose.desk import Desk, Worded


class Task(Promise):
    concern_kinds: ClassVar[Collection[Kind]] = set(Kind) - {Kind.ALERT, Kind.DUE}
    others_waiting: int = 0

    @classmethod
    def rank_of(cls, concern: Concern) -> Rank:
        return Rank.TASK if concern.kind in TASKS else Rank.CONCERN

    @classmethod
    def candidates(cls, scene: Scene) -> Iterator[Self]:
        waiting = cls.waiting(scene)
        if snoozed := next((one for one in waiting if one.is_asked), None):
            rank = asked_rank(snoozed, scene.tick.now, scene.tick.zone)
            yield cls.about(snoozed).replace(rank=rank)
        concern = next((one for one in waiting if not waits_for_tomorrow(scene, one)), None)
        if concern and concern.kind in TASKS:
            rank = Rank.CONCERN if _is_extra(scene, concern) and concern.said_times else Rank.TASK
            others = sum(other.kind in TASKS for other in waiting) - 1
            yield cls.about(concern).replace(rank=rank, others_waiting=others)
        elif concern:
            yield cls.about(concern)

    def prompt_task(self, desk: Desk) -> PromptTask:
        facts = desk.concerns.facts(self._concern(desk))
        told = desk.quoted(
            kind=desk.say(f"prompt.kind.{facts.kind}"),
            title=facts.title,
            detail=facts.detail,
            amount=facts.amount,
            due=facts.due,
        )
        instruction = desk.say("prompt.concern", data=told)
        return PromptTask(
            instruction, facts.title, link=facts.url, facts=told, needs_the_talk=False
        )

    def from_model(self, desk: Desk, worded: Worded) -> Draft:
        concern, text = self._concern(desk), worded.text
        if not desk.concerns.keeps_the_facts(concern, text):
            raise Hold(Cause.FACTS_CHANGED())
        whole = desk.joined(text, desk.concerns.detail_left_out(concern, text))
        return self._draft(desk, whole)._replace(by_model=text)

    def offline(self, desk: Desk) -> Draft:
        return self._draft(desk, desk.concerns.in_full(self._concern(desk)))

    def _concern(self, desk: Desk) -> Concern:
        return self.unchanged_concerns(desk.home)[0]

    def _draft(self, desk: Desk, text: str) -> Draft:
        concern, words = self._concern(desk), desk.concerns
        others = desk.counted("more_waiting", self.others_waiting)
        parts = (text, words.days_waited(concern), others, words.repeat_warning([concern]))
        return Draft(desk.joined(*parts), card=words.card(concern))


def waits_for_tomorrow(scene: Scene, concern: Concern) -> bool:
    is_spent = Rank.TASK in scene.situation.ranks_today
    return (
        is_spent and concern.kind in TASKS and not (concern.is_asked or _is_extra(scene, concern))
    )


def _is_extra(scene: Scene, task: Concern) -> bool:
    """A retry, and the message on the eve of a deadline, come beside the day's one."""
    return task.is_retry(scene.tick.now) or is_last_call(task, scene.tick.now, scene.tick.zone)
