"""What the user has said that they do not eat or drink, and whether a text is about that."""

from collections.abc import Iterable
from enum import auto

from heartbeat.core.tuples import NamedTuple
from heartbeat.language.headlines import holds_phrase
from heartbeat.language.phrases import Phrases, captured
from heartbeat.language.text import fold


class Diets(Phrases):
    NO_MEAT = auto()
    NO_FISH = auto()
    NO_DAIRY = auto()
    NO_ALCOHOL = auto()
    AVOIDS = auto()
    MEAT = auto()
    FISH = auto()
    DAIRY = auto()
    ALCOHOL = auto()
    SUBSTITUTE = auto()


_RULES_OUT = {
    Diets.NO_MEAT: Diets.MEAT,
    Diets.NO_FISH: Diets.FISH,
    Diets.NO_DAIRY: Diets.DAIRY,
    Diets.NO_ALCOHOL: Diets.ALCOHOL,
}


class Diet(NamedTuple):
    kinds: tuple[Diets, ...]
    foods: tuple[str, ...]  # those that they named

    def rules_out(self, text: str) -> bool:
        folded = fold(text)
        is_of_a_kind = any(kind.find(folded) for kind in self.kinds)
        return (is_of_a_kind and not Diets.SUBSTITUTE.find(folded)) or any(
            holds_phrase(text, food) for food in self.foods
        )


def diet_in(memories: Iterable[str]) -> Diet:
    told = ";".join(map(fold, memories))
    kinds = tuple(kind for rule, kind in _RULES_OUT.items() if rule.find(told))
    return Diet(kinds, tuple(captured(match) for match in Diets.AVOIDS.matches(told)))
