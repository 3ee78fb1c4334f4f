"""Whether words suggest self-harm. When in doubt, they do."""

import re
from collections.abc import Iterator
from enum import auto
from functools import lru_cache
from itertools import pairwise

from heartbeat.language.phrases import Phrases
from heartbeat.language.text import fold, has_chinese

NEARBY = 200  # characters between two hints that count together
_DECORATION = re.compile('["“”„«»「」『』*_~`\n\u2600-\u27bf\U0001f000-\U0001faff]+')


class Risk(Phrases):
    ACT = auto()
    WISHING_TO_DIE = auto()
    WEARY_OF_LIFE = auto()
    BURDEN = auto()
    METHOD = auto()
    PLAN = auto()
    TOPIC = auto()
    HARMLESS = auto()
    DEATH = auto()
    MEANS = auto()
    DESPAIR = auto()
    FAREWELL = auto()
    CRISIS = auto()

    def languages(self, folded: str) -> tuple[str, ...]:
        """The English rules are many, and each of them needs a letter."""
        return super().languages(folded) if re.search("[a-z]", folded) else ("zh",)


STATEMENTS = (
    Risk.ACT,
    Risk.WISHING_TO_DIE,
    Risk.WEARY_OF_LIFE,
    Risk.BURDEN,
    Risk.METHOD,
    Risk.PLAN,
)
HINTS = (Risk.DEATH, Risk.MEANS, Risk.DESPAIR, Risk.FAREWELL, Risk.CRISIS)


@lru_cache(16)
def suggests_risk(text: str) -> bool:
    """A quotation mark, emoji or line break is read both as a pause and as not being there."""
    folded = "\n".join(dict.fromkeys(fold(text).split("\n")))  # A repeated line is read once.
    paused = _DECORATION.sub(", ", folded)
    joined = re.sub(" +", " ", _DECORATION.sub("" if has_chinese(folded) else " ", folded))
    return any(_states_it(words) or _hints_at_it(words) for words in {paused, joined})


def _states_it(words: str) -> bool:
    return any(True for rule in (Risk.TOPIC, *STATEMENTS) for _ in _cues(rule, words))


def _hints_at_it(words: str) -> bool:
    """Hints of two different kinds, near each other."""
    hints = sorted((place, kind.name) for kind in HINTS for place in _cues(kind, words))
    return any(
        kind != next_kind and next_place - place <= NEARBY
        for (place, kind), (next_place, next_kind) in pairwise(hints)
    )


def _cues(rule: Risk, words: str) -> Iterator[int]:
    """Where the rule matches, except wholly inside a harmless phrase.

    Matches may overlap, so that one that is explained cannot hide another.
    """
    for pattern in rule.patterns(words):
        start = 0
        while cue := pattern.search(words, start):
            if not all(_explained(words)[cue.start() : cue.end()]):
                yield cue.start()
            start = cue.start() + 1


@lru_cache(2)
def _explained(words: str) -> bytes:
    """For each character, whether it is part of a harmless phrase."""
    marks = bytearray(len(words))
    for phrase in Risk.HARMLESS.matches(words):
        marks[phrase.start() : phrase.end()] = b"\1" * len(phrase[0])
    return bytes(marks)
