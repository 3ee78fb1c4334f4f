"""What is remembered about the user, for how long, and forgetting it."""

import re

from heartbeat.agenda.context import update_host
from heartbeat.agenda.questions import bank
from heartbeat.core import clock
from heartbeat.core.outcome import UsageError
from heartbeat.core.values import Turn
from heartbeat.language.credentials import generalise
from heartbeat.language.phrases import WORD_EDGE, Phrases, table
from heartbeat.language.similarity import is_near_copy, topic_words
from heartbeat.language.text import fold, without_surrogates
from heartbeat.policy import retention
from heartbeat.policy.questions import Question
from heartbeat.store.home import Home
from heartbeat.store.pages import Memory

LONGEST = 500
ANSWER_MARK = " → "
_PHRASES = Phrases("personal")


def remember(home: Home, text: str, source: str, at: float, page: str = "", private: bool = False) -> Memory:
    """Keep something until it is forgotten. It confirms, and so replaces, a guess that said the same."""
    page = page or ("preferences" if _PHRASES.find("preference", fold(text)) else "profile")
    memory = _memory(home, page, text, source, at, private)
    with home.ledger.transaction():
        home.pages.remove(lambda old: old.source == "inferred" and is_near_copy(old.text, memory.text))
        home.pages.add(memory)
    return memory


def remember_if_asked(home: Home, turn: Turn) -> bool:
    patterns = (table(language, "personal")["remember"] for language in ("en", "zh"))
    asked = next(filter(None, (re.match(pattern, turn.text, re.I | re.S) for pattern in patterns)), None)
    is_question = asked and re.match(r"[^.。!！\n]*(?:[?？]|[吗嗎]$)", asked[1])
    if not asked or (is_question and not turn.text.lower().startswith(("can", "could"))):
        return False
    remember(home, asked[1].rstrip("?"), "asked to remember", turn.at)
    return True


def file_answer(home: Home, question: Question, turn: Turn) -> None:
    page = bank(home).get(question.direction, {}).get("page", "preferences")
    remember(home, f"{question.direction}{ANSWER_MARK}{turn.text}", "answer", turn.at, page)
    remember(home, f"{question.wording}{ANSWER_MARK}{turn.text}", "answer", turn.at, "questions")


def infer(home: Home, text: str, kind: str, stated: bool, at: float) -> None:
    """A model's proposal. It lapses unless it comes up again; a trait that is repeated and stated is promoted."""
    if kind == "trait" and _PHRASES.find("working", fold(text)):
        kind = "work"
    new = _memory(
        home, "observations" if kind == "trait" else "notes", text, "inferred", at, kind not in ("trait", "work")
    )
    old = next((one for one in home.pages.all() if is_near_copy(one.text, new.text)), None)
    if old and old.until is None:
        return
    seen = old.seen + 1 if old else 1
    if old:
        home.pages.remove(lambda one: one == old)
    if kind == "trait" and seen > 1 and stated:
        remember(home, text, "inferred and confirmed", at)
        return
    lasts = {"trait": retention.REPEATED_OBSERVATIONS if seen > 1 else retention.NOTES, "work": retention.NOTES}
    until = at + lasts.get(kind, retention.PASSING)
    if until > home.now:
        home.pages.add(new._replace(seen=seen, until=until))
        home.ledger.tidy_by(until)


def renew_mentioned(home: Home, turn: Turn) -> None:
    """A working note lasts three days from its last mention."""
    said, until = topic_words(turn.text), turn.at + retention.NOTES
    for memory in home.pages.all():
        about = (
            topic_words(memory.text) if memory.page == "notes" and memory.until and not memory.private else frozenset()
        )
        if about and len(about & said) >= min(2, len(about)) and turn.at < (memory.until or 0) < until:
            home.pages.add(memory._replace(until=until))


def forget(home: Home, wanted: str) -> list[Memory]:
    """By id, or by words that it holds. Copies in the ledger go too, down to the bytes."""
    if not fold(wanted):
        raise UsageError("name a memory by its id or by some of its words")
    whole_words = re.compile(rf"{WORD_EDGE}{re.escape(fold(wanted))}s?{WORD_EDGE}")
    with home.ledger.transaction():
        found = [one for one in home.pages.all() if wanted == one.id] or [
            one for one in home.pages.all() if whole_words.search(fold(one.text))
        ]
        if not found:
            raise UsageError(f'no memory has the id or the words "{wanted}"; `heartbeat memory list` shows them')
        # An answer stands on two pages.
        gists = {_gist(one) for one in found}
        _blank_copies(home, gists)
        forgotten = home.pages.remove(lambda one: _gist(one) in gists)
    home.ledger.scrub()
    update_host(home)
    return forgotten


def _gist(memory: Memory) -> str:
    return memory.text.partition(ANSWER_MARK)[2] or memory.text


def _blank_copies(home: Home, gists: set[str]) -> None:
    """A memory may be a paraphrase, so any kept text that shares a word with it goes."""
    telling = topic_words("\n".join(gists))
    home.ledger.connection.create_function(
        "tells", 1, lambda text: any(fold(gist) in fold(text) for gist in gists) or bool(telling & topic_words(text))
    )
    for rows in ("words", "held", "messages"):
        home.ledger.run(f"UPDATE {rows} SET text = '' WHERE text != '' AND tells(text)")
    home.ledger.run("DELETE FROM beat WHERE draft IS NOT NULL AND tells(draft)")


def _memory(home: Home, page: str, text: str, source: str, at: float, private: bool) -> Memory:
    general = " ".join(generalise(home.masked(without_surrogates(text))).split())[:LONGEST].strip()
    private = private or bool(_PHRASES.find("sensitive", fold(general)))
    return Memory(page, general, source, str(clock.local(at, home.zone).date()), private=private)
