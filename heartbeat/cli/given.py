"""What commands are given: typed values, standard input, and a home to look at."""

import os
import sys
from collections.abc import Callable
from typing import Any, TypeVar

from heartbeat.core.outcome import UsageError
from heartbeat.steps.attempt import Result, Work, attempt
from heartbeat.store import ledger
from heartbeat.store.home import Options

T = TypeVar("T")


def parsed(name: str, parse: Callable[..., T], *arguments: Any) -> T:
    try:
        return parse(*arguments)
    except ValueError as error:
        raise UsageError(f"{name}: {error}") from None


def standard_input(most_bytes: int) -> str:
    """One byte more than the limit, so that the caller can tell that it was passed."""
    data = sys.stdin.buffer.read(most_bytes + 1)
    try:
        return data.decode("utf-8-sig") if len(data) <= most_bytes else data.decode("utf-8", "replace")
    except UnicodeDecodeError:
        raise UsageError("standard input is not UTF-8 text") from None


def look(options: Options, name: str, work: Work) -> Result:
    """For commands that only read: they make no home where there is none."""
    is_new = not os.path.exists(os.path.join(options.folder, ledger.FILE))
    return attempt(options._replace(dry_run=options.dry_run or is_new, only_looking=True), name, work)


def assignments(pairs: list[str] | None) -> list[tuple[str, str]]:
    split = [pair.partition("=") for pair in pairs or ()]
    if not all(equals for _, equals, _ in split):
        raise UsageError("--set takes KEY=VALUE, such as --set limits.daily_cap=3")
    return [(key, value) for key, _, value in split]
