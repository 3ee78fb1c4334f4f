"""Concerns: taking them in, saying each once, and closing them."""

from heartbeat.core import clock
from heartbeat.core.clock import DAY, HOUR
from heartbeat.core.outcome import Failure, Hold, UsageError
from heartbeat.core.typed import plain
from heartbeat.core.values import Subject
from heartbeat.language.money import money
from heartbeat.policy.concerns import Concern, after_saying, merge, priority, rank_of
from heartbeat.store import agenda, messages
from heartbeat.store.home import Home

MAJOR = "concern"
MOST_OPEN = 5000
MOST_IN_SUMMARY = 8
USUAL_HOUR = 9
AT_ONCE = 1.0  # an instant long past, so that no wrong clock can put a concern off


def add(home: Home, new: Concern, has_own_key: bool = True) -> Concern:
    """Raises ValueError for a recurrence that cannot be read."""
    with home.ledger.transaction():
        old = agenda.concern(home.ledger, new.key)
        if not old and home.ledger.value("SELECT count(*) FROM concerns WHERE state = 'open' AND next_at") >= MOST_OPEN:
            raise Failure(
                "concerns", f"{MOST_OPEN} concerns are waiting already; close some with `heartbeat concern done`"
            )
        # With no key to say that it is the same thing, the same title on a later day is a new event.
        afresh = bool(old and not has_own_key and old.said_at and not old.next_at and home.now - old.said_at >= DAY)
        concern = merge(old, new, _first_time(home, new), home.now, afresh)
        if concern != old:
            agenda.save_concern(home.ledger, concern)
    return concern


def named(home: Home, name: str) -> Concern:
    """By its key, or by the title of the one open concern that has it."""
    if concern := agenda.concern(home.ledger, name):
        return concern
    titled = [one for one in agenda.concerns(home.ledger, "state = 'open'") if plain(one.title) == plain(name)]
    if len(titled) != 1:
        raise UsageError(f'no single concern has the key or title "{name}"; `heartbeat concern list` shows them')
    return titled[0]


def close(home: Home, concern: Concern, state: str, why: str) -> None:
    agenda.save_concern(home.ledger, concern._replace(state=state, next_at=None, ends_at=home.now))
    home.event("concern", "done" if state == "gone" else state, why, key=concern.key)


def waiting(home: Home) -> list[Subject]:
    """The most pressing concern of each rank; a rank's gates are the same for all of its concerns."""
    concerns = sorted(agenda.waiting_concerns(home.ledger, home.now), key=priority)
    by_rank: dict[str, list[Concern]] = {}
    for concern in concerns:
        by_rank.setdefault(rank_of(concern), []).append(concern)
    if any(message.rank == "task" for message in messages.on_day_of(home.ledger, home.now, home.zone)):
        by_rank.pop("task", None)
    return [subject_of(home, lead, others if rank == "task" else []) for rank, (lead, *others) in by_rank.items()]


def subject_of(home: Home, concern: Concern, others: list[Concern]) -> Subject:
    is_reminder = concern.kind == "due"
    due = concern.next_at if is_reminder else concern.due
    facts = {name: getattr(concern, name) for name in ("key", "kind", "title", "detail", "action", "url")} | {
        "amount": money(concern.amount, concern.currency),
        "due": clock.short_time(due, home.now, home.zone) if due else "",
        "late": bool(is_reminder and due and home.now - due > HOUR),
        "version": [concern.kind, concern.due],
        "also": {other.key: text for other in others[: MOST_IN_SUMMARY - 1] if (text := _listed(home, other))},
    }
    return Subject("concern", MAJOR, concern.key, rank=rank_of(concern), facts=facts)


def still_stands(home: Home, subject: Subject) -> bool:
    concern = agenda.concern(home.ledger, subject.sub)
    return bool(concern and concern.next_at and [concern.kind, concern.due] == subject.facts["version"])


def mark_said(home: Home, subject: Subject, text: str, at: float) -> None:
    """The others of a summary count only if they were worded: an agent that sends by itself may leave them out."""
    listed = filter(None, (agenda.concern(home.ledger, key) for key in subject.facts["also"]))
    said = [other for other in listed if other.title in text or subject.facts["also"][other.key] in text]
    if still_stands(home, subject) and (lead := agenda.concern(home.ledger, subject.sub)):
        said.append(lead)
    for concern in said:
        again = _occurrence_after(home, concern, at) if concern.every else None
        if concern.state == "open":
            agenda.save_concern(home.ledger, after_saying(concern, at, clock.day_start(at, home.zone, 1), again))


def _listed(home: Home, concern: Concern) -> str:
    """Its entry in the summary. One that the screen would hold waits to lead a message, and is blocked alone."""
    from heartbeat.compose.offline import concern_text
    from heartbeat.compose.screening import check_supplied

    brief = subject_of(home, concern._replace(detail=""), [])
    try:
        return check_supplied(home, concern_text(home.settings.language, brief)).rstrip(".。")
    except Hold:
        return ""


def _first_time(home: Home, concern: Concern) -> float:
    if concern.every:
        return _occurrence_after(
            home, concern._replace(added_at=home.now), concern.due - 1 if concern.due else home.now
        )
    # Another kind's due time is a deadline to mention, not a time to wait for.
    return concern.due if concern.kind == "due" and concern.due else AT_ONCE


def _occurrence_after(home: Home, concern: Concern, after: float) -> float:
    from heartbeat.policy.recurrence import occurrence_after

    start = concern.due or clock.on_day(clock.local(concern.added_at, home.zone).date(), USUAL_HOUR * 60, home.zone)
    return occurrence_after(concern.every, start, after, home.zone)
