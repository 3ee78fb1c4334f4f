"""Gathering what the gates look at, from the ledger and from lines that other scripts added to the sent log."""

import re
from collections import Counter
from functools import lru_cache

from heartbeat.core import clock
from heartbeat.core.clock import DAY
from heartbeat.core.typed import plain
from heartbeat.policy.gates import Situation
from heartbeat.policy.posture import HUSHED, infer_posture
from heartbeat.store import messages, sent_lines, words
from heartbeat.store.home import Home
from heartbeat.store.logs import SENT, months_between


def situation(home: Home) -> Situation:
    ledger, now, limits = home.ledger, home.now, home.settings.limits
    today, tomorrow = clock.day_start(now, home.zone), clock.day_start(now, home.zone, 1)
    since = min(today, now - limits.cooldown * HUSHED.cooldown)
    query = "SELECT at, began, rank, major, sub FROM messages WHERE at BETWEEN ? AND ?"
    sent = ledger.run(query, (since, now + DAY)).fetchall()
    sent += [(one.at, one.at if one.has_time else None, "", one.major, one.sub) for one in _others_lines(home, since)]
    sent_today = [(rank, pair_key(major, sub)) for at, _, rank, major, sub in sent if today <= at < tomorrow]
    alerts = sum(rank in ("alert", "urgent") for rank, _ in sent_today)
    last_heard = words.last_heard(ledger, now)
    ignored = messages.ignored_in_a_row(ledger, last_heard, now) if last_heard else 0
    return Situation(
        now=now,
        settings=home.settings,
        state=ledger.state,
        posture=infer_posture(limits.posture, ledger.state, ignored, now),
        last_heard=last_heard,
        last_sent=max((began for _, began, *_ in sent if began), default=None),
        sent_today=len(sent_today) - alerts,
        alerts_today=alerts,
        pairs_today=frozenset(pair for _, pair in sent_today),
        ignored=ignored,
    )


@lru_cache(1024)
def pair_key(major: str, sub: str) -> tuple[str, str]:
    return plain(major), plain(sub)


def _others_lines(home: Home, since: float) -> list[sent_lines.SentLine]:
    if not home.logs.folder:
        return []
    first = clock.local(since, home.zone)
    lines = [line for month in months_between(first, home.moment) for line in home.logs.read(SENT, month)]
    # Lines in our own date spelling sort as text, which spares parsing the older ones.
    oldest = f"[{first.date()}"
    lines = [line for line in lines if line >= oldest or not re.match(r"\[\d{4}-\d\d-\d\d \d\d:\d\d]", line)]
    if not lines:
        return []
    ours = Counter(head for (head,) in home.ledger.run("SELECT head FROM messages WHERE at >= ?", (since - 3 * DAY,)))
    found = []
    for line in lines:
        if own := next((head for head, count in ours.items() if count and line.startswith(head)), None):
            ours[own] -= 1
        elif (parsed := sent_lines.parse(line, home.zone)) and since <= parsed.at <= home.now + DAY:
            found.append(parsed)
    return found
