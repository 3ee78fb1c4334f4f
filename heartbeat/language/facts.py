"""Lasting facts that the user states outright: a diet, a pet, a hobby."""

from collections.abc import Iterator
from enum import auto
from itertools import pairwise

from heartbeat.language.acts import RetractFact, StateFact
from heartbeat.language.phrases import Phrases
from heartbeat.language.words import Stretch, Words

LONGEST = 80


class Facts(Phrases):
    STATED = auto()
    RETRACTED = auto()
    DOUBTFUL = auto()
    NEXT_FACT = auto()
    PET = auto()


def find_facts(words: Words) -> Iterator[StateFact | RetractFact]:
    """Each in the user's own words."""
    for clause in (part for whole in words.clauses() for part in _one_by_one(words, whole)):
        text, with_its_mark = words.text(clause), words.folded[clause.start : clause.end + 1]
        if len(text) > LONGEST:
            continue
        if Facts.RETRACTED.find(text) and "?" not in with_its_mark:
            yield RetractFact(text=words.as_typed(*clause))
        elif Facts.STATED.find(text) and not Facts.DOUBTFUL.find(with_its_mark):
            yield StateFact(text=words.as_typed(*clause))


def _one_by_one(words: Words, clause: Stretch) -> list[Stretch]:
    """So that one can be taken back without the other."""
    joints = Facts.NEXT_FACT.matches(words.text(clause))
    edges = [(0, 0), *(one.span() for one in joints), (clause.end - clause.start, 0)]
    return [
        Stretch(clause.start + one[1], clause.start + after[0]) for one, after in pairwise(edges)
    ]
