"""Faults that a command brings on itself, at the Nth call with which it touches the system."""

import os
import resource
import signal
import sqlite3
import sys
import threading
import time
from importlib import import_module
from pathlib import Path

_WRITES = {"write", "pwrite", "fsync", "replace", "rename", "unlink", "mkdir", "flock", "connect", "send", "recv"}
_OTHERS = {"open", "close", "pread"}


def impatient():
    """Give up on a lock at once, where a real command waits for seconds."""
    for name in ("store.ledger", "steps.send", "steps.record"):
        module = import_module(f"heartbeat.{name}")
        assert module.LOCK_PATIENCE
        module.LOCK_PATIENCE = 0.05


class Fault:
    """A `prepare` hook. It strikes after the command's `point`th call, and then leaves the folder `mark`.

    Calls that only read leave the same files behind as the call before, so they count only with `reads`.
    """

    def __init__(self, mark, point, reads=False):
        self.mark, self.point, self.reads = Path(mark), point, reads
        self.calls, self.ledger_was = 0, (0, False)

    @property
    def struck(self):
        return self.mark.exists()

    def __call__(self):
        impatient()
        threading.setprofile(self._watch)
        sys.setprofile(self._watch)

    def _watch(self, frame, event, function):
        if event == "c_return" and self._counts(function, frame):
            self.calls += 1
            if self.calls >= self.point and self.strike() is not False:
                self.point = float("inf")

    def _counts(self, function, frame):
        owner, name = function.__self__, function.__name__
        if isinstance(owner, sqlite3.Connection):
            if not name.startswith("execute"):
                return False
            was, self.ledger_was = self.ledger_was, (owner.total_changes, owner.in_transaction)
            return self.reads or was != self.ledger_was
        is_system = function.__module__ in ("posix", "fcntl") or type(owner).__name__ == "socket"
        is_loading = "importlib" in frame.f_code.co_filename
        return is_system and not is_loading and (name in _WRITES or (self.reads and name in _OTHERS))

    def leave_mark(self, *_):
        # A folder, since that can be made even when no file may grow.
        self.mark.mkdir(exist_ok=True)


class Kill(Fault):
    def strike(self):
        self.leave_mark()
        os.kill(os.getpid(), signal.SIGKILL)


class FullDisk(Fault):
    """From then on nothing can be written past `size` bytes of a file. It has struck once a write fails."""

    def __init__(self, mark, point, size):
        super().__init__(mark, point)
        self.size = size

    def __call__(self):
        signal.signal(signal.SIGXFSZ, self.leave_mark)
        super().__call__()

    def strike(self):
        # Under cron the output is a pipe, which a full disk does not affect.
        _, pipe = os.pipe()
        os.dup2(pipe, 1)
        os.dup2(pipe, 2)
        resource.setrlimit(resource.RLIMIT_FSIZE, (self.size, self.size))


class TornWrite(FullDisk):
    """The write that passes `size` kills the command, even in the middle of one of SQLite's commits."""

    def __call__(self):
        super().__call__()
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


class LockedLedger(Fault):
    """Another connection takes the ledger as soon as it can, and keeps it."""

    def strike(self):
        path = Path(os.environ["HEARTBEAT_HOME"], "state.db")
        try:
            self.rival = sqlite3.connect(f"{path.as_uri()}?mode=rw", 0, uri=True, check_same_thread=False)
            self.rival.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            return False
        return True


class Stall(Fault):
    """The command stands still until `release`, or for two seconds if its rival is waiting for it in turn."""

    def strike(self):
        self.leave_mark()
        give_up = time.monotonic() + 2
        while not (self.mark / "released").exists() and time.monotonic() < give_up:
            time.sleep(0.005)

    def release(self):
        (self.mark / "released").touch()


class DieAtStatement:
    """A `prepare` hook: the command is killed as its Nth SQL statement begins."""

    def __init__(self, number):
        self.left = number

    def __call__(self):
        connect = sqlite3.connect

        def traced(*arguments, **options):
            connection = connect(*arguments, **options)
            connection.set_trace_callback(self._count)
            return connection

        sqlite3.connect = traced

    def _count(self, _statement):
        self.left -= 1
        if not self.left:
            os.kill(os.getpid(), signal.SIGKILL)
