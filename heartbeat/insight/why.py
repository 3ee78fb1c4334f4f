"""A day's ticks in plain sentences."""

from datetime import date
from itertools import groupby
from typing import Any

from heartbeat.core import clock
from heartbeat.core.outcome import Go
from heartbeat.insight.columns import columns
from heartbeat.insight.history import events_of, sent_in
from heartbeat.steps.chain import is_tick
from heartbeat.store.event_lines import Event
from heartbeat.store.home import Home

Entry = dict[str, Any]


def why(home: Home, day: date) -> Go:
    entries = sorted(
        [*_drafts(home, day), *_messages(home, day), *_silences(home, day)], key=lambda one: one["at"][:19]
    )
    folded = [_folded(list(run)) for _, run in groupby(entries, _kind)]
    rows = [(_when(one), _label(one), one["sentence"]) for one in folded]
    nothing = f"No tick was logged on {day}; `heartbeat doctor` checks that cron is ticking."
    return Go(columns(rows) or nothing, day=str(day), ticks=folded)


def _silences(home: Home, day: date) -> list[Entry]:
    events = events_of(home, f"{day:%Y-%m}", str(day))
    ticks = (one for one in events if is_tick(one.step))
    told = (one for one in ticks if one.outcome in ("hold", "failed") or one.reason == "abandoned")
    return [{"at": one.time, "outcome": one.outcome, "reason": one.reason, "sentence": _said(one)} for one in told]


def _said(event: Event) -> str:
    until = event.facts.get("until", "").replace("T", " ")
    return event.sentence + (until and f" (until {until})")


def _messages(home: Home, day: date) -> list[Entry]:
    entries = []
    for line, known in sent_in(home, f"{day:%Y-%m}"):
        if clock.local(line.at, home.zone).date() == day:
            marks = [f"id {known.id}", "answered" * known.answered, known.reaction] if known else ["another script's"]
            marks += ["not confirmed"] * bool(known and known.status == "unknown")
            sentence = f"{line.major} / {line.sub}: {line.text} ({', '.join(filter(None, marks))})"
            entries.append(
                {"at": clock.iso((known or line).at, home.zone), "outcome": "sent", "reason": "", "sentence": sentence}
            )
    return entries


def _drafts(home: Home, day: date) -> list[Entry]:
    span = clock.on_day(day, 0, home.zone), clock.on_day(day, 1440, home.zone)
    rows = home.ledger.run("SELECT at, reason, text FROM held WHERE at >= ? AND at < ? AND text != ''", span)
    return [
        {"at": clock.iso(at, home.zone), "outcome": "draft", "reason": "", "sentence": f'"{text}" was held: {reason}'}
        for at, reason, text in rows
    ]


def _kind(entry: Entry) -> object:
    return (entry["outcome"], entry["reason"]) if entry["reason"] else id(entry)


def _folded(run: list[Entry]) -> Entry:
    """The last sentence of a run stands for it, as the most current."""
    return run[-1] | {"at": run[0]["at"], "last_at": run[-1]["at"], "count": len(run)}


def _when(entry: Entry) -> str:
    return "-".join(dict.fromkeys((entry["at"][11:16], entry["last_at"][11:16])))


def _label(entry: Entry) -> str:
    label = entry["reason"] if entry["outcome"] in ("hold", "note") else f"{entry['outcome']} {entry['reason']}".strip()
    return f"{label} ×{entry['count']}" if entry["count"] > 1 else str(label)
