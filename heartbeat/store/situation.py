"""Gathering what the gates look at, from the ledger and from other scripts' sent lines."""

import re
from functools import lru_cache

from heartbeat.core import clock
from heartbeat.core.clock import DAY
from heartbeat.core.parsing import plain
from heartbeat.core.values import Pair, Rank
from heartbeat.policy.gates import CLEARANCE, Situation
from heartbeat.policy.posture import HUSHED, infer_posture
from heartbeat.policy.state import ChannelHealth, Mood, Pause, Quiet, Risk
from heartbeat.policy.wishes import Wishes
from heartbeat.store import concerns, events, messages, sent_lines, words
from heartbeat.store.home import Home
from heartbeat.store.logs import Log, months_between
from heartbeat.store.messages import Sending


def situation_at(home: Home, now: float) -> Situation:
    ledger, wishes = home.ledger, home.ledger.state(Wishes)
    settings = wishes.applied_to(home.settings)
    limits = settings.limits
    today, tomorrow = clock.day_start(now, home.zone), clock.day_start(now, home.zone, 1)
    since = min(today, now - limits.cooldown * HUSHED.cooldown)
    sent = messages.sendings(ledger, since, now + DAY) + _by_other_scripts(home, since, now)
    sent_today = [one for one in sent if today <= one.at < tomorrow]
    last_heard = words.last_heard(ledger, now)
    ignored = messages.ignored_in_a_row(ledger, last_heard, now) if last_heard else 0
    quiet, mood = ledger.state(Quiet), ledger.state(Mood)
    return Situation(
        at=now,
        settings=settings,
        wishes=wishes,
        posture=infer_posture(limits.posture, quiet, mood, ignored, now),
        pause=ledger.state(Pause),
        quiet=quiet,
        mood=mood,
        risk=ledger.state(Risk),
        channel=ledger.state(ChannelHealth),
        last_heard=last_heard,
        last_sent=_last([one for one in sent if not one.rank.is_timely]),
        last_timely=_last([one for one in sent if one.rank.is_timely and not one.rank.is_reply]),
        next_reminder=concerns.next_reminder_time(ledger, now, now + CLEARANCE),
        occupied_until=events.occupied_until(ledger, now) if settings.followups.enabled else None,
        ranks_today=tuple(one.rank for one in sent_today),
        pairs_today=frozenset(pair_key(one.major, one.sub) for one in sent_today),
        ignored=ignored,
    )


@lru_cache(1024)
def pair_key(major: str, sub: str) -> Pair:
    """The form in which topics are compared."""
    return plain(major), plain(sub)


def _last(sent: list[Sending]) -> float | None:
    return max((one.began for one in sent if one.began), default=None)


def _by_other_scripts(home: Home, since: float, now: float) -> list[Sending]:
    if not home.logs.folder:
        return []
    first = clock.local(since, home.zone)
    months = months_between(first, clock.local(now, home.zone))
    # Lines in our own date spelling sort as text, which spares parsing the older ones.
    oldest = f"[{first.date()}"
    lines = [
        line
        for month in months
        for line in home.logs.read(Log.SENT, month)
        if line >= oldest or not re.match(r"\[\d{4}-\d\d-\d\d \d\d:\d\d]", line)
    ]
    if not lines:
        return []
    ours, found = messages.heads(home.ledger, since - 3 * DAY), []
    for line in lines:
        if own := next((head for head, left in ours.items() if left and line.startswith(head)), ""):
            ours[own] -= 1
        elif (one := sent_lines.parse(line, home.zone)) and since <= one.at <= now + DAY:
            began = one.at if one.has_time else None
            found.append(Sending(one.at, began, Rank.SMALL_TALK, one.major, one.sub))
    return found
