"""JSON-lines transcripts, read from where the last tick stopped."""

import glob
import json
import os
import zlib
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import BinaryIO

from heartbeat.core.outcome import Failure
from heartbeat.core.parsing import printable
from heartbeat.core.tuples import NamedTuple
from heartbeat.core.values import Turn
from heartbeat.listen.sources import Poll
from heartbeat.listen.sources.rows import MAX_LINE, parse_line, turns_in
from heartbeat.settings.sources import JsonlSource

FINGERPRINT_BYTES = 512


class Cursor(NamedTuple):
    """A file as it was last seen, and how far it was read. It is stored as a JSON list."""

    inode: int
    size: int
    modified: int
    offset: int
    fingerprint: int  # of the bytes up to the offset


def read(source: JsonlSource, poll: Poll) -> Iterator[Turn]:
    path = poll.home.path(source.path)
    if path.is_dir():
        return read_files(poll, [one for one in path.iterdir() if one.suffix == ".jsonl"])
    if path.exists() or not set(source.path) & set("*?["):
        return read_files(poll, [path])
    pattern = Path(glob.escape(str(poll.home.folder)), os.path.expanduser(source.path))
    found = [Path(name) for name in glob.glob(str(pattern), recursive=True) if Path(name).is_file()]
    folders = glob.iglob(str(pattern.parent), recursive=True)
    if not found and not any(os.access(folder, os.R_OK) for folder in folders):
        raise Failure("source", f"{path.parent} is not a folder that can be read")
    return read_files(poll, found)


def read_files(poll: Poll, paths: list[Path], groups: Collection[Path] = ()) -> Iterator[Turn]:
    """Trouble with one file is raised only after all the others have been read."""
    stored = poll.cursors.items()
    known = {name: Cursor(*json.loads(cursor)) for name, cursor in stored if name.startswith("/")}
    by_inode = {cursor.inode: cursor for cursor in known.values()}
    troubles: list[Exception] = []
    current = dict(_stats(sorted(paths), troubles))
    inodes, names = {stat.st_ino for stat in current.values()}, set(map(_name, current))
    for name, cursor in known.items():
        if cursor.inode not in inodes:
            rest = _rest_of_rotated(poll, Path(name), cursor)
            yield from signed_if(Path(name) in groups, _noting(troubles, rest))
        if name not in names:
            del poll.cursors[name]
    for path, stat in current.items():
        last = known.get(_name(path))
        seen = last and (last.inode, last.size, last.modified)
        if seen != (stat.st_ino, stat.st_size, stat.st_mtime_ns):
            turns = _read_file(poll, path, by_inode.get(stat.st_ino) or last)
            yield from signed_if(path in groups, _noting(troubles, turns))
    if troubles:
        raise troubles[0]


def signed_if(in_a_group: bool, turns: Iterator[Turn]) -> Iterator[Turn]:
    """In a group, a row that names no sender could be anyone's."""
    return (turn for turn in turns if turn.sender or not in_a_group)


def _name(path: Path) -> str:
    return printable(str(path))


def _stats(paths: list[Path], troubles: list[Exception]) -> Iterator[tuple[Path, os.stat_result]]:
    for path in paths:
        try:
            yield path, path.stat()
        except OSError as trouble:
            troubles.append(trouble)


def _noting(troubles: list[Exception], turns: Iterator[Turn]) -> Iterator[Turn]:
    try:
        yield from turns
    except (Failure, OSError, KeyError, TypeError, ValueError, RecursionError) as trouble:
        troubles.append(trouble)


def _rest_of_rotated(poll: Poll, path: Path, cursor: Cursor) -> Iterator[Turn]:
    """The last rows of a file that has been renamed."""
    for entry in list(os.scandir(path.parent)) if path.parent.is_dir() else ():
        if entry.inode() == cursor.inode and entry.is_file():
            with open(entry.path, "rb") as file:
                if _resumes(file, cursor):
                    file.seek(cursor.offset)
                    yield from turns_in(poll, printable(entry.path), _whole_lines(file), False)
            return


def _read_file(poll: Poll, path: Path, cursor: Cursor | None) -> Iterator[Turn]:
    if not path.is_file():
        raise Failure("source", f"{_name(path)} is not a plain file")
    with path.open("rb") as file:
        stat = os.fstat(file.fileno())
        # One that was cut short or written anew is read again; known rows have a known checksum.
        start = file.seek(cursor.offset if cursor and _resumes(file, cursor) else 0)
        yield from turns_in(poll, _name(path), _whole_lines(file), whole=start == 0)
        end = file.tell()
        reached = Cursor(stat.st_ino, stat.st_size, stat.st_mtime_ns, end, _fingerprint(file, end))
        poll.cursors[_name(path)] = json.dumps(reached)


def _resumes(file: BinaryIO, cursor: Cursor) -> bool:
    is_long_enough = cursor.offset <= os.fstat(file.fileno()).st_size
    return is_long_enough and _fingerprint(file, cursor.offset) == cursor.fingerprint


def _whole_lines(file: BinaryIO) -> Iterator[bytes | None]:
    """Leaves the file at the start of a last line that is still being written."""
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
    try:
        parse_line(line.rstrip().rpartition(b"\r")[2])
    except ValueError, RecursionError:
        return True
    return False


def _fingerprint(file: BinaryIO, offset: int) -> int:
    size = min(offset, FINGERPRINT_BYTES)
    return zlib.crc32(
        os.pread(file.fileno(), size, 0) + os.pread(file.fileno(), size, offset - size)
    )
