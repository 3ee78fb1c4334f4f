"""The model as second reader: at once for a request that the rules could not settle, and
otherwise once a conversation has rested."""

import json
from contextlib import suppress
from typing import Any

from heartbeat.compose.models import Call, Models, Request
from heartbeat.compose.prompt import quoted
from heartbeat.core.clock import DAY
from heartbeat.core.outcome import Failure, Hold, UsageError
from heartbeat.core.remarks import in_english
from heartbeat.core.tick import Tick
from heartbeat.language.headlines import touches
from heartbeat.language.phrases import wording
from heartbeat.language.proposals import acts_from, holds_quote
from heartbeat.language.risk import suggests_risk
from heartbeat.language.screen import clean
from heartbeat.language.signals import Signal, Tone
from heartbeat.language.text import shorten
from heartbeat.listen import hearing, memories
from heartbeat.listen.acts import Heard, Understood, events
from heartbeat.listen.acts.heard import UNCLEAR
from heartbeat.policy.dialogue import Dialogue
from heartbeat.policy.state import Intake, ModelBudget, Mood
from heartbeat.store import events as stored_events
from heartbeat.store import replies, topics, words
from heartbeat.store.home import Home
from heartbeat.store.journal import Journal
from heartbeat.store.words import Progress, Unread

MOST_TURNS, TURN_TOKENS = 8, 45
MOST_REQUESTS = 20  # in one reading; any more are read at the next tick
MOST_MEMORIES = MOST_EVENTS = 3
Found = dict[str, Any]


def read_conversation(home: Home, tick: Tick, journal: Journal, call: Call) -> list[Understood]:
    """If it fails, the rules' reading stands, and it is tried again later."""
    if not (unread := _take_turn(home, tick)):
        return []
    request = Request(_instructions(home, tick), _transcript(unread))
    try:
        reply = Models(home, tick, journal, call).ask("default", request)
        found = _object(reply) if reply else {}
    except (Failure, Hold) as trouble:
        sentence = trouble.sentence if isinstance(trouble, Failure) else in_english(trouble.why)
        again = home.ledger.state(Intake).read_at
        journal.event("failed", "reading", f"{sentence}; the rules' reading stands", again)
        if not again:
            words.mark_read(home.ledger, unread)
        return []
    with home.ledger.transaction():
        understood = _apply(home, tick, journal, found, words.mark_read(home.ledger, unread))
        left = words.unread(home.ledger, 1)
        home.ledger.change(Intake, lambda intake: intake.after_reading(tick.now, bool(left)))
    hearing.scrub_if_forgotten(home, tick, journal, understood)
    return understood


def _take_turn(home: Home, tick: Tick) -> list[Unread]:
    """The next try is set before this one, so that a tick that overlaps makes no second call."""
    ledger, today = home.ledger, tick.day_start()
    with ledger.transaction():
        if not ledger.state(Intake).wants_reading(tick.now):
            return []
        unread = words.unread(ledger, MOST_TURNS + MOST_REQUESTS)
        safe = [one for one in unread if not suggests_risk(one.turn.text)]
        requests = [one for one in safe if one.progress is Progress.ASKS][:MOST_REQUESTS]
        others = [one for one in safe if one.progress is not Progress.ASKS][:MOST_TURNS]
        budget = ledger.state(ModelBudget)
        may_read = budget.readings_on(today) + 1 <= home.settings.limits.model_calls_per_day / 2
        if not requests and not (others and may_read):
            words.mark_read(ledger, unread)
            ledger.change(Intake, lambda intake: intake.after_reading(tick.now, has_more=False))
            return []
        ledger.save(budget if requests else budget.read_one(today))
        ledger.change(Intake, lambda intake: intake.trying_to_read(tick.now))
    return sorted([*requests, *others], key=lambda one: one.turn.at)


def _apply(
    home: Home, tick: Tick, journal: Journal, found: Found, unread: list[Unread]
) -> list[Understood]:
    if not unread:
        return []
    last = Heard(home, tick, journal, unread[-1].turn)
    if found.get("risk") is True:
        hearing.note_risk(last, Signal(Tone.RISK, 1))
        for one in unread:  # It is not known which of them, so none reaches a model again.
            words.blank(home.ledger, one.turn.at)
        return []
    with suppress(UsageError):
        mode = home.settings.mode_named(str(found.get("mode")))
        home.ledger.change(Mood, lambda mood: mood.in_mode(mode, last.turn.at))
    for event in stored_events.every_one(home.ledger):
        if event.told_at < last.turn.at and event.title in _titles(found.get("over")):
            events.settle(last, event)
    understood, open_ones = [], [one for one in unread if one.progress is not Progress.SETTLED]
    for heard in (last._replace(turn=one.turn) for one in open_ones):
        events.follow_events(heard)  # It may settle an event that an earlier turn has just made.
        understood += _carry_out_proposals(heard, found)
    try:
        if not any(one.act == "forget" for one in understood):
            _keep(last, found, open_ones)
    except UsageError as error:
        journal.event("failed", "memory", str(error))
    return understood


def _carry_out_proposals(heard: Heard, found: Found) -> list[Understood]:
    ledger, turn = heard.home.ledger, heard.turn
    proposed = _entries(found.get("acts"), "quote", MOST_REQUESTS)
    acts = [act for one in proposed for act in acts_from(one, turn.text, heard.said_at)]
    if not acts:
        return []
    if ledger.state(Dialogue).asked_at == turn.at:
        ledger.change(Dialogue, Dialogue.settled)
    owed = replies.owed(ledger)
    understood = hearing.carry_out_all(heard, tuple(acts))
    if any(one.reply and one.act != UNCLEAR for one in understood):
        for stopgap in (one for one in owed if one.is_stopgap and one.at == turn.at):
            replies.remove(ledger, stopgap.id)
    return understood


def _keep(last: Heard, found: Found, open_ones: list[Unread]) -> None:
    home, now = last.home, last.tick.now
    said = "\n".join(one.turn.text for one in open_ones)
    for one in _entries(found.get("memories"), "text", MOST_MEMORIES):
        # What shares no word with theirs was not stated, whatever the model says.
        is_stated = one.get("stated") is True and touches(said, one["text"])
        proposal = memories.Proposal(one["text"], str(one.get("kind")), is_stated)
        memories.infer(home, proposal, last.turn.at, now)
    question, quote = topics.awaited_question(home.ledger, now), found.get("answer")
    turns = (one.turn for one in open_ones if one.progress is Progress.HANDLED)
    answer = next((one for one in turns if holds_quote(one.text, quote)), None)
    if question and answer and answer.at >= question.asked_at:
        memories.file_answer(home, last.journal, question, answer)


def _instructions(home: Home, tick: Tick) -> str:
    language, is_group = home.settings.language, home.settings.channel.is_group
    modes = {name: shorten(mode.tone, 10) for name, mode in list(home.settings.modes.items())[:12]}
    lines = [wording(language, "prompt.reading", modes=quoted(modes))]
    guesses = [one for one in home.pages.all() if one.is_a_guess and one.may_be_raised]
    if guesses and not is_group:
        known = quoted([shorten(one.text, 15) for one in guesses[-5:]])
        lines.append(wording(language, "prompt.known", data=known))
    if titles := _events_at_hand(home, tick):
        lines.append(wording(language, "prompt.events", data=quoted(titles)))
    if question := topics.awaited_question(home.ledger, tick.now):
        lines.append(wording(language, "prompt.open_question", data=quoted(question.wording)))
    return "\n".join(lines)


def _events_at_hand(home: Home, tick: Tick) -> list[str]:
    near = (one for one in stored_events.every_one(home.ledger) if one.at < tick.now + 2 * DAY)
    return [one.title for one in near if not one.is_private][:MOST_EVENTS]


def _titles(found: Any) -> list[Any]:
    return found if isinstance(found, list) else []


def _transcript(unread: list[Unread]) -> str:
    """A request is never cut short."""
    return quoted(
        [
            one.turn.text if one.progress is Progress.ASKS else shorten(one.turn.text, TURN_TOKENS)
            for one in unread
        ]
    )


def _object(reply: str) -> Found:
    text = clean(reply[:100_000])
    try:
        found: Found = json.JSONDecoder().raw_decode(text[text.index("{") :])[0]
    except ValueError, RecursionError:
        raise Failure("model", "the model's reading was not JSON") from None
    return found


def _entries(found: Any, field: str, most: int) -> list[Found]:
    entries = found[:most] if isinstance(found, list) else []
    return [
        entry
        for entry in entries
        if isinstance(entry, dict) and isinstance(entry.get(field), str) and entry[field].strip()
    ]
