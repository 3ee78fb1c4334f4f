"""The kinds of message, in the order of their priority."""

from collections.abc import Iterator

from heartbeat.store.beats import StoredSubject
from heartbeat.subjects.alert import Alert
from heartbeat.subjects.apology import Apology
from heartbeat.subjects.care import Care
from heartbeat.subjects.followup import Followup
from heartbeat.subjects.own_text import OwnText
from heartbeat.subjects.reminders import Reminders
from heartbeat.subjects.reply import Reply
from heartbeat.subjects.response import Response
from heartbeat.subjects.safety import Safety
from heartbeat.subjects.subject import Subject
from heartbeat.subjects.task import Task

# Gating looks at these on every tick, so their modules import no composing code.
WITHOUT_DICE: tuple[type[Subject], ...] = (
    *(Safety, Alert, Reminders, Reply, Response, Task),
    *(Apology, Care, Followup),
)


def with_dice() -> tuple[type[Subject], ...]:
    """The rest of the list, which is loaded only once a roll has triggered."""
    from heartbeat.subjects import news, question, topic

    return (question.Question, news.News, topic.Topic)


def kinds() -> Iterator[type[Subject]]:
    yield from WITHOUT_DICE
    yield from with_dice()


def restored(stored: StoredSubject) -> Subject:
    named = (kind for kind in kinds() if kind.__name__ == stored["type"])
    return next(named, OwnText).from_stored(stored)
