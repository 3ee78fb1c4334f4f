"""The model's one reading of each conversation: the mode, memories to propose and reminders that were asked for."""

import json
from contextlib import suppress
from typing import Any

from heartbeat.agenda import concerns
from heartbeat.agenda.concern_input import read_concern
from heartbeat.compose.models import ask
from heartbeat.compose.prompt import quoted, say
from heartbeat.core import clock
from heartbeat.core.outcome import Failure, Hold, UsageError
from heartbeat.core.values import Turn
from heartbeat.language.screen import clean
from heartbeat.language.signals import read_signal, says
from heartbeat.language.text import shorten
from heartbeat.listen import memories
from heartbeat.store import words
from heartbeat.store.home import Home

MOST_TURNS, TURN_TOKENS = 8, 45
MOST_PROPOSALS = 3
LOOKS_BACK = 200


def read_conversation(home: Home) -> None:
    """If it fails, the rules' reading stands and it is not tried again."""
    with home.ledger.transaction():
        unread = [turn for turn in words.take_unread(home.ledger, LOOKS_BACK) if read_signal(turn.text).name != "risk"]
        home.ledger.update(words_to_read=False)
    # A request for a reminder must not be crowded out by the talk that followed it.
    turns = sorted(sorted(unread, key=lambda turn: (says("reminder", turn.text), turn.at))[-MOST_TURNS:])
    if not turns:
        return
    try:
        reply = ask(home, "default", _instructions(home), _transcript(home, turns), {})
        found = _object(reply) if reply else {}
    except (Failure, Hold) as trouble:
        home.event("failed", "reading", f"{trouble.sentence}; the rules' reading stands")
        return
    with home.ledger.transaction():
        _set_mode(home, found.get("mode"), turns[-1].at)
        for proposal in _entries(found.get("memories"), "text"):
            memories.infer(
                home, proposal["text"], str(proposal.get("kind")), proposal.get("stated") is True, turns[-1].at
            )
        if any(says("reminder", turn.text) for turn in turns):
            for reminder in _entries(found.get("reminders"), "title"):
                _add_reminder(home, reminder)


def _instructions(home: Home) -> str:
    known = [shorten(one.text, 15) for one in home.pages.all() if one.source == "inferred" and not one.private][-5:]
    weekday = clock.WEEKDAYS[home.settings.language][home.moment.weekday()]
    modes = quoted({name: shorten(mode.tone, 10) for name, mode in list(home.settings.modes.items())[:12]})
    return say(home, "reading", weekday=weekday, time=f"{home.moment:%Y-%m-%d %H:%M}", modes=modes, known=quoted(known))


def _transcript(home: Home, turns: list[Turn]) -> str:
    return quoted(
        [f"{clock.short_time(turn.at, home.now, home.zone)} {shorten(turn.text, TURN_TOKENS)}" for turn in turns]
    )


def _object(reply: str) -> dict[str, Any]:
    text = clean(reply[:100_000])
    try:
        found: dict[str, Any] = json.JSONDecoder().raw_decode(text[text.index("{") :])[0]
    except (ValueError, RecursionError):
        raise Failure("model", "the model's reading was not JSON") from None
    return found


def _entries(found: Any, field: str) -> list[dict[str, Any]]:
    entries = found[:MOST_PROPOSALS] if isinstance(found, list) else []
    return [
        entry
        for entry in entries
        if isinstance(entry, dict) and isinstance(entry.get(field), str) and entry[field].strip()
    ]


def _set_mode(home: Home, name: Any, at: float) -> None:
    with suppress(UsageError):
        home.ledger.update(mood=home.settings.mode_named(str(name)), mood_at=at)


def _add_reminder(home: Home, reminder: dict[str, Any]) -> None:
    row = {"kind": "due"} | {name: reminder.get(name) for name in ("title", "due", "every")}
    try:
        concern = concerns.add(home, read_concern(row, home.zone, home.now))
    except ValueError:
        home.event("failed", "reading", "a reminder was asked for, but the model gave no usable time")
    else:
        home.event("concern", "added", "the user asked for a reminder", key=concern.key)
