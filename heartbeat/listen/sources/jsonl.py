"""JSON-lines transcripts, read from where the last tick stopped."""

import json
import os
import zlib
from collections.abc import Collection, Iterator
from typing import BinaryIO

from heartbeat.core.outcome import Failure
from heartbeat.core.values import Turn
from heartbeat.settings.schema import Service
from heartbeat.store.home import Home

FINGERPRINT_BYTES = 512


def read(home: Home, source: Service, cursors: dict[str, str]) -> Iterator[Turn]:
    path = home.path(source.path)
    if os.path.isdir(path):
        return read_files(home, [entry.path for entry in os.scandir(path) if entry.name.endswith(".jsonl")], cursors)
    if os.path.exists(path) or not set(source.path) & set("*?["):
        return read_files(home, [path], cursors)
    import glob

    pattern = os.path.join(glob.escape(home.folder), os.path.expanduser(source.path))
    paths = [found for found in glob.glob(pattern, recursive=True) if os.path.isfile(found)]
    if not paths and not any(
        os.access(folder, os.R_OK) for folder in glob.glob(os.path.dirname(pattern), recursive=True)
    ):
        raise Failure("source", f"{os.path.dirname(path)} is not a folder that can be read")
    return read_files(home, paths, cursors)


def read_files(home: Home, paths: list[str], cursors: dict[str, str], groups: Collection[str] = ()) -> Iterator[Turn]:
    """A file's cursor is its inode, size and time as last seen, the offset reached and a fingerprint up to there."""
    known = {path: json.loads(cursor) for path, cursor in cursors.items() if path.startswith("/")}
    by_inode = {cursor[0]: cursor for cursor in known.values()}
    current = {path: os.stat(path) for path in sorted(paths)}
    inodes = {stat.st_ino for stat in current.values()}
    for path, cursor in known.items():
        if cursor[0] not in inodes and (renamed := _rotated_to(path, cursor[0])):
            yield from signed_if(path in groups, _read_file(home, renamed, cursor, {}, may_restart=False))
        if path not in current:
            del cursors[path]
    troubles = []
    for path, stat in current.items():
        cursor = by_inode.get(stat.st_ino) or known.get(path)
        if path not in known or known[path][:3] != [stat.st_ino, stat.st_size, stat.st_mtime_ns]:
            try:
                yield from signed_if(path in groups, _read_file(home, path, cursor, cursors))
            except (Failure, OSError) as trouble:
                troubles.append(trouble)
    if troubles:
        raise troubles[0]


def signed_if(in_a_group: bool, turns: Iterator[Turn]) -> Iterator[Turn]:
    """In a group, a row that names no sender could be anyone's."""
    return (turn for turn in turns if turn.sender or not in_a_group)


def _rotated_to(path: str, inode: int) -> str | None:
    """Where a renamed file now is, so that its last rows are not missed."""
    folder = os.path.dirname(path)
    entries = os.scandir(folder) if os.path.isdir(folder) else ()
    return next((entry.path for entry in list(entries) if entry.inode() == inode and entry.is_file()), None)


def _read_file(
    home: Home, path: str, cursor: list[int] | None, cursors: dict[str, str], may_restart: bool = True
) -> Iterator[Turn]:
    from heartbeat.listen.sources.rows import turns_in

    if not os.path.isfile(path):
        raise Failure("source", f"{path} is not a plain file")
    with open(path, "rb") as file:
        stat = os.fstat(file.fileno())
        # A file that was cut short or written anew is read again; rows seen before are known by their checksum.
        resumes = cursor and cursor[3] <= stat.st_size and _fingerprint(file, cursor[3]) == cursor[4]
        if not resumes and not may_restart:
            return
        start = file.seek(cursor[3] if cursor and resumes else 0)
        yield from turns_in(home, path, _whole_lines(file), whole=start == 0)
        offset = file.tell()
        cursors[path] = json.dumps([stat.st_ino, stat.st_size, stat.st_mtime_ns, offset, _fingerprint(file, offset)])


def _whole_lines(file: BinaryIO) -> Iterator[bytes | None]:
    """Leaves the file at the start of a last line that is still being written."""
    from heartbeat.listen.sources.rows import MAX_LINE

    while line := file.readline(MAX_LINE + 1):
        if len(line) > MAX_LINE:
            while line and not line.endswith(b"\n"):
                line = file.readline(MAX_LINE)
            yield None
        elif line.endswith(b"\n") or not _is_unfinished(line):
            yield from line.split(b"\r") if b"}\r{" in line else [line]
        else:
            file.seek(-len(line), os.SEEK_CUR)
            return


def _is_unfinished(line: bytes) -> bool:
    from heartbeat.listen.sources.rows import parse_line

    try:
        parse_line(line.rstrip().rpartition(b"\r")[2])
    except (ValueError, RecursionError):
        return True
    return False


def _fingerprint(file: BinaryIO, offset: int) -> int:
    size = min(offset, FINGERPRINT_BYTES)
    return zlib.crc32(os.pread(file.fileno(), size, 0) + os.pread(file.fileno(), size, offset - size))
