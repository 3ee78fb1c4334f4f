"""Setting a reminder."""

import zlib

from heartbeat.core import clock
from heartbeat.core.clock import MINUTE, within
from heartbeat.core.outcome import Failure
from heartbeat.core.values import Origin
from heartbeat.language.acts import Keep, LetGo, Remind, Unclear
from heartbeat.language.dates import recurrence_in_words
from heartbeat.language.phrases import joined
from heartbeat.language.similarity import content
from heartbeat.language.text import fold, without_controls
from heartbeat.language.times.instants import shifted
from heartbeat.language.times.phrase import Span
from heartbeat.listen import concerns
from heartbeat.listen.acts.heard import UNCLEAR, Heard, Understood, carry_out
from heartbeat.listen.acts.in_mind import just_said, last_set, speak_of
from heartbeat.policy.asked import moved, past_this_occurrence
from heartbeat.policy.concerns import Concern, Kind, State, next_occurrence
from heartbeat.policy.dialogue import STILL_IN_MIND
from heartbeat.policy.state import Pause
from heartbeat.store import concerns as stored
from heartbeat.store import events
from heartbeat.store.masking import as_written


@carry_out.register
def _remind(act: Remind, heard: Heard) -> Understood | None:
    turn = heard.turn
    if not act.title and (said := just_said(heard)) and not act.every:
        return moved_to(heard, said, act.at, is_snooze=True)  # "Remind me in ten minutes."
    is_over = Origin.BACKLOG in turn.origin and act.at <= heard.tick.now and not act.every
    if Origin.HOST in turn.origin or is_over:  # A host has promised it already.
        return None
    for old in last_set(heard) if Origin.EDIT in turn.origin else ():
        if old.due == act.at or content(old.title) == content(act.title):
            close(heard, old)
    return set_reminder(act, heard)


def set_reminder(act: Remind, heard: Heard) -> Understood:
    home, turn = heard.home, heard.turn
    title = as_written(home, without_controls(act.title)) or heard.say("untitled")
    at = _on_the_minute(act.at, turn.at)
    key = f"due-{zlib.crc32(f'{fold(title)} {at} {act.every}'.encode()):08x}"
    new = Concern(key, Kind.DUE, title, due=at, every=act.every, expires=act.until, is_asked=True)
    try:
        reminder = _twin(heard, new) or concerns.add(home, new, heard.tick.now)
    except Failure as failure:
        heard.journal.set_back(failure)
        return Understood(UNCLEAR, reply=heard.say("too_many"))
    if Origin.BACKLOG in turn.origin and (reminder.next_at or 0) <= heard.tick.now:
        reminder = past_this_occurrence(reminder, heard.tick.now, heard.tick.zone)
        stored.save(home.ledger, reminder)
    speak_of(heard, reminder)
    heard.journal.event("concern", "added", "the user asked for a reminder", key=reminder.key)
    every = act.every and recurrence_in_words(home.settings.language, act.every)
    reply = heard.say(
        "series" if every else "remind", when=heard.when(at), every=every, title=title
    )
    notes = [heard.say("last_day", when=heard.bare(act.until))] if act.until else []
    notes += [heard.say("held_by_pause")] if home.ledger.state(Pause).stands(at) else []
    reply = joined(home.settings.language, reply, *notes)
    fields = {"key": reminder.key, "title": title, "at": heard.tick.iso(at), "every": act.every}
    return Understood("remind", fields, reply)


@carry_out.register
def _unclear(act: Unclear, heard: Heard) -> Understood | None:
    if Origin.HOST in heard.turn.origin:
        return None
    before = act.lead and set_before_the_event(heard, act.lead, act.title)
    return before or heard.ask_back(act.gap, title=act.title)


def set_before_the_event(heard: Heard, lead: Span, title: str = "") -> Understood | None:
    """For "remind me an hour before", just after they told of something."""
    told = (one for one in events.every_one(heard.home.ledger) if one.has_time)
    event = max(told, key=lambda one: one.told_at, default=None)
    if not event or not within(event.told_at, STILL_IN_MIND, heard.turn.at):
        return None
    at = shifted(clock.local(event.at, heard.tick.zone), lead, -1).timestamp()
    reminder = Remind(title=title or event.title, at=at)
    return set_reminder(reminder, heard) if at > heard.turn.at else None


@carry_out.register
def _let_go(act: LetGo, heard: Heard) -> Understood:
    return Understood("cancel", {"key": None}, heard.say("let_go"))


@carry_out.register
def _keep(act: Keep, heard: Heard) -> Understood | None:
    at, last = heard.turn.at, next(iter(last_set(heard)), None)
    if not last or last.state is not State.DONE or Origin.HOST in heard.turn.origin:
        return None
    kept = []
    for one in stored.every_one(heard.home.ledger):
        if (one.kind, one.state, one.ends_at) == (Kind.DUE, State.DONE, last.ends_at):
            next_at = next_occurrence(one, at, heard.tick.zone) if one.every else one.due or 0
            again = Remind(title=one.title, at=next_at, every=one.every, until=one.expires)
            kept += [set_reminder(again, heard)] if next_at > at else []
    return as_one("remind", kept) if kept else None


def as_one(act: str, done: list[Understood]) -> Understood:
    return Understood(act, done[0].fields, "\n".join(one.reply for one in done))


def close(heard: Heard, concern: Concern) -> None:
    why = "the user said so"
    concerns.close(heard.home, heard.journal, concern, State.DONE, heard.tick.now, why)


def moved_to(heard: Heard, found: list[Concern], at: float, is_snooze: bool) -> Understood:
    at = _on_the_minute(at, heard.turn.at)
    for concern in found:
        stored.save(heard.home.ledger, moved(concern, at, is_snooze))
        heard.journal.event("concern", "moved", "", at, key=concern.key)
    speak_of(heard, found[0])
    titles = heard.listed([one.title for one in found])
    key = ("move_once" if is_snooze else "move_series") if found[0].every else "move"
    reply = heard.say(key, when=heard.bare(at), title=titles)
    return Understood("move", {"key": found[0].key, "at": heard.tick.iso(at)}, reply)


def _twin(heard: Heard, new: Concern) -> Concern | None:
    """Asking twice for one thing at one time is one reminder."""
    for old in stored.due_at(heard.home.ledger, new.due or 0):
        if (
            old.every == new.every
            and content(new.title)
            and content(old.title) == content(new.title)
        ):
            return old
    return None


def _on_the_minute(at: float, now: float) -> float:
    """So that the tick of that minute finds it due."""
    whole = at // MINUTE * MINUTE
    return whole if whole > now else at
