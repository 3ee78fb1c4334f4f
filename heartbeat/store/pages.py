"""The memory pages.

They are the memory itself, so changes go line by line and leave the user's own lines alone.
"""

import re
import zlib
from collections.abc import Callable
from datetime import tzinfo
from functools import lru_cache
from pathlib import Path

from heartbeat.core.clock import iso
from heartbeat.core.files import read_text, replace_file
from heartbeat.core.outcome import UsageError
from heartbeat.core.parsing import parse_time
from heartbeat.core.tuples import NamedTuple
from heartbeat.core.values import ANSWER_MARK, MOST_CACHED

PAGES = ("profile", "preferences", "observations", "questions", "notes")
INFERRED = "inferred"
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
    def may_be_raised(self) -> bool:
        """Whether it may shape a message. The questions' page only repeats the other pages."""
        return not self.private and self.page != "questions"

    @property
    def is_a_guess(self) -> bool:
        return self.source == INFERRED

    @property
    def gist(self) -> str:
        """Of an answer, without the question."""
        return self.text.partition(ANSWER_MARK)[2] or self.text

    @property
    def id(self) -> str:
        return f"{zlib.crc32(self.text.encode()):08x}"


class Pages:
    """A page that cannot be read is passed over and never written, so that it stops no tick.

    With `keep` false, changes last only as long as this object. With no folder nothing is read.
    """

    def __init__(self, folder: Path | None, zone: tzinfo, keep: bool) -> None:
        self.folder = folder
        self.zone = zone
        self.keep = keep
        self._unsaved: dict[str, list[str]] = {}

    def all(self) -> list[Memory]:
        return [memory for page in self._names() for memory in self.on(page)]

    def on(self, page: str) -> list[Memory]:
        return list(
            filter(None, (_parse(page, line, self.zone) for line in self._if_readable(page)))
        )

    def lapsing(self) -> list[Memory]:
        """Those that have an end."""
        lines = ((page, line) for page in self._names() for line in self._if_readable(page))
        found = (_parse(page, line, self.zone) for page, line in lines if "; until " in line)
        return [one for one in found if one and one.until]

    def check(self) -> None:
        """Raises UsageError for the first page that cannot be read."""
        for page in self._names():
            self._lines(page)

    def add(self, *memories: Memory) -> None:
        """Each replaces an entry with the same text. Raises UsageError if a page is unreadable."""
        for page in dict.fromkeys(one.page for one in memories):
            new = {one.text: one for one in memories if one.page == page}
            others = []
            for line in self._lines(page) or [f"# {page.capitalize()}", ""]:
                if not (old := _parse(page, line, self.zone)) or old.text not in new:
                    others.append(line)
                elif old.private:
                    new[old.text] = new[old.text]._replace(private=True)
            self._save(page, [*others, *map(self._format, new.values())])

    def remove(self, unwanted: Callable[[Memory], bool]) -> list[Memory]:
        removed: list[Memory] = []
        for page in self._names():
            entries = [(line, _parse(page, line, self.zone)) for line in self._if_readable(page)]
            if gone := [memory for _, memory in entries if memory and unwanted(memory)]:
                self._save(page, [line for line, memory in entries if memory not in gone])
                removed += gone
        return removed

    def _names(self) -> list[str]:
        files = self.folder.iterdir() if self.folder and self.folder.is_dir() else ()
        found = {path.stem for path in files if path.suffix == ".md" and path.name[0] != "."}
        own = sorted((found | set(self._unsaved)) - set(PAGES))
        return [*(page for page in PAGES if page in found or page in self._unsaved), *own]

    def _if_readable(self, page: str) -> list[str]:
        try:
            return self._lines(page)
        except UsageError:
            return []  # `check` tells of it.

    def _lines(self, page: str) -> list[str]:
        if page in self._unsaved or not self.folder:
            return self._unsaved.get(page, [])
        text = read_text(self.folder / f"{page}.md", "", limit=MAX_BYTES)
        return text.removesuffix("\n").split("\n") if text else []

    def _save(self, page: str, lines: list[str]) -> None:
        if self.keep and self.folder:
            replace_file(self.folder / f"{page}.md", "\n".join([*lines, ""]))
        else:
            self._unsaved[page] = lines

    def _format(self, memory: Memory) -> str:
        marks = [f"{memory.source}, {memory.date}"]
        if memory.seen > 1:
            marks.append(f"seen {memory.seen}")
        if memory.private:
            marks.append("private")
        if memory.until:
            marks.append(f"until {iso(memory.until, self.zone)}")
        return f"- {memory.text}{_TAIL}{'; '.join(marks)})"


@lru_cache(MOST_CACHED)
def _parse(page: str, line: str, zone: tzinfo) -> Memory | None:
    line = line.strip()
    if not line or line.startswith(("#", "<!--", "---")):
        return None
    line = re.sub(r"^[-*+]\s+", "", line)
    text, found, tail = line.rpartition(_TAIL)
    if not found or not tail.endswith(")"):
        return Memory(page, line)
    origin, *rest = tail[:-1].split("; ")
    marks = {name: value for name, _, value in (mark.partition(" ") for mark in rest)}
    source, _, date = origin.partition(", ")
    try:
        until = parse_time(marks["until"], zone) if "until" in marks else None
        seen = int(marks.get("seen", 1))
    except ValueError:
        return Memory(page, line, private="private" in marks)
    return Memory(page, text, source, date, seen, "private" in marks, until)
