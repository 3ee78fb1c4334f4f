"""Cron schedules."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, time, timedelta, tzinfo
from itertools import islice, pairwise, takewhile

from heartbeat.core.clock import DAY, MINUTE, local, minute_of_day, on_day
from heartbeat.core.outcome import UsageError
from heartbeat.core.parsing import plain

EVERY_MINUTE = "* * * * *"
HALF_HOURLY = "15,45 * * * *"


def ticks(schedule: str, start: datetime, backwards: bool = False) -> Iterator[datetime]:
    from cronsim import CronSim, CronSimError

    # cronsim also knows seconds, #, L and a step with no range, which cron does not.
    if (
        len(schedule.split()) == 5
        and schedule.isprintable()
        and schedule.isascii()
        and not re.search(r"(?i)#|(?<![a-z])l|(?:^|[ ,])\w+/", schedule)
    ):
        with suppress(CronSimError):
            return iter(CronSim(plain(schedule), start, reverse=backwards))
    raise UsageError(f'"{schedule}" is not a cron schedule; write it like "{HALF_HOURLY}"')


def of_job(job: str) -> str:
    return " ".join(job.split()[:5])


def longest_gap(schedule: str) -> timedelta:
    """Between two ticks of an ordinary day, which is how late a reminder can be."""
    start = datetime(2001, 1, 1)
    moments = list(islice(ticks(schedule, start), 24 * 60))
    return max((later - earlier for earlier, later in pairwise(moments)), default=timedelta.max)


def tick_instants(schedule: str, first_day: date, days: int, zone: tzinfo) -> Iterator[float]:
    """cronsim walks minute by minute, so it is asked about one ordinary day and about those when
    the clocks change.
    """
    before = datetime.combine(first_day, time()) - timedelta(seconds=1)
    ticks(schedule, before)
    minute, hour, *calendar = schedule.split()
    one_day = takewhile(
        lambda moment: moment.date() == first_day, ticks(f"{minute} {hour} * * *", before)
    )
    offsets = [minute_of_day(moment) * MINUTE for moment in one_day]
    for midnight in ticks(" ".join(["0 0", *calendar]), before):
        if (midnight.date() - first_day).days >= days:
            return
        start, end = (on_day(midnight.date(), minutes, zone) for minutes in (0, 1440))
        if end - start == DAY:
            yield from (start + offset for offset in offsets)
        else:
            yield from takewhile(
                end.__gt__,
                (moment.timestamp() for moment in ticks(schedule, local(start - 1, zone))),
            )
