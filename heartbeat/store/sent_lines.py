"""The sent log's line format, written and read."""

import re
from datetime import datetime, tzinfo

from heartbeat.core.clock import bucket
from heartbeat.core.parsing import parse_time
from heartbeat.core.tuples import NamedTuple

# Kept as text and compiled on first use: most ticks need none of them.
_BREAK = "\r\n|[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]"
_CONTROL = "[\x00-\x08\x0e-\x1f\x7f-\x9f]"
_NAME = r"(?:\\.|[^\[\]\\]|\[[^\[\]\\]*\])*+"
_FIELD = rf"[ \t]*\[({_NAME})\]"


class SentLine(NamedTuple):
    at: float
    has_time: bool
    major: str
    sub: str
    text: str


def one_line(text: str) -> str:
    """Line breaks become \\n. A backslash is doubled only where it could pass for an escape."""
    if text.isprintable() and "\\" not in text:
        return text
    text = re.sub(rf"\\(?=[n\\]|{_BREAK})", r"\\\\", re.sub(_CONTROL, " ", text))
    return re.sub(_BREAK, r"\\n", text)


def head(moment: datetime, mode: str, major: str, sub: str) -> str:
    fields = (f"{moment:%Y-%m-%d %H:%M}", _name(mode), bucket(moment), _name(major), _name(sub))
    return " ".join(f"[{field}]" for field in fields)


def _name(name: str) -> str:
    if "\\" in name or (("[" in name or "]" in name) and not re.fullmatch(_NAME, name)):
        name = re.sub(r"[\\\[\]]", r"\\\g<0>", name)
    return name if name.isprintable() else re.sub(_BREAK, r"\\n", re.sub(_CONTROL, " ", name))


def parse(line: str, zone: tzinfo) -> SentLine | None:
    """Ours or another script's; None when the line does not start with a date in brackets."""
    fields: list[str] = []
    end, field = 0, re.compile(_FIELD)
    while len(fields) < 5 and (match := field.match(line, end)):
        fields.append(_unescape(match[1], r"\\(.)"))
        end = match.end()
    try:
        at = parse_time(fields[0], zone)
    except IndexError, ValueError:
        return None
    major, sub = fields[-2:] if len(fields) >= 3 else ("", "")
    has_time = ":" in fields[0] or "：" in fields[0]
    return SentLine(at, has_time, major, sub, _unescape(line[end:].removeprefix(" "), r"\\([n\\])"))


def _unescape(text: str, escape: str) -> str:
    return (
        re.sub(escape, lambda match: "\n" if match[1] == "n" else match[1], text)
        if "\\" in text
        else text
    )
