"""Rows as aligned plain text, which grep can read and which needs no rich."""

import math
from collections.abc import Iterable, Sequence
from unicodedata import east_asian_width

from heartbeat.store.sent_lines import one_line

HOUR_SCALE = "0     6     12    18"


def columns(rows: Iterable[Sequence[object]]) -> str:
    cells = [[one_line(str(cell)) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    padded = (
        (cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True))
        for row in cells
    )
    return "\n".join("  ".join(row).rstrip() for row in padded)


def _width(text: str) -> int:
    return (
        len(text)
        if text.isascii()
        else sum(2 if east_asian_width(char) in "WF" else 1 for char in text)
    )


def percent(part: float, whole: float) -> str:
    return f"{part / whole:.0%}" if whole else "-"


def sparkline(values: Sequence[float], top: float = 0, marks: str = "·▁▂▃▄▅▆▇█") -> str:
    top = top or max(values) or 1
    return "".join(marks[math.ceil(min(1, value / top) * (len(marks) - 1))] for value in values)
