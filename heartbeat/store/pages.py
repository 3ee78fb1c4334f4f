"""The memory pages. They are the memory itself, so changes go line by line and leave the user's own lines alone."""

import os
import re
import zlib
from collections.abc import Callable
from datetime import tzinfo
from functools import lru_cache
from typing import NamedTuple

from heartbeat.core.clock import iso
from heartbeat.core.files import read_text, replace_file
from heartbeat.core.typed import parse_time

PAGES = ("profile", "preferences", "observations", "questions", "notes")
MAX_BYTES = 20_000_000
_TAIL = " (source: "


class Memory(NamedTuple):
    page: str
    text: str
    source: str = "written by hand"
    date: str = ""
    seen: int = 1
    private: bool = False  # never raised unprompted
    until: float | None = None

    @property
    def id(self) -> str:
        return f"{zlib.crc32(self.text.encode()):08x}"


class Pages:
    """With `keep` false, changes last only as long as this object."""

    def __init__(self, folder: str, zone: tzinfo, keep: bool) -> None:
        self.folder = folder
        self.zone = zone
        self.keep = keep
        self._unsaved: dict[str, list[str]] = {}

    def all(self) -> list[Memory]:
        return [
            memory for page in self._names() for line in self._lines(page) if (memory := _parse(page, line, self.zone))
        ]

    def add(self, memory: Memory) -> None:
        """It replaces an entry with the same text on the same page."""
        lines = self._lines(memory.page) or [f"# {memory.page.capitalize()}", ""]
        others = [
            line for line in lines if not (old := _parse(memory.page, line, self.zone)) or old.text != memory.text
        ]
        self._save(memory.page, [*others, self._format(memory)])

    def remove(self, unwanted: Callable[[Memory], bool]) -> list[Memory]:
        removed: list[Memory] = []
        for page in self._names():
            entries = [(line, _parse(page, line, self.zone)) for line in self._lines(page)]
            if gone := [memory for _, memory in entries if memory and unwanted(memory)]:
                self._save(page, [line for line, memory in entries if memory not in gone])
                removed += gone
        return removed

    def _names(self) -> list[str]:
        files = os.listdir(self.folder) if os.path.isdir(self.folder) else []
        found = {name[:-3] for name in files if name.endswith(".md") and name[0] != "."} | set(self._unsaved)
        return sorted(found, key=lambda page: (PAGES.index(page) if page in PAGES else len(PAGES), page))

    def _lines(self, page: str) -> list[str]:
        if page in self._unsaved or not self.folder:
            return self._unsaved.get(page, [])
        text = read_text(os.path.join(self.folder, f"{page}.md"), "", limit=MAX_BYTES, errors="surrogateescape")
        return text.removesuffix("\n").split("\n") if text else []

    def _save(self, page: str, lines: list[str]) -> None:
        if self.keep:
            replace_file(
                os.path.join(self.folder, f"{page}.md"), "\n".join([*lines, ""]).encode(errors="surrogateescape")
            )
        else:
            self._unsaved[page] = lines

    def _format(self, memory: Memory) -> str:
        marks = [f"{memory.source}, {memory.date}"]
        marks += [f"seen {memory.seen}"] * (memory.seen > 1) + ["private"] * memory.private
        marks += [f"until {iso(memory.until, self.zone)}"] * bool(memory.until)
        return f"- {memory.text}{_TAIL}{'; '.join(marks)})"


@lru_cache(4096)
def _parse(page: str, line: str, zone: tzinfo) -> Memory | None:
    line = line.strip()
    if not line or line.startswith(("#", "<!--", "---")):
        return None
    # A page saved in another encoding keeps its bytes, and stops no tick.
    if not line.isprintable() and re.search("[\udc80-\udcff]", line):
        return Memory(page, f"[not UTF-8 text; save {page}.md as UTF-8]", private=True)
    line = re.sub(r"^[-*+]\s+", "", line)
    text, found, tail = line.rpartition(_TAIL)
    if not found or not tail.endswith(")"):
        return Memory(page, line)
    origin, *rest = tail[:-1].split("; ")
    marks = {name: value for name, _, value in (mark.partition(" ") for mark in rest)}
    source, _, date = origin.partition(", ")
    try:
        until = parse_time(marks["until"], zone) if "until" in marks else None
        return Memory(page, text, source, date, int(marks.get("seen", 1)), "private" in marks, until)
    except ValueError:
        return Memory(page, line)
