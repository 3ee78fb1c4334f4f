"""A month's history, from the logs (archived or not) and the ledger."""

from datetime import date

from heartbeat.core import clock
from heartbeat.core.clock import DAY, MINUTE
from heartbeat.core.values import Message
from heartbeat.store import messages, sent_lines, topics
from heartbeat.store.home import Home
from heartbeat.store.logs import Log
from heartbeat.store.sent_lines import SentLine
from heartbeat.subjects.question import Question


def sent_in(home: Home, month: str) -> list[tuple[SentLine, Message | None]]:
    """Each sent line, with what the ledger knows of it.

    Another script's line has no such record.
    """
    start = clock.on_day(date.fromisoformat(f"{month}-01"), 0, home.zone)
    known: dict[tuple[str, str, str], list[Message]] = {}
    answered = {one.asked_at for one in topics.questions(home.ledger) if one.answered_at}
    for message in messages.between(home.ledger, start - DAY, start + 33 * DAY):
        if message.kind == Question.kind:  # Any words will not do for the answer to a question.
            message = message._replace(answered=message.at in answered)
        known.setdefault(_key(home, message.at, message.major, message.sub), []).append(message)
    lines = filter(
        None, (sent_lines.parse(line, home.zone) for line in home.logs.read(Log.SENT, month))
    )
    return [
        (one, same.pop(0) if (same := known.get(_key(home, one.at, one.major, one.sub))) else None)
        for one in lines
    ]


def _key(home: Home, at: float, major: str, sub: str) -> tuple[str, str, str]:
    # By the wall clock, as the log has it:
    # the hour that daylight saving repeats reads back as its first.
    return f"{clock.local(at // MINUTE * MINUTE, home.zone):%F %R}", major, sub
