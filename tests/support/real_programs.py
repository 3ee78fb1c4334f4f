"""Finding, starting and stopping the real programs of the end-to-end tests."""

import os
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager, suppress

import httpx
import pytest

from tests.support.command import PROJECT, SCRIPT, Heartbeat, Ran

TOOLS = PROJECT / ".tools"


def need(program, remedy="run .ci/install-programs"):
    """The program's path. A skip would let a broken set-up pass for a green run."""
    found = shutil.which(program, path=os.environ["PATH"] + ":/usr/sbin:/sbin")
    return found or pytest.fail(f"{program} is missing; {remedy}", pytrace=False)


def run(*command, code=0, stdin="", **how):
    command = [str(one) for one in command]
    done = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", timeout=600, **how)
    assert code is None or done.returncode == code, f"{command}: {done.returncode}\n{done.stdout}\n{done.stderr}"
    return Ran(done.returncode, done.stdout, done.stderr)


class Installed(Heartbeat):
    """A plain child process, so that it can be another installation or share the test's namespaces."""

    def __init__(self, home, *command):
        super().__init__(home)
        self.command = command or (SCRIPT,)

    def __call__(self, *arguments, code=None, now=None, stdin="", env=None):
        variables = self.environment(now) | (env or {})
        return run(*self.command, *arguments, code=code, stdin=stdin, env=variables, cwd=self.home.parent)


@contextmanager
def running(command, log, **how):
    """Yields a function that waits for a condition, and fails with the program's log if that dies or takes too long."""

    def wait_for(what, condition, patience=120):
        deadline = time.monotonic() + patience
        while not (found := condition()):
            if process.poll() is not None or time.monotonic() > deadline:
                printed = log.read_text(errors="replace")[-4000:]
                pytest.fail(f"gave up waiting for {what} (exit code {process.poll()}):\n{printed}", pytrace=False)
            time.sleep(0.02)
        return found

    with log.open("w") as output:
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        process = subprocess.Popen([str(one) for one in command], start_new_session=True, **streams, **how)
    try:
        yield wait_for
    finally:
        for ending in (signal.SIGTERM, signal.SIGKILL):
            with suppress(ProcessLookupError, subprocess.TimeoutExpired):
                os.killpg(process.pid, ending)
                process.wait(15)


def is_up(url):
    try:
        return httpx.get(url, trust_env=False).is_success
    except httpx.TransportError:
        return False
