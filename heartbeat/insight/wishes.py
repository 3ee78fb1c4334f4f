"""For `status`: the next reminders, and all that the user has set in chat."""

from typing import Any, NamedTuple

from heartbeat.core.clock import FOREVER
from heartbeat.language.dates import hours_as_settings, hours_in_words, recurrence_in_words
from heartbeat.language.remarks import Display
from heartbeat.policy import gates
from heartbeat.policy.dialogue import Dialogue
from heartbeat.store import concerns, replies, topics
from heartbeat.store.masking import as_written
from heartbeat.subjects.subject import Scene

MOST_REMINDERS = 5


class Shown(NamedTuple):
    rows: list[tuple[str, str]]
    fields: dict[str, Any]


def next_reminders(say: Display, scene: Scene) -> Shown:
    home, tick = scene.home, scene.tick
    coming = concerns.coming_reminders(home.ledger, tick.now, MOST_REMINDERS)
    titles = [as_written(home, one.title) for one in coming]
    lines = [
        say.aside(
            f"{tick.short(one.next_at or 0)} {title}",
            one.every and recurrence_in_words(say.language, one.every),
        )
        for one, title in zip(coming, titles, strict=True)
    ]
    listed = [
        {"key": one.key, "title": title, "at": tick.iso(one.next_at), "every": one.every}
        for one, title in zip(coming, titles, strict=True)
    ]
    return Shown(_under(say, "reminders", lines), {"reminders": listed})


def set_in_chat(say: Display, scene: Scene) -> Shown:
    ledger, tick, situation = scene.home.ledger, scene.tick, scene.situation
    wishes, muted, limits = situation.wishes, topics.muted(ledger), situation.settings.limits
    quiet, owed = (
        gates.asked_for_quiet(situation),
        sum(bool(one.text) for one in replies.owed(ledger)),
    )
    is_unclear = ledger.state(Dialogue).awaits_answer(tick.now)
    lines = []
    if quiet and quiet.until in (None, FOREVER):
        lines.append(say("chat.quiet_for_good" if quiet.until else "chat.quiet_until_words"))
    elif quiet:
        lines.append(say("chat.quiet_until", time=tick.short(quiet.until or 0)))
    if (planned := situation.quiet).planned_from > tick.now:
        start, end = (tick.short(at) for at in (planned.planned_from, planned.planned_until))
        lines.append(say("chat.quiet_planned", start=start, end=end))
    if wishes.closes_hours:
        lines.append(say("chat.hours", hours=hours_in_words(say.language, limits.active_hours)))
    if wishes.pace != 1:
        key = "chat.less" if wishes.pace < 1 else "chat.more"
        lines.append(say(key, pace=wishes.pace, cap=limits.daily_cap))
    if muted:
        lines.append(say("chat.muted", topics=say.items(*muted)))
    if is_unclear:
        lines.append(say("chat.unclear"))
    if owed:
        lines.append(say("chat.owed", count=owed))
    fields = {
        "quiet": bool(quiet),
        "quiet_until": tick.iso(quiet.until) if quiet else None,
        "active_hours": hours_as_settings(limits.active_hours) if wishes.closes_hours else None,
        "pace": wishes.pace,
        "muted": muted,
        "unclear_request": is_unclear,
        "replies_owed": owed,
    }
    return Shown(_under(say, "chat", lines), {"chat": fields})


def _under(say: Display, name: str, lines: list[str]) -> list[tuple[str, str]]:
    first, *rest = lines or [say("status.none")]
    return [(say(f"status.{name}"), first), *(("", line) for line in rest)]
