"""The three monthly logs."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime

from heartbeat.core.files import make_folder, replace_file

SENT, PROBABILITY, EVENTS = "sent_content", "probability", "events"
_UNSENT, _SENT = b'"message_sent": false', b'"message_sent": true '


class Logs:
    """With `keep` false nothing is written. With no folder nothing is read either."""

    def __init__(self, folder: str, keep: bool) -> None:
        self.folder = folder
        self.keep = keep

    def path(self, kind: str, month: str) -> str:
        return os.path.join(self.folder, f"heartbeat_{kind}_{month}.log")

    def read(self, kind: str, month: str) -> list[str]:
        """The month's lines, archived or not."""
        if not self.folder:
            return []
        path, data = self.path(kind, month), b""
        if os.path.exists(f"{path}.gz"):
            import gzip

            with gzip.open(f"{path}.gz") as archive:
                data = archive.read()
        with suppress(FileNotFoundError), open(path, "rb") as file:
            data += file.read(os.fstat(file.fileno()).st_size)
        return [line.rstrip("\r") for line in data.decode("utf-8-sig", "replace").split("\n") if line.strip()]

    def append(self, kind: str, month: str, line: str) -> None:
        if self.keep:
            with self._open(kind, month) as handle:
                _append_line(handle, line.encode(errors="replace"))

    def sent_size(self, month: str) -> int:
        """Also proves, before anything is sent, that the sent log can be written."""
        if not self.keep:
            return 0
        with self._open(SENT, month) as handle:
            os.write(handle, b"")
            return os.fstat(handle).st_size

    def append_sent_once(self, month: str, line: str, offset: int) -> None:
        if not self.keep:
            return
        data = line.encode(errors="replace")
        with self._open(SENT, month) as handle:
            *whole, torn = os.pread(handle, max(0, os.fstat(handle).st_size - offset), offset).split(b"\n")
            if torn and data.startswith(torn):
                _write_all(handle, data[len(torn) :] + b"\n")
            elif data not in whole:
                _append_line(handle, data)
            os.fsync(handle)

    def mark_roll_sent(self, month: str, roll_line: str) -> None:
        if not self.keep:
            return
        line = roll_line.encode()
        with suppress(FileNotFoundError), open(self.path(PROBABILITY, month), "r+b") as file:
            if (place := file.read(os.fstat(file.fileno()).st_size).rfind(line)) >= 0:
                os.pwrite(file.fileno(), _SENT, place + line.rindex(_UNSENT))

    def archive(self, now: datetime, after_months: int) -> None:
        year, month = divmod(now.year * 12 + now.month - 1 - after_months, 12)
        oldest_kept = f"{year}-{month + 1:02}.log"
        for name in os.listdir(self.folder) if self.keep and os.path.isdir(self.folder) else ():
            kind, _, ending = name.removeprefix("heartbeat_").rpartition("_")
            if kind in (SENT, PROBABILITY, EVENTS) and ending[7:] == ".log" and ending < oldest_kept:
                _compress(os.path.join(self.folder, name))

    @contextmanager
    def _open(self, kind: str, month: str) -> Iterator[int]:
        make_folder(self.folder)
        handle = os.open(self.path(kind, month), os.O_RDWR | os.O_APPEND | os.O_CREAT, 0o600)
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
    _write_all(handle, b"\n" * torn + data + b"\n")


def _write_all(handle: int, data: bytes) -> None:
    while data:
        data = data[os.write(handle, data) :]


def _compress(path: str) -> None:
    import gzip

    earlier = b""
    with suppress(FileNotFoundError), gzip.open(f"{path}.gz") as archive:
        earlier = archive.read()
    with open(path, "rb") as file:
        lines = file.read()
    # After a crash between these two steps the lines are in the archive already.
    if not earlier.endswith(lines):
        replace_file(f"{path}.gz", gzip.compress(earlier + lines))
    os.unlink(path)
