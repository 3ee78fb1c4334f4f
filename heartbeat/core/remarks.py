"""What the program has to say about a decision: a code with values, worded only at the edge."""

from collections.abc import Mapping
from datetime import timedelta
from enum import Enum

from heartbeat.core.clock import span_text
from heartbeat.core.tuples import NamedTuple


class Code(Enum):
    """A member has a label for programs, and the English template that the logs use."""

    def __init__(self, label: str, english: str, *_: object) -> None:
        self.label = label
        self.english = english

    def __call__(self, **values: object) -> Remark:
        return Remark(self, values)


class Remark(NamedTuple):
    code: Code
    values: Mapping[str, object]


def in_english(remark: Remark) -> str:
    return filled(remark.code.english, remark.values)


def filled(template: str, values: Mapping[str, object]) -> str:
    """A value may be a span of time, another remark, or a list of remarks."""
    return template.format(**{name: _worded(value) for name, value in values.items()})


def _worded(value: object) -> object:
    if isinstance(value, Remark):
        return in_english(value)
    if isinstance(value, list):
        return ", ".join(map(in_english, value))
    return span_text(value.total_seconds()) if isinstance(value, timedelta) else value
