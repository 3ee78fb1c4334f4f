"""What is remembered about the user, and for how long."""

from heartbeat.core import clock
from heartbeat.core.tuples import NamedTuple
from heartbeat.core.values import ANSWER_MARK, Turn
from heartbeat.language.answers import directions
from heartbeat.language.credentials import Personal, generalise
from heartbeat.language.facts import Facts
from heartbeat.language.headlines import is_about, mentioned_in
from heartbeat.language.similarity import is_near_copy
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
STATED = "said in chat"


class Proposal(NamedTuple):
    """Something that a model thinks worth remembering."""

    text: str
    kind: str  # in its own words: "trait", "work", or anything else for a passing remark
    is_stated: bool


def remember(
    home: Home, text: str, source: str, at: float, page: str = "", private: bool = False
) -> Memory:
    """Keep something until it is forgotten. It replaces a guess that said the same."""
    memory = _memory(home, page or _page_for(text), text, source, at, private)
    with home.ledger.transaction():
        _drop_passing_copies(home, memory)
        home.pages.add(memory)
    return memory


def keep_stated(home: Home, text: str, at: float) -> None:
    """A harmless, lasting fact that the user said outright."""
    memory = _memory(home, _page_for(text), text, STATED, at, private=False)
    like = [] if memory.private else _like(home, memory)
    if not memory.private and all(one.until for one in like):
        if like:
            home.pages.remove(like.__contains__)
        home.pages.add(memory._replace(until=at + retention.STATED_FACTS))


def drop_stated(home: Home, text: str, only_pets: bool = False) -> None:
    """The facts that these words have overtaken, such as a diet that was given up or a pet that
    has died. When in doubt it is better not to know.
    """
    told = mentioned_in(text)

    def is_overtaken(memory: Memory) -> bool:
        is_touched = memory.source == STATED and told & mentioned_in(memory.text)
        return bool(is_touched and (not only_pets or Facts.PET.find(fold(memory.text))))

    home.pages.remove(is_overtaken)


def file_outcome(home: Home, journal: Journal, question: str, turn: Turn) -> None:
    """How an event went, with what was asked, for the next few days' talk."""
    journal.event("heard", "answer", direction="followup")
    note = _memory(home, "notes", f"{question}{ANSWER_MARK}{turn.text}", "answer", turn.at, False)
    home.pages.add(note._replace(until=turn.at + retention.NOTES))
    tidy_by(home.ledger, turn.at + retention.NOTES)


def file_answer(home: Home, journal: Journal, question: Question, turn: Turn) -> None:
    topics.save_question(home.ledger, question._replace(answered_at=turn.at))
    journal.event("heard", "answer", direction=question.direction)
    direction = directions(home.settings).get(question.direction)
    page = direction.page if direction else Page.PREFERENCES
    remember(home, f"{question.direction}{ANSWER_MARK}{turn.text}", "answer", turn.at, page)
    remember(home, f"{question.wording}{ANSWER_MARK}{turn.text}", "answer", turn.at, "questions")


def infer(home: Home, proposal: Proposal, at: float, now: float) -> None:
    """A guess lapses unless it comes up again."""
    is_trait = proposal.kind == "trait" and not Personal.WORKING.find(fold(proposal.text))
    is_passing = proposal.kind not in ("trait", "work")
    page = Page.OBSERVATIONS if is_trait else "notes"
    new = _memory(home, page, proposal.text, INFERRED, at, private=is_passing)
    if is_trait and proposal.is_stated and not new.private:
        keep_stated(home, proposal.text, at)
        return
    old = next(iter(_like(home, new)), None)
    if old and not old.is_a_guess:
        return
    if old:
        home.pages.remove(lambda one: one == old)
    lasts = retention.PASSING if is_passing else retention.NOTES
    until = at + (retention.REPEATED_OBSERVATIONS if is_trait and old else lasts)
    if until > now:
        home.pages.add(new._replace(seen=old.seen + 1 if old else 1, until=until))
        tidy_by(home.ledger, until)


def renew_mentioned(home: Home, turns: list[Turn]) -> None:
    """A working note and a stated fact each last from their last mention."""
    mentions = [(turn, mentioned_in(turn.text)) for turn in turns]
    anywhere, renewed = frozenset().union(*(words for _, words in mentions)), []
    for memory in home.pages.lapsing() if anywhere else ():
        is_a_note = memory.page == "notes" and memory.is_a_guess and not memory.private
        if not (is_a_note or memory.source == STATED) or not is_about(anywhere, memory.text):
            continue
        lasts, until = retention.NOTES if is_a_note else retention.STATED_FACTS, memory.until or 0
        times = (
            turn.at for turn, words in mentions if turn.at < until and is_about(words, memory.text)
        )
        # A fact's page is written once a day at most.
        if (later := max(times, default=0) + lasts) > until + (0 if is_a_note else clock.DAY):
            renewed.append(memory._replace(until=later))
    home.pages.add(*renewed)


def _page_for(text: str) -> str:
    return Page.PREFERENCES if Personal.PREFERENCE.find(fold(text)) else Page.PROFILE


def _like(home: Home, new: Memory) -> list[Memory]:
    return [one for one in home.pages.all() if is_near_copy(one.text, new.text)]


def _drop_passing_copies(home: Home, new: Memory) -> None:
    home.pages.remove(lambda old: old.until is not None and is_near_copy(old.text, new.text))


def _memory(home: Home, page: str, text: str, source: str, at: float, private: bool) -> Memory:
    general = " ".join(generalise(home.masked(without_controls(text))).split())[:LONGEST].strip()
    private = private or bool(Personal.SENSITIVE.find(fold(general)))
    return Memory(page, general, source, str(clock.local(at, home.zone).date()), private=private)
