"""For `status`: the next reminders, and all that the user has set in chat."""

from typing import Any, NamedTuple

from heartbeat.core.clock import FOREVER
from heartbeat.language.dates import hours_as_settings, hours_in_words, recurrence_in_words
from heartbeat.policy import gates
from heartbeat.policy.dialogue import Dialogue
from heartbeat.store import concerns, replies, topics
from heartbeat.store.masking import as_written
from heartbeat.subjects.subject import Scene

MOST_REMINDERS = 5


class Shown(NamedTuple):
    rows: list[tuple[str, str]]
    fields: dict[str, Any]


def next_reminders(scene: Scene) -> Shown:
    home, tick = scene.home, scene.tick
    coming = concerns.coming_reminders(home.ledger, tick.now, MOST_REMINDERS)
    titles = [as_written(home, one.title) for one in coming]
    lines = [
        f"{tick.short(one.next_at or 0)} {title}"
        + (one.every and f" ({recurrence_in_words('en', one.every)})")
        for one, title in zip(coming, titles, strict=True)
    ]
    listed = [
        {"key": one.key, "title": title, "at": tick.iso(one.next_at), "every": one.every}
        for one, title in zip(coming, titles, strict=True)
    ]
    return Shown(_under("next reminders", lines), {"reminders": listed})


def set_in_chat(scene: Scene) -> Shown:
    ledger, tick, situation = scene.home.ledger, scene.tick, scene.situation
    wishes, muted, limits = situation.wishes, topics.muted(ledger), situation.settings.limits
    quiet, owed = (
        gates.asked_for_quiet(situation),
        sum(bool(one.text) for one in replies.owed(ledger)),
    )
    is_unclear = ledger.state(Dialogue).awaits_answer(tick.now)
    lines = []
    if quiet:
        ends = {None: "until the user writes", FOREVER: "for good"}.get(quiet.until)
        lines.append(f"quiet {ends or f'until {tick.short(quiet.until or 0)}'}")
    if (planned := situation.quiet).planned_from > tick.now:
        span = (tick.short(at) for at in (planned.planned_from, planned.planned_until))
        lines.append(f"quiet from {' until '.join(span)}")
    if wishes.closes_hours:
        lines.append(f"hours {hours_in_words('en', limits.active_hours)}")
    if wishes.pace != 1:
        direction = "less" if wishes.pace < 1 else "more"
        lines.append(f"pace {direction} (×{wishes.pace:g}), at most {limits.daily_cap} a day")
    if muted:
        lines.append(f"muted {', '.join(muted)}")
    if is_unclear:
        lines.append("a request was unclear, and waits for the user's answer")
    if owed:
        lines.append(f"{owed} reply line(s) are still to be sent")
    fields = {
        "quiet": bool(quiet),
        "quiet_until": tick.iso(quiet.until) if quiet else None,
        "active_hours": hours_as_settings(limits.active_hours) if wishes.closes_hours else None,
        "pace": wishes.pace,
        "muted": muted,
        "unclear_request": is_unclear,
        "replies_owed": owed,
    }
    return Shown(_under("set in chat", lines), {"chat": fields})


def _under(name: str, lines: list[str]) -> list[tuple[str, str]]:
    return [("" if place else name, line) for place, line in enumerate(lines or ["none"])]
