"""Debian's cron and crontab in a private mount namespace, on a clock that moves only when a test moves it."""

import shutil
import time
from contextlib import contextmanager, suppress
from datetime import UTC, timedelta
from pathlib import Path

import pytest

from tests.support.real_programs import need, run, running

# A failed mount stops it, so nothing reaches the machine's own crontabs. libfaketime litters /dev/shm.
_ENTER = """set -e
cd "$0"
mount --bind spool /var/spool/cron
mount --bind empty /etc/cron.d
mount --bind crontab /etc/crontab
mount --bind run /run
mount --bind shm /dev/shm
mount --bind sbin /usr/sbin
echo $$ > pid
exec "$@"
"""
# Jobs are told the time. Under libfaketime a Python thread's timed wait may end early, which passes for a timeout.
_JOB_SHELL = """#!/bin/sh
HEARTBEAT_NOW="$(cat "$(dirname "$0")/job-clock")" exec /bin/sh "$@"
"""
# Cron runs every minute that it missed in a step of up to this size.
STEP = timedelta(minutes=5)


class Cron:
    def __init__(self, folder):
        self.folder = folder
        for name in ("spool/crontabs", "empty", "run", "shm", "sbin"):
            (folder / name).mkdir(parents=True)
        for name in ("crontab", "mail"):
            (folder / name).touch()
        shutil.copy(need("cron"), folder / "sbin")
        (folder / "sbin/sendmail").write_text(f"#!/bin/sh\ncat >> '{folder}/mail'\n")
        (folder / "job-shell").write_text(_JOB_SHELL)
        for script in ("sbin/sendmail", "job-shell"):
            (folder / script).chmod(0o755)
        self._faketime = next(Path("/usr/lib").glob("*/faketime/libfaketime.so.1"), None)
        if not self._faketime:
            pytest.fail("libfaketime is missing; run .ci/install-programs", pytrace=False)
        self.inside = (need("unshare"), "--mount", "--propagation", "private", "sh", "-c", _ENTER, folder)
        if (tried := run(*self.inside, "true", code=None)).code:
            pytest.fail(f"no private mount namespace; run as root: {tried.err}", pytrace=False)

    @property
    def clock_lines(self):
        """Jobs inherit nothing from cron, so a crontab needs these to see the same time."""
        return f"SHELL={self.folder / 'job-shell'}\nTZ=UTC\n"

    @property
    def mail(self):
        return (self.folder / "mail").read_text()

    def crontab(self, *arguments, **how):
        return run(*self.inside, need("crontab"), *arguments, **how)

    @contextmanager
    def started(self, moment):
        self._set_clock(moment)
        variables = [
            f"LD_PRELOAD={self._faketime}",
            f"FAKETIME_TIMESTAMP_FILE={self.folder / 'clock'}",
            "FAKETIME_NO_CACHE=1",
            "FAKETIME_DONT_FAKE_MONOTONIC=1",
            "NO_FAKE_STAT=1",
            "TZ=UTC",
        ]
        command = [*self.inside, "env", "-i", "PATH=/usr/bin:/bin", *variables, "/usr/sbin/cron", "-f"]
        with running(command, self.folder / "cron.log") as self._wait_for:
            self._wait_for("cron to start", (self.folder / "run/crond.reboot").exists)
            self._pid = (self.folder / "pid").read_text().strip()
            # Once it sleeps it has read the time, and a step can no longer pass for its start.
            self._wait_for("cron to sleep", lambda: _state(Path("/proc", self._pid, "stat"))[0] == "S")
            yield

    def tick(self, moment, trace):
        """Moves on to `moment`, and stays until a job has changed `trace()` and cron is done with it."""
        before = trace()
        while self._now < moment:
            self._set_clock(min(moment, self._now + STEP))
            time.sleep(0.02)
        self._wait_for(f"a job at {moment}", lambda: trace() != before or self.mail)
        self._wait_for(f"the job at {moment} to end", self._is_idle)

    def _is_idle(self):
        states = map(_state, Path("/proc").glob("[0-9]*/stat"))
        return not any(parent == self._pid and state != "Z" for state, parent in states)

    def _set_clock(self, moment):
        """A time with no @ stands still. The rate only shortens cron's sleep."""
        self._now = moment
        for name, ending in (("job-clock", "+00:00"), ("clock", " x6000")):
            (self.folder / "next").write_text(f"{moment.astimezone(UTC):%F %T}{ending}\n")
            (self.folder / "next").replace(self.folder / name)


def _state(stat):
    with suppress(OSError):
        return stat.read_text(errors="replace").rpartition(")")[2].split()[:2]
    return "Z", ""
