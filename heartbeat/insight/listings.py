"""Lists of what the home holds."""

from typing import Any

from heartbeat.core import clock
from heartbeat.core.outcome import Go
from heartbeat.insight.columns import columns
from heartbeat.language.credentials import mask_credentials
from heartbeat.language.money import money
from heartbeat.policy.concerns import Concern, priority
from heartbeat.policy.questions import question_state
from heartbeat.policy.roulette import MUTED_AT
from heartbeat.store import agenda
from heartbeat.store.home import Home


def memories(home: Home) -> Go:
    found = [one._asdict() | {"id": one.id, "until": clock.iso(one.until, home.zone)} for one in home.pages.all()]
    rows = [(one["id"], one["page"], f"{one['text']} ({_origin(one)})") for one in found]
    return Go(columns(rows) or "Nothing is remembered yet.", memories=found)


def concerns(home: Home, closed: bool) -> Go:
    listed = sorted(agenda.concerns(home.ledger, "1" if closed else "state = 'open'"), key=priority)
    found = [_concern(home, concern) for concern in listed]
    rows = [
        (
            one.key,
            one.kind,
            _standing(home, one) + (one.every and f", every {one.every}"),
            f"{shown['title']} {money(one.amount, one.currency)}",
        )
        for one, shown in zip(listed, found, strict=True)
    ]
    return Go(columns(rows) or "No concern is open.", concerns=found)


def when_it_goes(home: Home, concern: Concern) -> str:
    if not concern.next_at:
        return ", which was said already"
    if concern.kind != "due":
        return ""
    when = f", for {clock.short_time(concern.next_at, home.now, home.zone)}"
    if concern.next_at < home.now - clock.HOUR:
        return f"{when}, which has passed, so it goes out at the next tick"
    # The tick that says it comes some minutes later.
    for tick in (concern.next_at, concern.next_at + 15 * clock.MINUTE):
        opens = clock.next_in_windows(home.settings.limits.active_hours, tick, home.zone)
        if opens and opens != tick:
            return f"{when}; quiet hours may hold it until {clock.short_time(opens, home.now, home.zone)}"
    return when


def questions(home: Home) -> Go:
    found = [
        {
            "direction": one.direction,
            "question": one.wording,
            "state": question_state(one, home.now),
            "asked_at": clock.iso(one.asked_at, home.zone),
            "times": one.times,
        }
        for one in agenda.questions(home.ledger)
    ]
    rows = [(str(one["asked_at"])[:10], one["state"], one["direction"], one["question"]) for one in found]
    dropped = [one["direction"] for one in found if one["state"] == "unanswered"]
    return Go(columns(rows) or "No question has been asked yet.", questions=found, dropped=dropped)


def interests(home: Home) -> Go:
    scores = sorted(agenda.interests(home.ledger).items(), key=lambda entry: -entry[1])
    found = [{"major": major, "sub": sub, "interest": n, "muted": n <= MUTED_AT} for (major, sub), n in scores]
    rows = [(f"{score:+}", "/".join(pair), "muted" * (score <= MUTED_AT)) for pair, score in scores]
    return Go(columns(rows) or "No topic has been rated yet.", interests=found)


def _origin(memory: dict[str, Any]) -> str:
    until = memory["until"] and f"until {memory['until'][:16]}"
    return ", ".join(filter(None, (memory["source"], memory["date"], "private" * memory["private"], until)))


def _concern(home: Home, concern: Concern) -> dict[str, Any]:
    waits = concern.next_at and max(concern.next_at, home.now)
    times = {"due": concern.due, "expires": concern.ends_at, "next_at": waits, "said_at": concern.said_at}
    texts = {name: mask_credentials(home.masked(getattr(concern, name))) for name in ("title", "detail", "url")}
    names = ("key", "kind", "state", "amount", "currency", "action", "every", "said_times")
    plain = {name: getattr(concern, name) for name in names} | {"urgent": bool(concern.urgent)}
    return plain | texts | {name: clock.iso(at, home.zone) for name, at in times.items()}


def _standing(home: Home, concern: Concern) -> str:
    if concern.state != "open":
        return "done" if concern.state == "gone" else concern.state
    if concern.next_at is None:
        return "said"
    return "waiting" if concern.next_at <= home.now else f"at {clock.short_time(concern.next_at, home.now, home.zone)}"
