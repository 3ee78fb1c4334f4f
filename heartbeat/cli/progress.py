"""A progress bar, on a terminal only."""

import sys
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


def with_progress[T](items: Iterable[T], total: int, description: str) -> Iterable[T]:
    if not sys.stderr.isatty():
        return items
    from rich import console, markup, progress  # Cron never needs it.

    bar = console.Console(stderr=True)
    return progress.track(items, markup.escape(description), total, console=bar, transient=True)
