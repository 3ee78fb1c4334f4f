"""Lists of what the home holds."""

from typing import Any

from heartbeat.core import clock
from heartbeat.core.outcome import Go
from heartbeat.insight.columns import columns
from heartbeat.language.dates import recurrence_in_words
from heartbeat.language.money import money
from heartbeat.policy.concerns import Concern, Kind, State, priority
from heartbeat.policy.events import Event
from heartbeat.policy.questions import QuestionState, question_state
from heartbeat.policy.roulette import MUTED_AT
from heartbeat.policy.tries import Miss
from heartbeat.steps.run import Run
from heartbeat.store import concerns as stored
from heartbeat.store import events, topics
from heartbeat.store.masking import as_written
from heartbeat.store.pages import Memory


def memories(run: Run) -> Go:
    run.home.pages.check()
    known = run.home.pages.all()
    found = [one._asdict() | {"id": one.id, "until": run.tick.iso(one.until)} for one in known]
    rows = [(one.id, one.page, f"{one.text} ({_origin(run, one)})") for one in known]
    told = events.every_one(run.home.ledger)
    rows += [(one.key, "event", f"{one.title} ({_event_time(run, one)})") for one in told]
    listed = [{"id": one.key, "title": one.title, "at": _event_time(run, one)} for one in told]
    return Go(columns(rows) or "Nothing is remembered yet.", memories=found, events=listed)


def concerns(run: Run, closed: bool) -> Go:
    listed = sorted(
        (stored.every_one if closed else stored.open_ones)(run.home.ledger), key=priority
    )
    found = [_concern(run, concern) for concern in listed]
    rows = [
        (
            one.key,
            one.kind,
            _standing(run, one) + (one.every and f", {recurrence_in_words('en', one.every)}"),
            " ".join(filter(None, (shown["title"], money(one.amount, one.currency), shown["url"]))),
        )
        for one, shown in zip(listed, found, strict=True)
    ]
    return Go(columns(rows) or "No concern is open.", concerns=found)


def when_it_goes(run: Run, concern: Concern) -> str:
    tick, hours = run.tick, run.scene().situation.settings.limits.active_hours
    if not concern.next_at:
        return ", which was said already"
    if concern.kind is not Kind.DUE:
        return ""
    when = f", for {tick.short(concern.next_at)}"
    if concern.next_at < tick.now - clock.HOUR:
        return f"{when}, which has passed, so it goes out at the next tick"
    # The tick that says it comes some minutes later.
    for at in (concern.next_at, concern.next_at + 15 * clock.MINUTE):
        opens = clock.next_in_windows(hours, at, tick.zone)
        if opens and opens != at:
            return f"{when}; quiet hours may hold it until {tick.short(opens)}"
    return when


def questions(run: Run) -> Go:
    asked = {one: question_state(one, run.tick.now) for one in topics.questions(run.home.ledger)}
    found = [
        {"direction": one.direction, "question": one.wording, "state": state}
        | {"asked_at": run.tick.iso(one.asked_at), "times": one.times}
        for one, state in asked.items()
    ]
    rows = [
        (clock.local(one.asked_at, run.tick.zone).date(), state, one.direction, one.wording)
        for one, state in asked.items()
    ]
    dropped = [one.direction for one, state in asked.items() if state is QuestionState.UNANSWERED]
    return Go(columns(rows) or "No question has been asked yet.", questions=found, dropped=dropped)


def interests(run: Run) -> Go:
    scores = sorted(topics.interests(run.home.ledger).items(), key=lambda entry: -entry[1])
    found = [
        {"major": major, "sub": sub, "interest": score, "muted": score <= MUTED_AT}
        for (major, sub), score in scores
    ]
    rows = [
        (f"{score:+}", "/".join(pair), "muted" if score <= MUTED_AT else "")
        for pair, score in scores
    ]
    muted = topics.muted(run.home.ledger)
    rows += [("", name, "muted") for name in muted]
    return Go(columns(rows) or "No topic has been rated yet.", interests=found, muted=muted)


def _event_time(run: Run, event: Event) -> str:
    return str(run.tick.iso(event.at))[: None if event.has_time else len("2027-03-08")]


def _origin(run: Run, memory: Memory) -> str:
    until = f"until {str(run.tick.iso(memory.until))[:16]}" if memory.until else ""
    private = "private" if memory.private else ""
    return ", ".join(filter(None, (memory.source, memory.date, private, until)))


def _concern(run: Run, concern: Concern) -> dict[str, Any]:
    iso = run.tick.iso
    texts = {"title": concern.title, "detail": concern.detail, "url": concern.url}
    names = (
        "key",
        "kind",
        "state",
        "amount",
        "currency",
        "action",
        "every",
        "said_times",
        "urgent",
    )
    return {
        **{name: getattr(concern, name) for name in names},
        **{name: as_written(run.home, text) for name, text in texts.items()},
        "due": iso(concern.due),
        "expires": iso(concern.ends_at),
        "next_at": iso(concern.next_at and max(concern.next_at, run.tick.now)),
        "said_at": iso(concern.said_at),
        "missed": concern.tries.miss or None,
    }


def _standing(run: Run, concern: Concern) -> str:
    if concern.state is not State.OPEN:
        return State.DONE if concern.state is State.GONE else concern.state
    if concern.next_at is None:
        missed = {Miss.SET_ASIDE: "set aside", Miss.UNCONFIRMED: "not confirmed"}
        return missed.get(concern.tries.miss, "said")
    return "waiting" if concern.next_at <= run.tick.now else f"at {run.tick.short(concern.next_at)}"
