"""Running the real command. Each run is a process of its own, forked from one that has the libraries loaded."""

import json
import multiprocessing
import os
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

SCRIPT = str(Path(sys.executable).with_name("heartbeat"))
PROJECT = Path(__file__).parents[2]
STEPS = ("gate", "roll", "topic", "dedup", "compose", "send", "record")
MONDAY_EVENING = "2027-03-08 17:15"
ALWAYS = '[modes.default]\ntime_buckets = { "00:00" = 1 }\n'
"""Settings under which every roll in the default mode triggers."""

_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload(["__main__", "tests.support.preload"])


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class Running:
    def __init__(self, arguments, variables, stdin, prepare):
        self._folder = tempfile.TemporaryDirectory()
        Path(self._folder.name, "0").write_bytes(stdin if isinstance(stdin, bytes) else stdin.encode())
        self.process = _forks.Process(target=_enter, args=(arguments, variables, self._folder.name, prepare))
        self.process.start()

    def wait(self, patience=120):
        self.process.join(patience)
        self.process.kill()
        with self._folder as folder:
            assert self.process.exitcode is not None, "the command hung"
            printed = [path.read_text() if (path := Path(folder, name)).exists() else "" for name in "12"]
            return Ran(self.process.exitcode, *printed)

    def kill(self):
        self.process.kill()
        return self.wait()


def _enter(arguments, variables, folder, prepare):
    from heartbeat.__main__ import main

    os.environ.clear()
    os.environ.update(variables)
    time.tzset()
    for handle in range(3):
        os.dup2(os.open(f"{folder}/{handle}", os.O_RDWR | os.O_CREAT), handle)
    sys.stdin, sys.argv = os.fdopen(0), [SCRIPT, *arguments]
    if prepare:
        prepare()
    main()


class Heartbeat:
    """The command, on one home. The clock is `now` and the dice are seeded, unless a call says otherwise."""

    def __init__(self, home):
        self.home = home
        self.now = MONDAY_EVENING
        self.variables = {
            "PATH": f"{Path(SCRIPT).parent}:/usr/bin:/bin",
            "HOME": str(home.parent),
            "TZ": "UTC",
            "HEARTBEAT_HOME": str(home),
            "HEARTBEAT_SEED": "1",
        }

    def __call__(self, *arguments, code=None, **how):
        """Runs it to its end; with `code`, that must be its exit code."""
        ran = self.start(*arguments, **how).wait()
        assert code is None or ran.code == code, ran
        return ran

    def start(self, *arguments, now=None, stdin="", env=None, prepare=None):
        """`prepare` is a module-level function that runs in the child first, to set a limit or inject a fault."""
        return Running([str(one) for one in arguments], self.environment(now) | (env or {}), stdin, prepare)

    def environment(self, now=None):
        """For running SCRIPT through subprocess. With `self.now = ""` the clock is the real one."""
        return self.variables | {"HEARTBEAT_NOW": str(now or self.now)}

    def json(self, *arguments, **how):
        return self(*arguments, "--json", **how).json

    def chain(self, steps=STEPS, **how):
        """The steps joined by &&: the last one that ran."""
        for step in steps:
            if (ran := self(step, **how)).code:
                break
        return ran

    def configure(self, text, name="heartbeat.toml"):
        path = self.home / name
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def log(self, kind, person=""):
        """Every month's lines of the sent_content, probability or events log."""
        folder = self.home / "people" / person if person else self.home
        paths = sorted(folder.glob(f"logs/heartbeat_{kind}_*.log"))
        return [line for path in paths for line in path.read_text().removesuffix("\n").split("\n") if line]

    def files(self):
        """Everything in the home, for comparing or searching."""
        return {str(path.relative_to(self.home)): path.read_bytes() for path in self.home.rglob("*") if path.is_file()}
