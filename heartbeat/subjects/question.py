"""A question, to get to know the user."""

from collections.abc import Iterator
from typing import ClassVar, Self

from heartbeat.compose.desk import Desk
from heartbeat.core.clock import within
from heartbeat.core.values import Draft, Message, PromptTask, Receipt, Style
from heartbeat.language.answers import asks_the_same, directions, is_known
from heartbeat.language.naming import mentions_topic
from heartbeat.policy import questions
from heartbeat.policy.questions import (
    BETWEEN_QUESTIONS,
    WITH_NEWS_TO_TELL,
    QuestionState,
    question_state,
)
from heartbeat.store import topics
from heartbeat.store.home import Home
from heartbeat.subjects.subject import Scene, Subject, holds_whole

LONGEST_IN_PROMPT = 140  # tokens
MOST_MEMORIES = 300


class Question(Subject):
    """Its sub is the direction in which it asks."""

    kind: ClassVar[str] = "question"
    once_a_day: ClassVar[bool] = True
    falls_back: ClassVar[bool] = True  # or a model that cannot word it would hold all small talk
    major: str = "question"
    style: Style = Style.ASK
    question: str

    @classmethod
    def candidates(cls, scene: Scene) -> Iterator[Self]:
        settings, situation, now = scene.home.settings, scene.situation, scene.tick.now
        is_wanted = settings.questions.enabled and not settings.channel.is_group
        if not is_wanted or situation.last_heard is None or not situation.posture.questions:
            return
        known, last = directions(settings), topics.last_question(scene.home.ledger, now)
        gap = WITH_NEWS_TO_TELL if settings.search else BETWEEN_QUESTIONS
        if last and question_state(last, now) is QuestionState.STALE and last.direction in known:
            if not is_known(last.direction, known[last.direction], _remembered(scene.home)):
                yield cls(sub=last.direction, question=known[last.direction].ask[1])
        elif not last or not within(last.asked_at, gap, now):
            yield from (cls(sub=name, question=known[name].ask[0]) for name in _unasked(scene))

    def public_fields(self, desk: Desk) -> dict[str, object]:
        return {"question": self.question}

    def prompt_task(self, desk: Desk) -> PromptTask:
        told = desk.quoted_text(self.question, LONGEST_IN_PROMPT)
        return PromptTask(
            desk.say("prompt.question", data=told), self.sub, is_a_question=True, facts=told
        )

    def offline(self, desk: Desk) -> Draft:
        return Draft(desk.screen.supplied(self.question))

    @classmethod
    def named(cls, scene: Scene, major: str, sub: str) -> Self | None:
        direction = directions(scene.home.settings).get(sub) if major == cls.major else None
        return cls(sub=sub, question=direction.ask[0]) if direction else None

    def is_told_by(self, home: Home, text: str) -> bool:
        return holds_whole(text, self.question)

    def on_sent(self, home: Home, message: Message, receipt: Receipt) -> None:
        asked = topics.questions(home.ledger)
        earlier = next((one for one in asked if one.direction == self.sub), None)
        if not earlier or earlier.answered_at is None:
            times = earlier.times + 1 if earlier else 1
            question = questions.Question(self.sub, self.question, message.at, times)
            topics.save_question(home.ledger, question)


def _unasked(scene: Scene) -> Iterator[str]:
    """The user's own directions first, and none like one that they left unanswered."""
    settings, now = scene.home.settings, scene.tick.now
    known, asked = directions(settings), topics.questions(scene.home.ledger)
    dropped = [one for one in asked if question_state(one, now) is QuestionState.UNANSWERED]
    muted = topics.muted(scene.home.ledger)
    fresh = [name for name in known if all(name != one.direction for one in asked)]
    fresh = [name for name in fresh if not any(mentions_topic(name, one) for one in muted)]
    scene.tick.dice("question").shuffle(fresh)
    fresh.sort(key=lambda name: name not in settings.questions.extra)
    remembered = _remembered(scene.home)
    for name in (name for name in fresh if not is_known(name, known[name], remembered)):
        if not any(asks_the_same(name, known[name], one.direction, one.wording) for one in dropped):
            yield name


def _remembered(home: Home) -> list[str]:
    return [one.text for one in home.pages.all() if one.page != "questions"][-MOST_MEMORIES:]
