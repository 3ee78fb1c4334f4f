"""Lists of what the home holds."""

from typing import Any

from heartbeat.core import clock
from heartbeat.core.outcome import Go
from heartbeat.insight.columns import columns
from heartbeat.language.dates import recurrence_in_words
from heartbeat.language.money import money
from heartbeat.language.remarks import Display
from heartbeat.policy.concerns import Concern, Kind, State, priority
from heartbeat.policy.events import Event
from heartbeat.policy.questions import QuestionState, question_state
from heartbeat.policy.roulette import MUTED_AT
from heartbeat.policy.tries import Miss
from heartbeat.settings.built_in import is_stock_topic
from heartbeat.steps.run import Run
from heartbeat.store import concerns as stored
from heartbeat.store import events, topics
from heartbeat.store.masking import as_written
from heartbeat.store.pages import Memory


def memories(run: Run) -> Go:
    run.home.pages.check()
    known, say = run.home.pages.all(), _display(run)
    found = [one._asdict() | {"id": one.id, "until": run.tick.iso(one.until)} for one in known]
    rows = [(one.id, say.term(one.page), say.aside(one.text, _origin(run, one))) for one in known]
    told = events.every_one(run.home.ledger)
    rows += [
        (one.key, say.term("event"), say.aside(one.title, _event_time(run, one))) for one in told
    ]
    listed = [{"id": one.key, "title": one.title, "at": _event_time(run, one)} for one in told]
    return Go(columns(rows) or say("list.no_memory"), memories=found, events=listed)


def concerns(run: Run, closed: bool) -> Go:
    listed = sorted(
        (stored.every_one if closed else stored.open_ones)(run.home.ledger), key=priority
    )
    found, say = [_concern(run, concern) for concern in listed], _display(run)
    rows = [
        (
            one.key,
            say.term(one.kind),
            say.items(
                say.term(_standing(run, one)),
                one.every and recurrence_in_words(say.language, one.every),
            ),
            " ".join(filter(None, (shown["title"], money(one.amount, one.currency), shown["url"]))),
        )
        for one, shown in zip(listed, found, strict=True)
    ]
    return Go(columns(rows) or say("list.no_concern"), concerns=found)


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
    say = _display(run)
    rows = [
        (
            clock.local(one.asked_at, run.tick.zone).date(),
            say.term(state),
            one.direction,
            one.wording,
        )
        for one, state in asked.items()
    ]
    dropped = [one.direction for one, state in asked.items() if state is QuestionState.UNANSWERED]
    return Go(columns(rows) or say("list.no_question"), questions=found, dropped=dropped)


def interests(run: Run) -> Go:
    """The user's own topics, and any other that was rated or muted."""
    say, muted = _display(run), topics.muted(run.home.ledger)
    rated = topics.interests(run.home.ledger)
    majors = {pair[0] for pair in run.home.settings.subs if not is_stock_topic(pair)}
    own = [pair for pair in run.home.settings.subs if pair[0] in majors]
    scores = sorted((dict.fromkeys(own, 0) | rated).items(), key=lambda entry: -entry[1])
    rows = [
        (
            f"{score:+}",
            "/".join(pair),
            say.term("muted") if score <= MUTED_AT or pair[1] in muted else "",
        )
        for pair, score in scores
    ]
    shown = {sub for (_, sub), _ in scores}
    rows += [("", name, say.term("muted")) for name in muted if name not in shown]
    found = [
        {"major": major, "sub": sub, "interest": score, "muted": score <= MUTED_AT}
        for (major, sub), score in scores
        if (major, sub) in rated
    ]
    listed = [{"major": major, "sub": sub} for major, sub in own]
    return Go(columns(rows) or say("list.no_interest"), interests=found, muted=muted, own=listed)


def _display(run: Run) -> Display:
    return Display(run.home.settings.language)


def _event_time(run: Run, event: Event) -> str:
    return str(run.tick.iso(event.at))[: None if event.has_time else len("2027-03-08")]


def _origin(run: Run, memory: Memory) -> str:
    say = _display(run)
    until = say("list.until", time=str(run.tick.iso(memory.until))[:16]) if memory.until else ""
    private = say.term("private") if memory.private else ""
    return say.items(say.term(memory.source), memory.date, private, until)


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
    if concern.next_at <= run.tick.now:
        return "waiting"
    return _display(run)("list.at", time=run.tick.short(concern.next_at))
