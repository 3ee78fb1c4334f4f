"""Whether a headline is fit for small talk, and whether it is about something."""

import re
from enum import auto

from heartbeat.language.phrases import Phrases
from heartbeat.language.similarity import topic_words
from heartbeat.language.text import fold, has_chinese

TELLING = 7  # A stem of so many letters, such as "beekeep", is seldom shared by chance.
# What a Chinese topic's name ends in, and no headline on it says.
_GENRE = re.compile("(?<=..)(?:行业)?(?:新闻|资讯|动态)$| news$")


class Headlines(Phrases):
    GRIM = auto()
    NOT_GRIM = auto()
    MEASURE = auto()


def is_grim(text: str) -> bool:
    folded = fold(text)
    return bool(
        Headlines.GRIM.find(folded) and Headlines.GRIM.find(Headlines.NOT_GRIM.without(folded))
    )


def holds_phrase(text: str, phrase: str) -> bool:
    """All of its words, together and in order, in any of their forms."""
    folded, wanted = Headlines.MEASURE.without(fold(text)), _GENRE.sub("", fold(phrase))
    if has_chinese(wanted):
        return wanted.replace(" ", "") in folded.replace(" ", "")
    if not wanted.replace(" ", "").replace("-", "").isalnum():  # C++, or .NET
        return wanted in folded
    words = (word.removesuffix("s") for word in re.findall("[a-z0-9]+", wanted))
    pattern = "[ -]".join(f"{word}(?:e?s)?" for word in words)
    return bool(pattern and re.search(f"(?<![a-z0-9]){pattern}(?![a-z0-9])", folded))


def touches(text: str, memory: str) -> bool:
    """Whether it holds what a memory is about, and not just one word of several."""
    return is_about(mentioned_in(text), memory)


def mentioned_in(text: str) -> frozenset[str]:
    return topic_words(Headlines.MEASURE.without(fold(text)))


def is_about(mentioned: frozenset[str], memory: str) -> bool:
    about = topic_words(memory)
    shared = about & mentioned
    needed = (len(about) + 1) // 2 if has_chinese(memory) else len(about)
    return any(len(word) >= TELLING for word in shared) or len(shared) >= max(1, min(2, needed))
