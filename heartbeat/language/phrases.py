"""The tables in en/ and zh/, and the typed names of the phrase rules in them."""

import re
import tomllib
from enum import Enum
from functools import cache
from pathlib import Path
from typing import Any

from heartbeat.language.patterns import compiled
from heartbeat.language.text import has_chinese

WORD_EDGE = "(?:(?<![a-z])|(?![a-z]))"  # anywhere but between two letters
_PART = re.compile("<([A-Z_]+)>")


@cache
def table(language: str, name: str) -> dict[str, Any]:
    with (Path(__file__).parent / language / f"{name}.toml").open("rb") as file:
        return tomllib.load(file)


def wording(language: str, key: str, **values: object) -> str:
    """A line of wording.toml. A key inside one of its tables is written "table.key"."""
    entry: Any = table(language, "wording")
    for name in key.split("."):
        entry = entry[name]
    return str(entry).format(**values)


def counted(language: str, key: str, count: int) -> str:
    """A line whose table has a form for `one` and for `many`. For none it is empty."""
    form = "one" if count == 1 else "many"
    return wording(language, f"{key}.{form}", count=count) if count > 0 else ""


def joined(language: str, *sentences: str) -> str:
    return wording(language, "sentence_separator").join(filter(None, sentences))


class Phrases(Enum):
    """The rules of one table. A subclass is named after its file, and a member after its rule.

    A rule is a list of patterns for folded text, in which <NAME> stands for an entry of [parts].
    English rules are tried on all text, and Chinese ones on text that has Chinese in it.
    """

    def find(self, folded: str) -> re.Match[str] | None:
        matches = (pattern.search(folded) for pattern in self.patterns(folded))
        return next(filter(None, matches), None)

    def matches(self, folded: str) -> list[re.Match[str]]:
        return [match for pattern in self.patterns(folded) for match in pattern.finditer(folded)]

    def all(self, folded: str) -> list[str]:
        return [match[0] for match in self.matches(folded)]

    def count(self, folded: str) -> int:
        return len(self.matches(folded))

    def without(self, folded: str, filler: str = " ~ ") -> str:
        for pattern in self.patterns(folded):
            folded = pattern.sub(filler, folded)
        return folded

    def patterns(self, folded: str) -> list[re.Pattern[str]]:
        return [_compiled(self, language) for language in self.languages(folded)]

    def languages(self, folded: str) -> tuple[str, ...]:
        return ("zh", "en") if has_chinese(folded) else ("en",)


def captured(match: re.Match[str]) -> str:
    """What the one group of the pattern that matched holds."""
    return match[match.lastindex].strip() if match.lastindex else ""


@cache
def _compiled(rule: Phrases, language: str) -> re.Pattern[str]:
    """Raises KeyError for a rule or a part that the table does not have."""
    phrases = table(language, type(rule).__name__.lower())
    source = expanded(phrases["rules"][rule.name.lower()], phrases.get("parts", {})) or "(?!)"
    if language == "en":
        source = f"{WORD_EDGE}(?:{source}){WORD_EDGE}"
    return compiled(source)


def expanded(patterns: str | list[str], parts: dict[str, str | list[str]]) -> str:
    """As one pattern, with each <NAME> replaced by that part."""
    source = patterns if isinstance(patterns, str) else "|".join(patterns)
    return _PART.sub(lambda part: f"(?:{expanded(parts[part[1]], parts)})", source)
