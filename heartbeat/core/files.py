"""Reading and replacing small text files."""

import os
from pathlib import Path

from heartbeat.core.outcome import UsageError

MAX_BYTES = 1_000_000


def read_text(
    path: Path, missing: str | None = None, as_is: bool = False, limit: int = MAX_BYTES
) -> str:
    """A file that the user wrote.

    `missing` stands in when there is none. With `as_is`, its BOM and line ends are kept.
    """
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
        if len(data) > limit:
            raise UsageError(f"{path} is over {limit // 1_000_000} MB; shorten it")
        if as_is:
            return data.decode()
        return data.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not UTF-8 text; save it as UTF-8") from None
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError, PermissionError) as error:
        if missing is None or not isinstance(error, FileNotFoundError):
            raise UsageError(f"{path} cannot be read: {error.strerror}") from None
        return missing


def absolute(path: str) -> Path:
    """A path as it was typed, with ~ and .. worked out and links left alone."""
    return Path(os.path.abspath(os.path.expanduser(path)))


def make_folder(path: Path) -> None:
    """Make it and its parents, each private to the owner."""
    if not path.is_dir():
        make_folder(path.parent)
        path.mkdir(0o700, exist_ok=True)


def replace_file(path: Path, content: str | bytes) -> None:
    """Write all or nothing, so that a full disk or a crash leaves the old file whole."""
    path = path.resolve()
    make_folder(path.parent)
    draft = path.with_name(f".writing-{os.urandom(6).hex()}")
    handle = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    try:
        with open(handle, "wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            if path.exists():
                os.fchmod(handle, path.stat().st_mode & 0o777)
            os.fsync(handle)
        draft.replace(path)
    except BaseException:
        draft.unlink()
        raise
