"""A concern whose time the user has named or changed."""

from datetime import tzinfo

from heartbeat.core import clock
from heartbeat.core.clock import DAY, HOUR
from heartbeat.core.values import Rank
from heartbeat.policy.concerns import Concern, Kind, latest_occurrence, next_occurrence
from heartbeat.policy.recurrence import repeats_by_interval
from heartbeat.policy.tries import Tries


def is_punctual(concern: Concern, now: float, zone: tzinfo) -> bool:
    """Whether this is the time that the user named. An interval names none."""
    if not concern.is_asked or repeats_by_interval(concern.every):
        return False
    is_late = now - (concern.next_at or 0) > HOUR
    return not is_late or bool(
        concern.every and now - latest_occurrence(concern, now, zone) <= HOUR
    )


def asked_rank(concern: Concern, now: float, zone: tzinfo) -> Rank:
    return Rank.ASKED if is_punctual(concern, now, zone) else Rank.REMINDER


def moved(concern: Concern, at: float, is_snooze: bool) -> Concern:
    """A snooze leaves a series as it is, and a task's deadline too."""
    keeps_due = concern.kind is not Kind.DUE or (concern.every and is_snooze)
    ends_at = concern.ends_at and max(concern.ends_at, at + DAY)
    return concern._replace(
        due=concern.due if keeps_due else at,
        next_at=at,
        ends_at=ends_at,
        is_asked=True,
        revision=concern.revision + 1,
        tries=Tries(),
    )


def past_this_occurrence(series: Concern, now: float, zone: tzinfo) -> Concern:
    """The one that was said lately, or else the one that is still to come today."""
    was_said = clock.within(series.said_at, 12 * HOUR, now)
    is_today = (series.next_at or 0) < clock.day_start(now, zone, 1)
    after = max(now, series.next_at or 0) if is_today and not was_said else now
    return resumed_after(series, after, zone)


def resumed_after(series: Concern, after: float, zone: tzinfo) -> Concern:
    next_at = next_occurrence(series, after, zone)
    return series._replace(next_at=next_at, revision=series.revision + 1, tries=Tries())
