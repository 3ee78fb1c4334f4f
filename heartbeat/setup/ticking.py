"""The doctor's check that something runs the ticks, and of how the last one ended."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path

from heartbeat.core.clock import DAY, MINUTE, SLOT
from heartbeat.core.outcome import Failure, UsageError
from heartbeat.core.remarks import Remark
from heartbeat.setup import crontab
from heartbeat.setup.findings import Finding
from heartbeat.setup.schedule import longest_gap, of_job, ticks
from heartbeat.steps.chain import is_tick
from heartbeat.steps.run import Run
from heartbeat.store.logs import months_between

TICK_GRACE = 2 * MINUTE
TIMER_FOLDERS = ("~/.config/systemd/user", "/etc/systemd/system")


def check_ticks(run: Run) -> Iterator[Remark]:
    home, now, moment = run.home, run.tick.now, run.tick.moment
    months = months_between(moment - timedelta(days=2), moment)
    events = [event for month in months for event in home.logs.events(month)]
    last = max((one.at for one in events if is_tick(one.step)), default=0)
    installed_at = max((one.at for one in events if one.step == "cron"), default=0)
    yield from _scheduler(run, last, installed_at)
    # Under a host's scheduler, nothing else tells of a failure.
    failures = [one for one in events if is_tick(one.step) and one.outcome == "failed"]
    if failures and (failure := failures[-1]).at > last - SLOT:
        yield Finding.TICK_FAILED(ago=timedelta(seconds=now - failure.at), error=failure.sentence)


def _scheduler(run: Run, last: float, installed_at: float) -> Iterator[Remark]:
    home, now = run.home, run.tick.now
    ticked = Finding.LAST_TICK(ago=timedelta(seconds=now - last)) if last else Finding.NO_TICK()
    jobs, missing = [], Finding.NOT_INSTALLED(ticked=ticked)
    try:
        jobs = crontab.jobs_of(home.folder) or crontab.jobs_of(home.root)
    except Failure as failure:
        missing = Finding.NO_CRON(error=str(failure), ticked=ticked)
    if not jobs and _has_a_timer():
        is_ticking = now - last <= SLOT + TICK_GRACE
        yield (Finding.BY_TIMER if is_ticking else Finding.TIMER_SILENT)(ticked=ticked)
    elif not jobs:
        yield missing
    elif crontab.misses_people(home, jobs):
        yield Finding.PEOPLE_MISSING()
    elif max(last + _unlogged_for(jobs[0]), installed_at) < _last_due(jobs[0], now):
        yield Finding.NOT_TICKING(ticked=ticked)
    else:
        yield Finding.TICKING(ticked=ticked) if last else Finding.JUST_INSTALLED(ticked=ticked)
    if jobs and (gap := _gap(jobs[0])) > timedelta(minutes=1):
        yield Finding.SLOW_TICK(gap=gap)


def _has_a_timer() -> bool:
    return any(any(Path(one).expanduser().glob("heartbeat*.timer")) for one in TIMER_FOLDERS)


def _gap(job: str) -> timedelta:
    try:
        return longest_gap(of_job(job))
    except UsageError:
        return timedelta()


def _unlogged_for(job: str) -> float:
    """A tick a minute logs a hold that has not changed only once a half hour."""
    return SLOT if _gap(job) == timedelta(minutes=1) else 0


def _last_due(job: str, now: float) -> float:
    """Cron keeps the host's time, not the configured zone's."""
    schedule = of_job(job)
    try:
        return next(
            ticks(schedule, datetime.fromtimestamp(now - TICK_GRACE), backwards=True)
        ).timestamp()
    except UsageError, StopIteration:
        return now - DAY
