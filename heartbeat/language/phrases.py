"""The phrase tables in en/ and zh/. Patterns match folded text; <NAME> stands for an entry of [parts]."""

import os
import re
import tomllib
from functools import cache
from typing import Any

from heartbeat.language.text import has_chinese

WORD_EDGE = "(?:(?<![a-z])|(?![a-z]))"  # anywhere but between two letters


@cache
def table(language: str, name: str) -> dict[str, Any]:
    with open(os.path.join(os.path.dirname(__file__), language, f"{name}.toml"), "rb") as file:
        return tomllib.load(file)


def wording(language: str, key: str, **values: object) -> str:
    return str(table(language, "wording")[key]).format(**values)


class Phrases:
    """One table's patterns in both languages, each compiled on first use."""

    def __init__(self, name: str) -> None:
        self.name = name

    def find(self, key: str, folded: str) -> re.Match[str] | None:
        return next(filter(None, (pattern.search(folded) for pattern in self._for(key, folded))), None)

    def count(self, key: str, folded: str) -> int:
        return len(self.all(key, folded))

    def all(self, key: str, folded: str) -> list[str]:
        return [match[0] for pattern in self._for(key, folded) for match in pattern.finditer(folded)]

    def without(self, key: str, folded: str, filler: str = " ~ ") -> str:
        for pattern in self._for(key, folded):
            folded = pattern.sub(filler, folded)
        return folded

    def _for(self, key: str, folded: str) -> list[re.Pattern[str]]:
        return [_pattern(language, self.name, key) for language in (("zh", "en") if has_chinese(folded) else ("en",))]


@cache
def _pattern(language: str, name: str, key: str) -> re.Pattern[str]:
    phrases = table(language, name)
    source = "|".join(phrases.get(key, [])) or "(?!)"
    for part, meaning in reversed(phrases.get("parts", {}).items()):
        source = source.replace(f"<{part}>", f"(?:{meaning})")
    if language == "en":
        source = f"{WORD_EDGE}(?:{source}){WORD_EDGE}"
    return re.compile(source, re.ASCII)
