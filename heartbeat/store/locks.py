"""Locks that the system releases when their holder dies."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def folder_lock(folder: Path, patience: float) -> Iterator[bool]:
    """Yields whether the lock was had in time. It is on the folder, so no file can go stale."""
    handle = os.open(folder, os.O_RDONLY)
    try:
        give_up = time.monotonic() + patience
        while not (held := _try_lock(handle)) and time.monotonic() < give_up:
            time.sleep(0.02)
        yield held
    finally:
        os.close(handle)


def _try_lock(handle: int) -> bool:
    try:
        fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
