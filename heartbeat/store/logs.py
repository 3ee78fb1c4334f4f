"""The three monthly logs."""

import fcntl
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from enum import StrEnum
from pathlib import Path

from heartbeat.core.files import make_folder, replace_file
from heartbeat.store import event_lines
from heartbeat.store.event_lines import Event

_UNSENT, _SENT = b'"message_sent": false', b'"message_sent": true '


class Log(StrEnum):
    SENT = "sent_content"
    PROBABILITY = "probability"
    EVENTS = "events"


class Logs:
    """With `keep` false nothing is written. With no folder nothing is read either."""

    def __init__(self, folder: Path | None, keep: bool) -> None:
        self.folder = folder
        self.keep = keep

    def path(self, kind: Log, month: str) -> Path:
        return (self.folder or Path()) / f"heartbeat_{kind}_{month}.log"

    def read(self, kind: Log, month: str) -> list[str]:
        """The month's lines, archived or not."""
        if not self.folder:
            return []
        path = self.path(kind, month)
        data = _archived(path)
        with suppress(FileNotFoundError), path.open("rb") as file:
            data += file.read(os.fstat(file.fileno()).st_size)
        return [
            line.rstrip("\r")
            for line in data.decode("utf-8-sig", "replace").split("\n")
            if line.strip()
        ]

    def events(self, month: str, starting: str = "") -> list[Event]:
        """`starting` is how their times begin, such as a day."""
        lines = (line for line in self.read(Log.EVENTS, month) if line.startswith(starting))
        return list(event_lines.parse(lines))

    def append(self, kind: Log, month: str, line: str) -> None:
        if self.keep:
            with self._open(kind, month) as handle:
                _append_line(handle, line.encode(errors="replace"))

    def sent_size(self, month: str) -> int:
        """Also proves, before anything is sent, that the sent log can be written."""
        if not self.keep:
            return 0
        with self._open(Log.SENT, month) as handle:
            os.write(handle, b"")
            return os.fstat(handle).st_size

    def append_sent_once(self, month: str, line: str, offset: int) -> None:
        if not self.keep:
            return
        data = line.encode(errors="replace")
        with self._open(Log.SENT, month) as handle:
            *whole, torn = os.pread(
                handle, max(0, os.fstat(handle).st_size - offset), offset
            ).split(b"\n")
            if torn and data.startswith(torn):
                _write_all(handle, data[len(torn) :] + b"\n")
            elif data not in whole:
                _append_line(handle, data)
            os.fsync(handle)

    def mark_roll_sent(self, roll_line: str) -> None:
        if not self.keep:
            return
        line, month = roll_line.encode(), json.loads(roll_line)["timestamp"][:7]
        with suppress(FileNotFoundError), self.path(Log.PROBABILITY, month).open("r+b") as file:
            if (place := file.read(os.fstat(file.fileno()).st_size).rfind(line)) >= 0:
                os.pwrite(file.fileno(), _SENT, place + line.rindex(_UNSENT))

    def archive(self, now: datetime, after_months: int) -> None:
        year, month = divmod(now.year * 12 + now.month - 1 - after_months, 12)
        oldest_kept = f"{year}-{month + 1:02}.log"
        if not self.keep or not self.folder or not self.folder.is_dir():
            return
        for path in self.folder.iterdir():
            kind, _, ending = path.name.removeprefix("heartbeat_").rpartition("_")
            if kind in list(Log) and ending[7:] == ".log" and ending < oldest_kept:
                _compress(path)

    @contextmanager
    def _open(self, kind: Log, month: str) -> Iterator[int]:
        path = self.path(kind, month)
        make_folder(path.parent)
        handle = os.open(path, os.O_RDWR | os.O_APPEND | os.O_CREAT, 0o600)
        try:
            fcntl.flock(handle, fcntl.LOCK_EX)
            yield handle
        finally:
            os.close(handle)


def month_of(moment: datetime) -> str:
    return f"{moment.year}-{moment.month:02}"


def months_between(first: datetime, last: datetime) -> list[str]:
    numbers = range(first.year * 12 + first.month - 1, last.year * 12 + last.month)
    return [f"{number // 12}-{number % 12 + 1:02}" for number in numbers]


def _append_line(handle: int, data: bytes) -> None:
    size = os.fstat(handle).st_size
    torn = size and os.pread(handle, 1, size - 1) != b"\n"
    _write_all(handle, (b"\n" if torn else b"") + data + b"\n")


def _write_all(handle: int, data: bytes) -> None:
    while data:
        data = data[os.write(handle, data) :]


def _archived(path: Path) -> bytes:
    if not (archive := Path(f"{path}.gz")).exists():
        return b""
    import gzip  # A tick seldom meets an archive.

    return gzip.decompress(archive.read_bytes())


def _compress(path: Path) -> None:
    import gzip

    earlier, lines = _archived(path), path.read_bytes()
    # After a crash between these two steps the lines are in the archive already.
    if not earlier.endswith(lines):
        replace_file(Path(f"{path}.gz"), gzip.compress(earlier + lines))
    path.unlink()
