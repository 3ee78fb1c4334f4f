"""Lasting facts that the user states outright: a diet, a pet, a hobby."""

from enum import auto

from heartbeat.language.phrases import Phrases
from heartbeat.language.words import Words

LONGEST = 80


class Facts(Phrases):
    STATED = auto()
    DOUBTFUL = auto()


def find_facts(words: Words) -> list[str]:
    """Each in the user's own words."""
    stated = (
        clause
        for clause in words.clauses()
        if clause.end - clause.start <= LONGEST
        and Facts.STATED.find(words.text(clause))
        and not Facts.DOUBTFUL.find(words.folded[clause.start : clause.end + 1])
    )
    return [words.as_typed(*clause) for clause in stated]
