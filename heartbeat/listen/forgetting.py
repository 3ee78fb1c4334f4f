"""Forgetting something: its memories, the reminders about it, and its copies in the ledger."""

import re

from heartbeat.core.outcome import UsageError
from heartbeat.core.tuples import NamedTuple
from heartbeat.language.phrases import WORD_EDGE
from heartbeat.language.similarity import topic_words
from heartbeat.language.text import fold
from heartbeat.policy.concerns import Concern, Kind
from heartbeat.policy.events import Event
from heartbeat.store import concerns, events, retention
from heartbeat.store.home import Home
from heartbeat.store.pages import Memory


class Forgotten(NamedTuple):
    memories: list[Memory]
    reminders: list[Concern]
    events: list[Event]

    @property
    def things(self) -> list[str]:
        """Each once. A reminder counts while it is still to come."""
        coming = (one.title for one in self.reminders if one.next_at)
        told = (one.title for one in self.events)
        return list(dict.fromkeys((*(one.gist for one in self.memories), *coming, *told)))


def matching(home: Home, wanted: str) -> Forgotten:
    """By a memory's id, or by words. A reminder that a command lists is that command's to drop."""
    memories = home.pages.all()
    found = [one for one in memories if wanted == one.id]
    found = found or [one for one in memories if _mentions(one.text, wanted)]
    phrases = {wanted, *(one.gist for one in found)}
    reminders = [
        one
        for one in concerns.every_one(home.ledger)
        if one.kind is Kind.DUE
        and not one.source
        and any(_mentions(f"{one.title} {one.detail}", phrase) for phrase in phrases)
    ]
    told = [
        one
        for one in events.every_one(home.ledger)
        if wanted == one.key or _mentions(one.title, wanted)
    ]
    return Forgotten(found, reminders, told)


def forget(home: Home, wanted: str) -> Forgotten:
    """The caller scrubs the ledger afterwards, outside any transaction."""
    if not fold(wanted):
        raise UsageError("name a memory by its id or by some of its words")
    with home.ledger.transaction():
        found = matching(home, wanted)
        if not any(found):
            fix = "`heartbeat memory list` shows them"
            raise UsageError(f'no memory has the id or the words "{wanted}"; {fix}')
        return erase(home, wanted, found)


def erase(home: Home, wanted: str, found: Forgotten) -> Forgotten:
    """The user's own words about it go too, even if nothing was made of them."""
    gists = {one.gist for one in found.memories}  # An answer stands on two pages.
    _blank_copies(home, wanted, gists | {one.title for one in found.events})
    for reminder in found.reminders:
        concerns.delete(home.ledger, reminder)
    for event in found.events:
        events.delete(home.ledger, event.key)
    return found._replace(memories=home.pages.remove(lambda one: one.gist in gists))


def _mentions(text: str, phrase: str) -> bool:
    return bool(
        re.search(
            rf"{WORD_EDGE}{re.escape(fold(phrase).removesuffix('s'))}s?{WORD_EDGE}", fold(text)
        )
    )


def _blank_copies(home: Home, wanted: str, gists: set[str]) -> None:
    """A memory may be a paraphrase, so any of the user's words that share a word with it go.

    A sent text goes only if it is plainly about it, since one that is gone can be repeated.
    """
    telling = [topic_words(gist) for gist in gists]

    def tells(text: str) -> bool:
        shares_most = (len(words & topic_words(text)) > len(words) / 2 for words in telling)
        return any(_mentions(text, phrase) for phrase in (wanted, *gists)) or any(shares_most)

    def may_tell(text: str) -> bool:
        return tells(text) or any(words & topic_words(text) for words in telling)

    retention.blank_copies(home.ledger, may_tell, tells)
