"""A remark in the user's language. The logs keep to English."""

from datetime import timedelta

from heartbeat.core.clock import span_text
from heartbeat.core.remarks import Remark
from heartbeat.language.phrases import table


def in_language(language: str, remark: Remark) -> str:
    """remarks.toml has a table for each class of codes. English needs only what it says anew."""
    code = remark.code
    template = table(language, "remarks").get(type(code).__name__, {}).get(code.name, code.english)
    return filled_in(language, template, remark)


def filled_in(language: str, template: str, remark: Remark) -> str:
    return template.format(**{name: _value(language, one) for name, one in remark.values.items()})


def span_in(language: str, seconds: float) -> str:
    count, _, unit = span_text(seconds).partition(" ")
    return f"{count} {table(language, 'remarks')['units'][unit]}"


def _value(language: str, value: object) -> object:
    if isinstance(value, Remark):
        return in_language(language, value)
    if isinstance(value, list):
        comma: str = table(language, "remarks")["comma"]
        return comma.join(in_language(language, one) for one in value)
    return span_in(language, value.total_seconds()) if isinstance(value, timedelta) else value
