"""What is remembered about the user, and for how long."""

from typing import NamedTuple

from heartbeat.core import clock
from heartbeat.core.values import Turn
from heartbeat.language.answers import directions
from heartbeat.language.credentials import Personal, generalise
from heartbeat.language.similarity import is_near_copy, topic_words
from heartbeat.language.text import fold, without_controls
from heartbeat.policy import retention
from heartbeat.policy.questions import Question
from heartbeat.settings.schema import Page
from heartbeat.store import topics
from heartbeat.store.home import Home
from heartbeat.store.journal import Journal
from heartbeat.store.pages import INFERRED, Memory
from heartbeat.store.retention import tidy_by

LONGEST = 500
ANSWER_MARK = " → "


class Proposal(NamedTuple):
    """Something that a model thinks worth remembering."""

    text: str
    kind: str  # in its own words: "trait", "work", or anything else for a passing remark
    is_stated: bool


def remember(
    home: Home, text: str, source: str, at: float, page: str = "", private: bool = False
) -> Memory:
    """Keep something until it is forgotten. It replaces a guess that said the same."""
    page = page or (Page.PREFERENCES if Personal.PREFERENCE.find(fold(text)) else Page.PROFILE)
    memory = _memory(home, page, text, source, at, private)
    with home.ledger.transaction():
        home.pages.add(memory)
        home.pages.remove(lambda old: old.is_a_guess and is_near_copy(old.text, memory.text))
    return memory


def file_answer(home: Home, journal: Journal, question: Question, turn: Turn) -> None:
    topics.save_question(home.ledger, question._replace(answered_at=turn.at))
    journal.event("heard", "answer", direction=question.direction)
    direction = directions(home.settings).get(question.direction)
    page = direction.page if direction else Page.PREFERENCES
    remember(home, f"{question.direction}{ANSWER_MARK}{turn.text}", "answer", turn.at, page)
    remember(home, f"{question.wording}{ANSWER_MARK}{turn.text}", "answer", turn.at, "questions")


def infer(home: Home, proposal: Proposal, at: float, now: float) -> None:
    """It lapses unless it comes up again. A trait that is repeated and stated is kept for good."""
    is_trait = proposal.kind == "trait" and not Personal.WORKING.find(fold(proposal.text))
    is_passing = proposal.kind not in ("trait", "work")
    page = Page.OBSERVATIONS if is_trait else "notes"
    new = _memory(home, page, proposal.text, INFERRED, at, private=is_passing)
    old = next((one for one in home.pages.all() if is_near_copy(one.text, new.text)), None)
    if old and old.until is None:
        return
    if old:
        home.pages.remove(lambda one: one == old)
    if is_trait and old and proposal.is_stated:
        remember(home, proposal.text, "inferred and confirmed", at)
        return
    lasts = retention.PASSING if is_passing else retention.NOTES
    until = at + (retention.REPEATED_OBSERVATIONS if is_trait and old else lasts)
    if until > now:
        home.pages.add(new._replace(seen=old.seen + 1 if old else 1, until=until))
        tidy_by(home.ledger, until)


def renew_mentioned(home: Home, turn: Turn) -> None:
    """A working note lasts three days from its last mention."""
    until = turn.at + retention.NOTES
    for note in home.pages.on("notes"):
        if note.until and turn.at < note.until < until and not note.private:
            about = topic_words(note.text)
            if about and len(about & topic_words(turn.text)) >= min(2, len(about)):
                home.pages.add(note._replace(until=until))


def _memory(home: Home, page: str, text: str, source: str, at: float, private: bool) -> Memory:
    general = " ".join(generalise(home.masked(without_controls(text))).split())[:LONGEST].strip()
    private = private or bool(Personal.SENSITIVE.find(fold(general)))
    return Memory(page, general, source, str(clock.local(at, home.zone).date()), private=private)
