"""Cron schedules."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime

from heartbeat.core.outcome import UsageError
from heartbeat.core.typed import plain

DEFAULT_SCHEDULE = "15,45 * * * *"


def ticks(schedule: str, start: datetime, backwards: bool = False) -> Iterator[datetime]:
    from cronsim import CronSim, CronSimError

    # cronsim also knows seconds and #, which cron does not.
    if len(schedule.split()) == 5 and schedule.isprintable() and schedule.isascii() and "#" not in schedule:
        with suppress(CronSimError):
            return iter(CronSim(plain(schedule), start, reverse=backwards))
    raise UsageError(f'"{schedule}" is not a cron schedule; write it like "{DEFAULT_SCHEDULE}"')
