"""What a concern is, when it is said, and when it comes back."""

from typing import NamedTuple

from heartbeat.core.clock import DAY

KINDS = (
    *("alert", "due", "approval", "payment", "failed", "stalled", "completed"),
    *("change", "in_progress", "suggestion", "conversation"),
)
SHARED_DAILY = ("approval", "payment", "failed", "stalled", "completed", "in_progress", "conversation")
RETURNING = ("approval", "payment", "stalled")
SHORT_LIVED = ("completed", "change", "in_progress", "suggestion", "conversation")
SHORT_LIFE = 2 * DAY
MOST_TIMES = 3
_PROGRESS = ("state", "added_at", "next_at", "said_times", "said_at")


class Concern(NamedTuple):
    key: str
    kind: str
    title: str
    detail: str = ""
    amount: int | None = None
    currency: str = ""
    action: str = ""
    url: str = ""
    due: float | None = None
    every: str = ""
    expires: float | None = None
    urgent: bool = False
    source: str = ""  # the command that lists it; empty when added by hand
    state: str = "open"  # open, done, gone (from its command), expired or blocked
    added_at: float = 0
    next_at: float | None = None  # when it may be said; None when nothing is left to say
    ends_at: float | None = None
    said_times: int = 0
    said_at: float | None = None


def rank_of(concern: Concern) -> str:
    if concern.kind in ("alert", "due"):
        return "urgent" if concern.urgent else concern.kind
    return "task" if concern.kind in SHARED_DAILY else "concern"


def priority(concern: Concern) -> tuple[bool, int, float, float]:
    return not concern.urgent, KINDS.index(concern.kind), concern.next_at or 0, concern.added_at


def merge(old: Concern | None, new: Concern, first_at: float, now: float, afresh: bool = False) -> Concern:
    """The stored concern after `new` is handed in. Only another kind or time, or a return after closing, is news."""
    is_same = old and (old.kind, old.due, old.every) == (new.kind, new.due, new.every)
    if old and is_same and not afresh and not _has_returned(old, new):
        kept = new._replace(**{name: getattr(old, name) for name in _PROGRESS})
        return kept._replace(ends_at=_end(kept))
    fresh = new._replace(added_at=now, next_at=first_at)
    return fresh._replace(ends_at=_end(fresh))


def _has_returned(old: Concern, new: Concern) -> bool:
    """A command lists its closed concerns on every tick; adding one by hand again is meant."""
    if new.source or old.state in ("open", "gone"):
        return old.state == "gone"
    return old.state == "done" or not old.said_times


def _end(concern: Concern) -> float | None:
    if concern.expires is None and concern.kind in SHORT_LIVED:
        return concern.added_at + SHORT_LIFE
    return concern.expires


def after_saying(concern: Concern, at: float, tomorrow: float, next_occurrence: float | None) -> Concern:
    times = concern.said_times + 1
    returns = tomorrow if concern.kind in RETURNING and times < MOST_TIMES else None
    return concern._replace(said_times=times, said_at=at, next_at=next_occurrence or returns)
