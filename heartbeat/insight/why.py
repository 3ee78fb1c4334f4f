"""A day's ticks in plain sentences."""

from collections.abc import Iterator
from datetime import date
from itertools import groupby
from typing import NamedTuple

from heartbeat.core import clock
from heartbeat.core.outcome import Go
from heartbeat.core.values import Delivery, Message
from heartbeat.insight.columns import columns
from heartbeat.insight.history import sent_in
from heartbeat.insight.retelling import retold
from heartbeat.language.remarks import Display
from heartbeat.steps.chain import is_tick
from heartbeat.store import messages
from heartbeat.store.home import Home


class Entry(NamedTuple):
    at: str
    outcome: str
    reason: str
    sentence: str
    until: str = ""
    last_at: str = ""  # of a run of like entries that it stands for
    times: int = 1


def day_in_sentences(home: Home, day: date) -> Go:
    """--json has each hold's sentence as the log has it."""
    say = Display(home.settings.language)
    entries = [*_drafts(say, home, day), *_messages(say, home, day), *_silences(home, day)]
    entries.sort(key=lambda one: one.at[:19])
    folded = [_folded(list(run)) for _, run in groupby(entries, _likeness)]
    rows = [(_when(one), _label(say, one), _told(say, one)) for one in folded]
    ticks = [
        {"at": one.at, "outcome": one.outcome, "reason": one.reason}
        | {"sentence": Display("en").aside(one.sentence, one.until and f"until {one.until}")}
        | {"last_at": one.last_at, "count": one.times}
        for one in folded
    ]
    return Go(columns(rows) or say("why.nothing", day=day), day=str(day), ticks=ticks)


def _told(say: Display, entry: Entry) -> str:
    sentence = retold(say.language, entry.sentence) if entry.reason else entry.sentence
    return say.aside(sentence, entry.until and say("why.until", time=entry.until))


def _silences(home: Home, day: date) -> Iterator[Entry]:
    for event in home.logs.events(f"{day:%Y-%m}", str(day)):
        is_told = event.outcome in ("hold", "failed") or event.reason in ("abandoned", "set_aside")
        if is_told and is_tick(event.step):
            until = event.facts.get("until", "").replace("T", " ")
            yield Entry(event.time, event.outcome, event.reason, event.sentence, until)


def _messages(say: Display, home: Home, day: date) -> Iterator[Entry]:
    for line, known in sent_in(home, f"{day:%Y-%m}"):
        if clock.local(line.at, home.zone).date() == day:
            marks = _marks(say, known) if known else say("why.foreign")
            told = say("marks.labelled", label=f"{line.major} / {line.sub}", text=line.text)
            at = str(clock.iso((known or line).at, home.zone))
            yield Entry(at, "sent", "", say.aside(told, marks))


def _marks(say: Display, message: Message) -> str:
    answered = "answered" if message.answered else ""
    unconfirmed = "not confirmed" if message.status is Delivery.UNKNOWN else ""
    marks = map(say.term, (answered, message.reaction, unconfirmed))
    return say.items(say("why.id", id=message.id), *marks)


def _drafts(say: Display, home: Home, day: date) -> Iterator[Entry]:
    start, end = clock.on_day(day, 0, home.zone), clock.on_day(day, 1440, home.zone)
    for held in messages.held_between(home.ledger, start, end):
        sentence = say("why.held", text=held.text, reason=retold(say.language, held.reason))
        yield Entry(str(clock.iso(held.at, home.zone)), "draft", "", sentence)


def _likeness(entry: Entry) -> object:
    return (entry.outcome, entry.reason) if entry.reason else id(entry)


def _folded(run: list[Entry]) -> Entry:
    """The last sentence of a run stands for it, as the most current."""
    return run[-1]._replace(at=run[0].at, last_at=run[-1].at, times=len(run))


def _when(entry: Entry) -> str:
    return "-".join(dict.fromkeys((entry.at[11:16], entry.last_at[11:16])))


def _label(say: Display, entry: Entry) -> str:
    is_plain = entry.outcome in ("hold", "note")
    label = entry.reason if is_plain else f"{say.term(entry.outcome)} {entry.reason}".strip()
    return f"{label} ×{entry.times}" if entry.times > 1 else label
