"""Reading and replacing small text files."""

import os

from heartbeat.core.outcome import UsageError

MAX_BYTES = 1_000_000


def read_text(
    path: str, missing: str | None = None, as_is: bool = False, limit: int = MAX_BYTES, errors: str = "strict"
) -> str:
    """A file that the user wrote. `missing` stands in when there is none; `as_is` keeps its BOM and line ends."""
    try:
        with open(path, "rb") as file:
            data = file.read(limit + 1)
        if len(data) > limit:
            raise UsageError(f"{path} is over {limit // 1_000_000} MB; shorten it")
        return data.decode() if as_is else data.decode("utf-8-sig", errors).replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not UTF-8 text; save it as UTF-8") from None
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError, PermissionError) as error:
        if missing is None or not isinstance(error, FileNotFoundError):
            raise UsageError(f"{path} cannot be read: {error.strerror}") from None
        return missing


def make_folder(path: str) -> None:
    """os.makedirs gives its mode to the last folder only."""
    if not os.path.isdir(path):
        make_folder(os.path.dirname(path))
        os.makedirs(path, 0o700, exist_ok=True)


def replace_file(path: str, content: str | bytes) -> None:
    """Write all or nothing, so that a full disk or a crash leaves the old file whole."""
    import tempfile

    path = os.path.realpath(path)
    make_folder(os.path.dirname(path))
    handle, draft = tempfile.mkstemp(dir=os.path.dirname(path), prefix=".writing-")
    try:
        with open(handle, "wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            if os.path.exists(path):
                os.fchmod(handle, os.stat(path).st_mode & 0o777)
            os.fsync(handle)
        os.replace(draft, path)
    except BaseException:
        os.unlink(draft)
        raise
