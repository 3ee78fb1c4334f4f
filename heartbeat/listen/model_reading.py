"""The model's one reading of each conversation: the mode, memories, and reminders asked for."""

import json
from contextlib import suppress
from typing import Any

from heartbeat.compose.models import Call, Models, Request
from heartbeat.compose.prompt import quoted, the_time
from heartbeat.core.outcome import Failure, Hold, UsageError
from heartbeat.core.remarks import in_english
from heartbeat.core.tick import Tick
from heartbeat.core.values import Turn
from heartbeat.language.phrases import wording
from heartbeat.language.risk import suggests_risk
from heartbeat.language.screen import clean
from heartbeat.language.signals import Signals, own_words
from heartbeat.language.text import shorten
from heartbeat.listen import concerns, memories
from heartbeat.listen.concern_input import read_concern
from heartbeat.policy.state import Intake, Mood
from heartbeat.store import words
from heartbeat.store.home import Home
from heartbeat.store.journal import Journal

MOST_TURNS, TURN_TOKENS = 8, 45
MOST_PROPOSALS = 3
LOOKS_BACK = 200


def read_conversation(home: Home, tick: Tick, journal: Journal, call: Call) -> None:
    """If it fails, the rules' reading stands and it is not tried again."""
    with home.ledger.transaction():
        unread = words.take_unread(home.ledger, LOOKS_BACK)
        home.ledger.change(Intake, lambda intake: intake._replace(has_unread_words=False))
    safe = [turn for turn in unread if not suggests_risk(turn.text)]
    # A request for a reminder must not be crowded out by the talk that followed it.
    turns = sorted(sorted(safe, key=lambda turn: (_may_ask(turn), turn.at))[-MOST_TURNS:])
    if not turns:
        return
    request = Request(_instructions(home, tick), _transcript(tick, turns))
    try:
        reply = Models(home, tick, journal, call).ask("default", request)
        found = _object(reply) if reply else {}
    except (Failure, Hold) as trouble:
        sentence = trouble.sentence if isinstance(trouble, Failure) else in_english(trouble.why)
        journal.event("failed", "reading", f"{sentence}; the rules' reading stands")
        return
    with home.ledger.transaction():
        _apply(home, tick, journal, found, turns)


def _apply(
    home: Home, tick: Tick, journal: Journal, found: dict[str, Any], turns: list[Turn]
) -> None:
    at = turns[-1].at
    with suppress(UsageError):
        mode = home.settings.mode_named(str(found.get("mode")))
        home.ledger.change(Mood, lambda mood: mood.in_mode(mode, at))
    for reminder in _entries(found.get("reminders"), "title") if any(map(_may_ask, turns)) else ():
        _add_reminder(home, tick, journal, reminder)
    try:
        for one in _entries(found.get("memories"), "text"):
            proposal = memories.Proposal(
                one["text"], str(one.get("kind")), one.get("stated") is True
            )
            memories.infer(home, proposal, at, tick.now)
    except UsageError as error:
        journal.event("failed", "memory", str(error))


def _may_ask(turn: Turn) -> bool:
    return bool(Signals.REMINDER.find(own_words(turn.text)))


def _instructions(home: Home, tick: Tick) -> str:
    guesses = [one for one in home.pages.all() if one.is_a_guess and one.may_be_raised]
    known = (
        [] if home.settings.channel.is_group else [shorten(one.text, 15) for one in guesses[-5:]]
    )
    modes = {name: shorten(mode.tone, 10) for name, mode in list(home.settings.modes.items())[:12]}
    values = the_time(home, tick) | {"modes": quoted(modes), "known": quoted(known)}
    return wording(home.settings.language, "prompt.reading", **values)


def _transcript(tick: Tick, turns: list[Turn]) -> str:
    return quoted([f"{tick.short(turn.at)} {shorten(turn.text, TURN_TOKENS)}" for turn in turns])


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


def _add_reminder(home: Home, tick: Tick, journal: Journal, reminder: dict[str, Any]) -> None:
    row = {"kind": "due"} | {name: reminder.get(name) for name in ("title", "due", "every")}
    try:
        concern = concerns.add(home, read_concern(home, row, tick.now), tick.now)
    except ValueError:
        complaint = "a reminder was asked for, but the model gave no usable time"
        journal.event("failed", "reading", complaint)
    else:
        journal.event("concern", "added", "the user asked for a reminder", key=concern.key)
