"""What a concern is, when it is said, and when it comes back."""

from datetime import tzinfo
from enum import StrEnum, auto

from heartbeat.core import clock
from heartbeat.core.clock import DAY, HOUR
from heartbeat.core.tuples import NamedTuple
from heartbeat.core.values import Message, Receipt
from heartbeat.policy.recurrence import first_start, occurrence_after
from heartbeat.policy.tries import Miss, Tries

SHORT_LIFE = 2 * DAY
MOST_TIMES = 3
AT_ONCE = 1.0  # an instant long past, so that no wrong clock can put a concern off


class Kind(StrEnum):
    """By priority."""

    ALERT = auto()
    DUE = auto()
    APPROVAL = auto()
    PAYMENT = auto()
    FAILED = auto()
    STALLED = auto()
    COMPLETED = auto()
    CHANGE = auto()
    IN_PROGRESS = auto()
    SUGGESTION = auto()
    CONVERSATION = auto()


TASKS = frozenset(Kind) - {Kind.ALERT, Kind.DUE, Kind.CHANGE, Kind.SUGGESTION}
RETURNING = {Kind.APPROVAL, Kind.PAYMENT, Kind.STALLED}
BEFORE_REPEATS = {Kind.APPROVAL, Kind.PAYMENT, Kind.FAILED}
SHORT_LIVED = {Kind.COMPLETED, Kind.CHANGE, Kind.IN_PROGRESS, Kind.SUGGESTION, Kind.CONVERSATION}
_PLACES = {kind: place for place, kind in enumerate(Kind)}


class State(StrEnum):
    OPEN = auto()
    DONE = auto()
    GONE = auto()  # its command no longer lists it
    EXPIRED = auto()


class Concern(NamedTuple):
    # As it was handed in
    key: str
    kind: Kind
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
    due_text: str | None = ""  # as that command wrote the two times; None if that is not known
    expires_text: str | None = ""
    # How it has fared
    state: State = State.OPEN
    revision: int = 0  # changes whenever a message about it would be out of date
    added_at: float = 0
    next_at: float | None = None  # when it may be said; None when nothing is left to say
    ends_at: float | None = None
    said_times: int = 0
    said_at: float | None = None
    said_detail: str = ""
    said_in: str = ""  # the id of its last message
    is_asked: bool = False  # the user named its time, so it goes in quiet hours too
    tries: Tries = Tries()

    def is_retry(self, now: float) -> bool:
        """Whether it waits only because its last message was never confirmed."""
        return self.tries.retry_at is not None and not (self.next_at and self.next_at <= now)


def priority(concern: Concern) -> tuple[float, bool, bool, int, float, float]:
    """A sort key. What the channel has refused goes last, so that it holds no other."""
    may_wait = concern.kind is not Kind.ALERT and concern.kind is not Kind.DUE
    is_first_telling = concern.kind in BEFORE_REPEATS and not concern.said_times
    return (
        concern.tries.refusal_order,
        not concern.urgent,
        may_wait and not is_first_telling,
        _PLACES[concern.kind],
        concern.next_at or 0,
        concern.added_at,
    )


def merge(
    old: Concern | None, new: Concern, now: float, zone: tzinfo, has_own_key: bool = True
) -> Concern:
    """The stored concern after `new` is handed in. Raises ValueError for a bad recurrence."""
    if old and not _is_news(old, new, now, has_own_key):
        progress = Concern._fields[Concern._fields.index("state") :]
        merged = new._replace(**{name: getattr(old, name) for name in progress})
        if _facts(merged) != _facts(old):
            merged = merged._replace(revision=old.revision + 1)
        if old.urgent and old.next_at:  # It was promised as urgent, and is still to be said.
            merged = merged._replace(urgent=True)
        return merged._replace(ends_at=_end(merged)) if old.state is State.OPEN else merged
    fresh = new._replace(added_at=now, revision=old.revision + 1 if old else 0)
    return fresh._replace(next_at=_first_time(fresh, zone), ends_at=_end(fresh))


def _facts(concern: Concern) -> tuple[object, ...]:
    return concern.title, concern.detail, concern.amount, concern.currency, concern.url


def _is_news(old: Concern, new: Concern, now: float, has_own_key: bool) -> bool:
    if (old.kind, old.due, old.every) != (new.kind, new.due, new.every):
        return True
    if old.state is State.GONE or (new.urgent and not old.urgent):
        return True
    if old.state is State.EXPIRED and (new.expires or 0) > max(now, old.expires or 0):
        return True
    if new.source:  # A command lists its concerns on every tick, the closed ones too.
        return False
    if old.state is State.DONE or old.tries.miss in (Miss.SET_ASIDE, Miss.EXPIRED):
        return True
    if old.said_at is None:
        return old.state is not State.OPEN
    since = now - old.said_at
    if new.urgent and new.detail != old.said_detail and since >= HOUR:
        return True
    if new.kind in (Kind.ALERT, Kind.FAILED):
        return since >= 12 * HOUR or since < -DAY
    # With no key to say that it is the same thing, the same title on a later day is a new event.
    return not has_own_key and not old.next_at and since >= DAY


def _end(concern: Concern) -> float | None:
    if concern.expires is None and concern.kind in SHORT_LIVED:
        return concern.added_at + SHORT_LIFE
    return concern.expires


def _first_time(concern: Concern, zone: tzinfo) -> float:
    if concern.every:
        return next_occurrence(concern, concern.due - 1 if concern.due else concern.added_at, zone)
    # Another kind's due time is a deadline to mention, not a time to wait for.
    return concern.due if concern.kind is Kind.DUE and concern.due else AT_ONCE


def next_occurrence(concern: Concern, after: float, zone: tzinfo) -> float:
    start = concern.due or first_start(concern.every, concern.added_at, zone)
    return occurrence_after(concern.every, start, after, zone)


def latest_occurrence(reminder: Concern, now: float, zone: tzinfo) -> float:
    """The time that a waiting reminder stands for."""
    if reminder.is_retry(now) and reminder.every:
        return reminder.said_at or now
    first = (reminder.next_at if reminder.every else reminder.due) or now
    # Looking back a little, and then further, finds it without walking through a long gap.
    for span in (HOUR, DAY, 40 * DAY, now - first) if reminder.every else ():
        at = next_occurrence(reminder, max(first, now - span), zone)
        if at <= now:
            while (following := next_occurrence(reminder, at, zone)) <= now:
                at = following
            return at
    return first


def is_last_call(task: Concern, now: float, zone: tzinfo) -> bool:
    """Whether its deadline is today or tomorrow, and it was not said since the day before it."""
    if not task.due:
        return False
    eve = clock.day_start(task.due, zone, -1)
    return (task.said_at or 0) < eve <= now < clock.day_start(task.due, zone, 1)


def after_sending(concern: Concern, message: Message, receipt: Receipt, zone: tzinfo) -> Concern:
    """Once a message about it has gone out, or may have."""
    is_retry, is_reminder = concern.is_retry(message.at), concern.kind is Kind.DUE
    if not is_retry:
        concern = concern._replace(
            said_times=concern.said_times + 1, said_at=message.at, said_detail=concern.detail
        )
        concern = concern._replace(next_at=_next_time(concern, message.at, zone))
    concern = concern._replace(said_in=message.id, is_asked=concern.is_asked and is_reminder)
    tries = concern.tries.after_sending(message, receipt, is_retry)
    return concern._replace(tries=tries, revision=concern.revision + 1)


def set_aside(concern: Concern, now: float, zone: tzinfo) -> Concern:
    """The channel will not take it. A series goes on with its next occurrence."""
    return concern._replace(
        next_at=next_occurrence(concern, now, zone) if concern.every else None,
        revision=concern.revision + 1,
        tries=Tries(miss=Miss.SET_ASIDE, missed_at=now),
    )


def closed(concern: Concern, state: State, now: float) -> Concern:
    tries = Tries()
    is_unsaid = not concern.said_times or (concern.every and _was_due_before_its_end(concern))
    if state is State.EXPIRED and is_unsaid:
        tries = Tries(miss=Miss.EXPIRED, missed_at=now)
    elif state is State.EXPIRED:
        tries = concern.tries._replace(retry_at=None)
    return concern._replace(state=state, next_at=None, ends_at=now, tries=tries)


def _was_due_before_its_end(series: Concern) -> bool:
    return bool(series.next_at and series.ends_at and series.next_at < series.ends_at)


def _next_time(concern: Concern, said_at: float, zone: tzinfo) -> float | None:
    if concern.every:
        return next_occurrence(concern, said_at, zone)
    if concern.kind in RETURNING and concern.said_times < MOST_TIMES:
        return clock.day_start(said_at, zone, 1)
    if concern.kind in TASKS and concern.due:
        eve = clock.day_start(concern.due, zone, -1)
        return eve if eve > said_at else None
    return None


def rescheduled(concern: Concern, now: float, zone: tzinfo, old_zone: tzinfo) -> Concern:
    """Put right what a clock that ran ahead, or a change of zone, has done to it."""
    if concern.state is State.EXPIRED and (concern.ends_at or 0) > now + DAY:
        reopened = concern._replace(state=State.OPEN, ends_at=_end(concern), tries=Tries())
        said_before = concern.said_at and _next_time(concern, concern.said_at, zone)
        concern = reopened._replace(
            next_at=said_before if concern.said_at else _first_time(concern, zone)
        )
    if concern.state is not State.OPEN:
        return concern
    if concern.every and str(zone) != str(old_zone):
        due, next_at = (
            at and clock.local(at, old_zone).replace(tzinfo=zone).timestamp()
            for at in (concern.due, concern.next_at)
        )
        concern = concern._replace(due=due, next_at=next_at)
    if max(concern.added_at, concern.said_at or 0, concern.tries.missed_at or 0) > now + DAY:
        return _after_a_wrong_clock(concern, now, zone)
    if concern.said_at and not concern.next_at and concern.tries.miss is not Miss.SET_ASIDE:
        # A ledger of format 1 holds no message for the day before a deadline.
        has_time = concern.kind in TASKS and (concern.due or 0) > now
        return concern._replace(
            next_at=_next_time(concern, concern.said_at, zone) if has_time else None
        )
    return concern


def _after_a_wrong_clock(concern: Concern, now: float, zone: tzinfo) -> Concern:
    is_still_to_come = concern.added_at <= now < (concern.due or 0)
    tries = concern.tries.brought_back(now)
    said_at = concern.said_at and min(concern.said_at, now)
    mended = concern._replace(added_at=min(concern.added_at, now), said_at=said_at, tries=tries)
    if concern.every:
        # The tick that notices may come a little after an occurrence.
        return mended._replace(next_at=next_occurrence(mended, now - HOUR, zone))
    if concern.kind is Kind.DUE and is_still_to_come:
        return mended._replace(next_at=concern.due, said_times=0, said_at=None, tries=Tries())
    if said_at and concern.kind in TASKS and tries.miss is not Miss.SET_ASIDE:
        return mended._replace(next_at=_next_time(mended, said_at, zone))
    return mended
