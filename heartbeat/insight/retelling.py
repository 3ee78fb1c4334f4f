"""A sentence of the log, or of a failure, told again for a person in their language.

Only the English sentence is kept, so its template is found again by matching.
"""

import re
from datetime import timedelta
from functools import cache
from string import Formatter

from heartbeat.core.causes import Cause
from heartbeat.core.remarks import Code, Remark
from heartbeat.language.faults import Fault
from heartbeat.language.phrases import table
from heartbeat.language.remarks import in_language
from heartbeat.policy.learned import Why

LONGEST = 600  # No sentence of ours is longer, and matching is not linear.
_SPAN = re.compile(r"(\d{1,6}) (min|h|days)")
_UNITS = {"min": "minutes", "h": "hours", "days": "days"}
_NUMBER = r"-?\d+(?:\.\d+)?(?:e[-+]\d\d)?%?"


def retold(language: str, sentence: str) -> str:
    """What is not recognised stays as it is, such as another program's words."""
    if len(sentence) > LONGEST:
        return sentence
    if remark := _recognised(language, sentence):
        return in_language(language, remark)
    failures: dict[str, str] = table(language, "display").get("failures", {})
    for english, translated in failures.items():
        if match := _pattern(english).fullmatch(sentence):
            parts = match.groupdict().items()
            return translated.format(**{name: retold(language, part) for name, part in parts})
    return sentence


def _recognised(language: str, sentence: str) -> Remark | None:
    codes: list[Code] = [*Cause, *Fault, *(one for one in Why if one is not Why.ALL)]
    for code in codes:
        if match := _pattern(code.english).fullmatch(sentence):
            numbers = {name for _, name, form, _ in Formatter().parse(code.english) if form}
            values = {
                name: _number(text) if name in numbers else _value(language, name, text)
                for name, text in match.groupdict().items()
            }
            return code(**values)
    return None


def _number(text: str) -> float:
    return float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)


def _value(language: str, name: str, text: str) -> object:
    if span := _SPAN.fullmatch(text):
        return timedelta(**{_UNITS[span[2]]: int(span[1])})
    if name in ("why", "parts"):  # the learned policy's reasons, which are a list
        whole = _recognised(language, text)
        parts = [_recognised(language, part) for part in text.split(", ")]
        return whole or (parts if all(parts) else text)
    return retold(language, text)


@cache
def _pattern(template: str) -> re.Pattern[str]:
    pieces = (
        re.escape(literal) + (f"(?P<{name}>{_NUMBER if form else '.*?'})" if name else "")
        for literal, name, form, _ in Formatter().parse(template)
    )
    return re.compile("".join(pieces))
