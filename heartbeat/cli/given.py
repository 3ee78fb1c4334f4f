"""What commands are given: typed values, names, and standard input."""

import sys
from collections.abc import Callable

from heartbeat.core.outcome import UsageError
from heartbeat.core.parsing import printable


def parsed[**P, T](name: str, parse: Callable[P, T], *arguments: P.args, **named: P.kwargs) -> T:
    try:
        return parse(*arguments, **named)
    except ValueError as error:
        raise UsageError(f"{name}: {error}") from None


def plain_text(name: str, text: str) -> str:
    """Refuses what would be garbled when it is kept, or act on a terminal when it is shown."""
    flat = " ".join(text.split())
    if printable(flat) != flat:
        raise UsageError(f"{name} holds a control character, or is not UTF-8 text; retype it")
    return text


def standard_input(most_bytes: int) -> str:
    """One byte more than the limit, so that the caller can tell that it was passed."""
    data = sys.stdin.buffer.read(most_bytes + 1)
    try:
        return data.decode("utf-8-sig", "strict" if len(data) <= most_bytes else "replace")
    except UnicodeDecodeError:
        raise UsageError("standard input is not UTF-8 text") from None
