"""Whether two texts say the same thing in nearly the same words. Paraphrases are beyond it."""

import re
from enum import auto
from functools import cache, lru_cache

from heartbeat.core.values import MOST_CACHED
from heartbeat.language.phrases import Phrases, table
from heartbeat.language.text import fold, has_chinese

_TOKEN = re.compile(r"\d+(?:[:.]\d+)?|[\u3400-\u9fff]|[^\W\d_\u3400-\u9fff]+")
_NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_NUMBERS = {word: value for value, word in enumerate(_NUMBER_WORDS)} | {
    "fifteen": 15,
    "twenty": 20,
    "thirty": 30,
}
_DIGITS = {char: value for value, char in enumerate("零一二三四五六七八九")} | {"两": 2}
_NOT = "!"


class Similarity(Phrases):
    FILLER = auto()
    NEGATION = auto()
    QUESTION_FRAME = auto()


def with_digits(folded: str) -> str:
    def chinese(match: re.Match[str]) -> str:
        tens, ten, ones = match[0].rpartition("十")
        return str((_DIGITS.get(tens, 1) * 10 if ten else 0) + _DIGITS.get(ones, 0))

    folded = re.sub(r"[a-z]+", lambda word: str(_NUMBERS.get(word[0], word[0])), folded)
    return re.sub(
        "[一二三四五六七八九]?十[一二三四五六七八九]?|[零一二两三四五六七八九]", chinese, folded
    )


def tokens(text: str) -> list[str]:
    """Words, and Chinese characters one by one."""
    return _TOKEN.findall(fold(text))


@lru_cache(MOST_CACHED)
def content(text: str) -> frozenset[str]:
    """The tokens that carry the meaning."""
    folded = Similarity.FILLER.without(re.sub(r"https?://\S+", " ", fold(text)), " ")
    pattern, same = _synonyms()
    folded = pattern.sub(lambda word: same[word[0]], folded)
    negated = {_NOT} if Similarity.NEGATION.find(folded) else set()
    found = _TOKEN.findall(with_digits(Similarity.NEGATION.without(folded, " ")).replace(":", "."))
    return frozenset({_stem(token) for token in found if token not in _stop_words()} | negated)


def keeps_words(original: str, rewording: str) -> bool:
    """Whether the rewording has every word that carries the original's meaning."""
    if wanted := content(original):
        return wanted <= content(rewording)
    return fold(original) in fold(rewording)


def may_reword(original: str, text: str) -> bool:
    """Whether the two share a word, or one could be a translation of the other."""
    return has_chinese(original) != has_chinese(text) or bool(content(original) & content(text))


def numbers_in(text: str) -> set[str]:
    """Spelled-out ones too, except "one", which is seldom meant as a number."""
    folded = fold(text)
    spelled = set(re.findall(r"\d+", with_digits(re.sub(r"\d", " ", folded)))) - {"1"}
    return spelled | {digits.lstrip("0") or "0" for digits in re.findall(r"\d+", folded)}


def is_near_copy(earlier: str, candidate: str) -> bool:
    old, new = content(earlier), content(candidate)
    if not old - {_NOT} or not new - {_NOT}:
        return tokens(earlier) == tokens(candidate) and (
            bool(tokens(earlier)) or earlier == candidate
        )
    if old == new or old.isdisjoint(new):
        return old == new
    shared, dropped, added = _size(old & new), _size(old - new), _size(new - old)
    if (_NOT in old ^ new and shared < 8) or _are_opposed(old - new, new - old):
        return False
    if not dropped or not added:
        # One holds the other. Saying less is a repeat sooner than saying more is.
        return shared >= 1 and (shared >= added * 1.2 if added else shared >= dropped * 0.5)
    # A word swapped for another changes the fact, unless it is a small part of a long message.
    changed_number = all(
        any(token[0].isdigit() for token in side) for side in (old - new, new - old)
    )
    return (
        not changed_number
        and shared >= 3.2 * min(dropped, added) + 0.5
        and shared >= 2 * max(dropped, added)
    )


def _are_opposed(dropped: frozenset[str], added: frozenset[str]) -> bool:
    pairs = (
        pair.split("|")
        for language in ("en", "zh")
        for pair in table(language, "similarity")["opposite"]
    )
    return (
        any({_stem(one), _stem(other)} <= dropped | added for one, other in pairs)
        if dropped and added
        else False
    )


@lru_cache(MOST_CACHED)
def topic_words(text: str) -> frozenset[str]:
    """Content words, with Chinese as pairs of characters, which are seldom shared by chance."""
    folded = Similarity.QUESTION_FRAME.without(Similarity.FILLER.without(fold(text), " "), " ")
    stop = _stop_words()
    pairs = {
        pair for pair in re.findall("(?=([\u3400-\u9fff]{2}))", folded) if not set(pair) & stop
    }
    return frozenset(
        pairs | {_stem(word) for word in re.findall("[a-z]{3,}", folded) if word not in stop}
    )


def same_direction(one: str, other: str) -> bool:
    """Whether two questions ask about the same thing."""
    first, second = topic_words(one), topic_words(other)
    return bool(first and second) and len(first & second) > 0.5 * min(len(first), len(second))


def echoed_share(user: str, reply: str) -> float:
    """How much of the user's message comes back word for word, in runs too long to be chance."""
    said, answer = tokens(user), tokens(reply)
    run = 5 if sum(not token.isascii() for token in said) > len(said) / 2 else 4
    runs = {tuple(answer[start : start + run]) for start in range(len(answer) - run + 1)}
    starts = [
        start for start in range(len(said) - run + 1) if tuple(said[start : start + run]) in runs
    ]
    return len({start + step for start in starts for step in range(run)}) / max(1, len(said))


def _size(found: frozenset[str]) -> float:
    return sum(1 if token.isascii() else 0.6 for token in found)


@lru_cache(MOST_CACHED)
def _stem(word: str) -> str:
    if not word.isascii() or len(word) < 4 or not word.isalpha():
        return word
    word = re.sub(r"(?<=...)(?:ies|ied)$", "y", word.replace("our", "or").replace("iz", "is"))
    word = re.sub(r"(?<=...)(?:ing|ed|ly)$", "", re.sub("(?<!s)s$", "", word))
    return re.sub(r"(.)\1$", r"\1", word.removesuffix("e"))


@cache
def _stop_words() -> frozenset[str]:
    return frozenset(
        [*table("en", "similarity")["stop"].split(), *table("zh", "similarity")["stop"]]
    )


@cache
def _synonyms() -> tuple[re.Pattern[str], dict[str, str]]:
    groups = [
        group.split("|")
        for language in ("en", "zh")
        for group in table(language, "similarity")["same"]
    ]
    same = {word: group[0] for group in groups for word in group}
    words = sorted(same, key=len, reverse=True)
    return re.compile(
        "|".join(rf"\b{word}\b" if word.isascii() else word for word in words), re.ASCII
    ), same
