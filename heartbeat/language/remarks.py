"""A remark as a person reads it, in their language. The logs keep to their fixed English."""

from datetime import timedelta
from string import Formatter
from typing import Any

from heartbeat.core.clock import span_text
from heartbeat.core.remarks import Remark
from heartbeat.core.tuples import NamedTuple
from heartbeat.language.phrases import table

LIKELY = 0.01  # From here on, a chance reads better as a percentage.


class _Filler(Formatter):
    """It adds the format `odds`, as in {chance:odds}."""

    def __init__(self, language: str) -> None:
        self.odds: dict[str, str] = table(language, "remarks")["odds"]

    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec != "odds":
            return format(value, format_spec)
        if value >= LIKELY or not value:
            return f"{value:.0%}"
        return self.odds["one_in"].format(count=int(float(f"{1 / value:.2g}")))


class Display(NamedTuple):
    """What the commands that people read say, from display.toml."""

    language: str

    def __call__(self, key: str, **values: object) -> str:
        """A key is written "table.key"."""
        name, _, line = key.partition(".")
        return _filled(self.language, table(self.language, "display")[name][line], values)

    def term(self, code: str, among: str = "terms") -> str:
        """A word of a closed set. English shows the code itself."""
        return str(table(self.language, "display").get(among, {}).get(code, code))

    def clauses(self, *parts: str) -> str:
        return self("marks.semicolon").join(filter(None, parts))

    def items(self, *parts: str) -> str:
        return self("marks.comma").join(filter(None, parts))

    def aside(self, text: str, note: str) -> str:
        return self("marks.aside", text=text, note=note) if note else text


def in_language(language: str, remark: Remark) -> str:
    """remarks.toml has a table for each class of codes. English needs only what it says anew."""
    code = remark.code
    template = table(language, "remarks").get(type(code).__name__, {}).get(code.name, code.english)
    return filled_in(language, template, remark)


def filled_in(language: str, template: str, remark: Remark) -> str:
    return _filled(language, template, dict(remark.values))


def span_in(language: str, seconds: float) -> str:
    count, _, unit = span_text(seconds).partition(" ")
    return f"{count} {table(language, 'remarks')['units'][unit]}"


def _filled(language: str, template: str, values: dict[str, object]) -> str:
    worded = {name: _value(language, one) for name, one in values.items()}
    return _Filler(language).format(template, **worded)


def _value(language: str, value: object) -> object:
    if isinstance(value, Remark):
        return in_language(language, value)
    if isinstance(value, list):
        comma: str = table(language, "remarks")["comma"]
        return comma.join(in_language(language, one) for one in value)
    return span_in(language, value.total_seconds()) if isinstance(value, timedelta) else value
