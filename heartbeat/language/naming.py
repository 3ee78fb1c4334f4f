"""Which topic or which reminder the user means by a few words."""

import re
from collections.abc import Sequence
from datetime import datetime
from functools import cache

from heartbeat.core.values import Pair
from heartbeat.language.phrases import table
from heartbeat.language.similarity import content, topic_words
from heartbeat.language.text import fold, has_chinese
from heartbeat.language.times.phrase import Half, Part
from heartbeat.language.times.scanning import find_phrases


def mentions_topic(text: str, topic: str) -> bool:
    """By its own name, or by an everyday synonym in either language."""
    return any(_holds(text, name) for name in _names_of(topic))


def is_about(pair: Pair, topic: str) -> bool:
    """A major covers its subs."""
    return any(mentions_topic(name, topic) for name in pair) or fold(topic) == fold("/".join(pair))


def best_named(words: str, titles: Sequence[str], times: Sequence[datetime]) -> list[int]:
    """The places of those that the words fit best: by their title, or else by their time."""
    shared = [len(_telling(words) & _telling(title)) for title in titles]
    if not any(shared) and has_chinese(words):  # 鱼, or 药 for 吃药
        shared = [len(content(words)) * (content(words) <= content(title)) for title in titles]
    best = [place for place, count in enumerate(shared) if count and count == max(shared)]
    if len(best) == 1 or not (found := find_phrases(fold(words))):
        return best
    phrase = found[0].phrases[0]
    is_told_half = phrase.half or phrase.part or (phrase.hour or 0) > 12
    is_late = not (phrase.half is Half.AM or phrase.part is Part.MORNING)
    return [
        place
        for place in best or range(len(times))
        if (phrase.names_a_time or phrase.weekdays)
        and (phrase.hour is None or phrase.hour % 12 == times[place].hour % 12)
        and (not is_told_half or is_late == (times[place].hour >= 12))
        and times[place].weekday() in (phrase.weekdays or range(7))
    ] or best


def _telling(text: str) -> frozenset[str]:
    return topic_words(text) if has_chinese(text) else content(text) - {"!"}


def _holds(text: str, name: str) -> bool:
    if has_chinese(name):  # Other words may stand between its scripts, as in Steam 夏季促销.
        folded = fold(text)
        return all(part in folded for part in re.findall("[!-~]+|[^ -~]+", fold(name)))
    return content(name) <= content(text) if content(name) else fold(name) in fold(text)


@cache
def _names_of(topic: str) -> list[str]:
    groups = (group.split("|") for group in table("en", "similarity")["topics"])
    same = (group for group in groups if any(_is_same(name, topic) for name in group))
    return [topic, *(name for group in same for name in group)]


def _is_same(one: str, other: str) -> bool:
    return _holds(one, other) and _holds(other, one)
