"""Setting a reminder, and moving, finishing or cancelling one."""

import zlib
from dataclasses import replace
from datetime import datetime

from heartbeat.core import clock
from heartbeat.core.clock import DAY, MINUTE, within
from heartbeat.core.outcome import Failure
from heartbeat.core.values import Origin
from heartbeat.language.acts import Cancel, Change, Done, Gap, Keep, LetGo, Move, Remind, Unclear
from heartbeat.language.dates import recurrence_in_words
from heartbeat.language.naming import best_named
from heartbeat.language.phrases import joined
from heartbeat.language.requests.scheduling import Request, acts_for
from heartbeat.language.similarity import content
from heartbeat.language.text import fold, without_controls
from heartbeat.language.times.instants import Outlook, instant, shifted
from heartbeat.language.times.phrase import Half, Span, TimePhrase, WhichHalf
from heartbeat.language.words import Stretch
from heartbeat.listen import concerns
from heartbeat.listen.acts.heard import UNCLEAR, Heard, Understood, carry_out
from heartbeat.policy.asked import moved, past_this_occurrence, resumed_after
from heartbeat.policy.concerns import Concern, Kind, State, next_occurrence
from heartbeat.policy.dialogue import STILL_IN_MIND, Dialogue
from heartbeat.policy.state import Pause
from heartbeat.store import concerns as stored
from heartbeat.store.masking import as_written

USUAL_SNOOZE = Span(seconds=30 * MINUTE)


@carry_out.register
def _remind(act: Remind, heard: Heard) -> Understood | None:
    turn = heard.turn
    if not act.title and (said := _just_said(heard)) and not act.every:
        return _moved_to(heard, said, act.at, is_snooze=True)  # "Remind me in ten minutes."
    is_over = Origin.BACKLOG in turn.origin and act.at <= heard.tick.now and not act.every
    if Origin.HOST in turn.origin or is_over:  # A host has promised it already.
        return None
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
    _speak_of(heard, reminder)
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
    return None if Origin.HOST in heard.turn.origin else heard.ask_back(act.gap, title=act.title)


@carry_out.register
def _let_go(act: LetGo, heard: Heard) -> Understood:
    return Understood("cancel", {"key": None}, heard.say("let_go"))


@carry_out.register
def _keep(act: Keep, heard: Heard) -> Understood | None:
    home, at, dialogue = heard.home, heard.turn.at, heard.home.ledger.state(Dialogue)
    closed = stored.find(home.ledger, dialogue.last_key)
    is_in_mind = (
        within(dialogue.last_key_at, STILL_IN_MIND, at) and Origin.HOST not in heard.turn.origin
    )
    if not closed or closed.state is not State.DONE or not is_in_mind:
        return None
    if (
        not (
            next_at := next_occurrence(closed, at, heard.tick.zone) if closed.every else closed.due
        )
        or next_at <= at
    ):
        return None
    return set_reminder(
        Remind(title=closed.title, at=next_at, every=closed.every, until=closed.expires), heard
    )


@carry_out.register
def _change(act: Change, heard: Heard) -> Understood | None:
    found = _meant(act, heard)
    if act.place is not None:
        found = found[act.place : act.place + 1]
    if found and isinstance(act, Cancel) and act.has_exceptions:
        return Understood(UNCLEAR, reply=heard.say("no_exceptions"))
    if not found:
        is_ours_to_answer = act.names_a_reminder and Origin.HOST not in heard.turn.origin
        return Understood(UNCLEAR, reply=heard.say("no_such")) if is_ours_to_answer else None
    goes_together = len({one.said_in or one.key for one in found}) == 1 and not act.target
    if len(found) > 1 and not goes_together and not act.takes_every_match:
        titles = [
            f"{one.title} ({heard.bare(one.next_at)})" if one.next_at else one.title
            for one in found
        ]
        return heard.ask_back(Gap.WHICH_ONE, titles=heard.listed(titles))
    return apply_change(act, heard, found)


def apply_change(act: Change, heard: Heard, found: list[Concern]) -> Understood:
    if isinstance(act, Move):
        return _move(act, heard, found)
    if isinstance(act, Cancel) and act.in_days is not None:
        return _skip(heard, found, act)
    home, now, zone = heard.home, heard.tick.now, heard.tick.zone
    for concern in found:
        if isinstance(act, Cancel) or not concern.every:
            _close(heard, concern)
        else:
            stored.save(home.ledger, past_this_occurrence(concern, now, zone))
    if isinstance(act, Cancel):
        _speak_of(heard, found[0])
    name = "done" if isinstance(act, Done) else "cancel"
    reply = heard.say(name, title=heard.listed([one.title for one in found]))
    return Understood(name, {"key": found[0].key}, reply)


def _skip(heard: Heard, found: list[Concern], act: Cancel) -> Understood:
    """Only what comes next can be left out, since a series is stored as its next time."""
    home, zone, first = heard.home, heard.tick.zone, act.in_days or 0
    # Said at a weekend, "this week" is the one that is about to begin.
    to_monday = 7 - heard.said_at.weekday()
    days = to_monday + (7 if to_monday <= 2 else 0) if act.is_for_the_week else 1
    start, end = (clock.day_start(heard.turn.at, zone, first + more) for more in (0, days))
    if not (due := [one for one in found if start <= (one.next_at or 0) < end]):
        return Understood(UNCLEAR, reply=heard.say("not_next"))
    for concern in due:
        if concern.every:
            stored.save(home.ledger, resumed_after(concern, end - 1, zone))
        else:
            _close(heard, concern)
    skip = "skip_week" if act.is_for_the_week else "skip"
    key = skip if any(one.every for one in due) else "cancel"
    reply = heard.say(key, title=heard.listed([one.title for one in due]), when=heard.bare(end))
    return Understood("cancel", {"key": due[0].key}, reply)


def _close(heard: Heard, concern: Concern) -> None:
    why = "the user said so"
    concerns.close(heard.home, heard.journal, concern, State.DONE, heard.tick.now, why)


def _reschedule(rule: TimePhrase, heard: Heard, old: Concern) -> Understood:
    """To another rule, such as "Wednesdays". The hour stays unless they name one."""
    if not rule.names_a_time:
        usual = clock.local(old.due or heard.turn.at, heard.tick.zone)
        rule = replace(rule, hour=usual.hour, minute=usual.minute, is_24_hour=True)
    acts = acts_for(Request(Stretch(0, 0), old.title, (rule,), None), heard.said_at)
    if isinstance(acts, Unclear):
        return heard.ask_back(acts.gap)
    _close(heard, old)
    return set_reminder(acts[0], heard)._replace(act="move")


def _move(act: Move, heard: Heard, found: list[Concern]) -> Understood:
    if act.to and act.to.recurs and found[0].kind is Kind.DUE and not found[0].source:
        return _reschedule(act.to, heard, found[0])
    try:
        at = _new_time(act, heard, found[0])
    except ValueError as error:
        return heard.ask_back(Gap.WHICH_HALF if isinstance(error, WhichHalf) else Gap.NO_TIME)
    if at <= heard.turn.at:
        return heard.ask_back(Gap.PAST)
    # Putting a series back by an hour is about this occurrence, and naming an hour about them all.
    to = TimePhrase() if act.is_snooze or not act.to else act.to
    is_for_all = to.names_a_time and not to.names_a_day
    return _moved_to(heard, found, at, is_snooze=not is_for_all)


def _moved_to(heard: Heard, found: list[Concern], at: float, is_snooze: bool) -> Understood:
    at = _on_the_minute(at, heard.turn.at)
    for concern in found:
        stored.save(heard.home.ledger, moved(concern, at, is_snooze))
        heard.journal.event("concern", "moved", "", at, key=concern.key)
    _speak_of(heard, found[0])
    titles = heard.listed([one.title for one in found])
    key = ("move_once" if is_snooze else "move_series") if found[0].every else "move"
    reply = heard.say(key, when=heard.bare(at), title=titles)
    return Understood("move", {"key": found[0].key, "at": heard.tick.iso(at)}, reply)


def _new_time(act: Move, heard: Heard, concern: Concern) -> float:
    """What the words leave out stays as it was, unless the reminder has just been said."""
    now = heard.said_at
    lately = DAY if act.is_snooze else STILL_IN_MIND
    was_just_said = concern.every and within(concern.said_at, lately, heard.turn.at)
    is_to_come = (concern.next_at or 0) > heard.turn.at and not was_just_said
    is_to_come = is_to_come and (concern.kind is Kind.DUE or concern.is_asked)
    old = clock.local(concern.next_at or 0, heard.tick.zone) if is_to_come else now
    if not (phrase := act.to):
        return shifted(old, act.by or USUAL_SNOOZE, -1 if act.is_earlier else 1).timestamp()
    if is_to_come and not phrase.names_a_time and phrase.names_a_day:
        phrase = replace(phrase, hour=old.hour, minute=old.minute, is_24_hour=True)
    elif is_to_come and not phrase.names_a_day and not phrase.span:
        nearest = min(
            (instant(one, now, Outlook(is_chat=True)) for one in _on_the_day_of(old, phrase)),
            key=lambda moment: abs(moment - old),
        )
        if nearest > now:
            return nearest.timestamp()
    return instant(phrase, now, Outlook(is_chat=True)).timestamp()


def _on_the_day_of(old: datetime, phrase: TimePhrase) -> list[TimePhrase]:
    dated = replace(phrase, year=old.year, month=old.month, day=old.day)
    is_either = not (phrase.half or phrase.part or phrase.is_24_hour) and (phrase.hour or 0) <= 12
    return [replace(dated, half=half) for half in Half] if is_either else [dated]


def _meant(act: Change, heard: Heard) -> list[Concern]:
    now = heard.turn.at
    live = [
        one
        for one in stored.open_ones(heard.home.ledger)
        if (one.kind is Kind.DUE and (one.next_at or within(one.said_at, DAY, now)))
        or (one.kind is not Kind.DUE and one.said_times and not isinstance(act, Cancel))
    ]
    if act.takes_every_match and not act.target:
        return live
    # "I paid the rent" counts only in answer to the reminder. After a confirmation, 好了 is "OK".
    is_a_remark = isinstance(act, Done) and not act.names_a_reminder
    spoken_of = _just_said(heard) if is_a_remark else _last_spoken_of(heard)
    if not act.target:
        return spoken_of or (live if act.names_a_reminder else [])
    among = spoken_of if is_a_remark else live
    times = [clock.local(one.next_at or one.due or now, heard.tick.zone) for one in among]
    places = best_named(act.target, [one.title for one in among], times)
    return [among[place] for place in places]


def _just_said(heard: Heard) -> list[Concern]:
    message = heard.message_answered()
    return stored.said_in(heard.home.ledger, message.id) if message else []


def _last_spoken_of(heard: Heard) -> list[Concern]:
    """Those in the message that the words answer, or the one that was just set."""
    ledger, dialogue = heard.home.ledger, heard.home.ledger.state(Dialogue)
    message = heard.message_answered()
    is_in_mind = within(dialogue.last_key_at, STILL_IN_MIND, heard.turn.at)
    if is_in_mind and (not message or message.at < (dialogue.last_key_at or 0)):
        concern = stored.find(ledger, dialogue.last_key)
        is_ours = Origin.HOST not in heard.turn.origin  # The host's talk has gone on since.
        return [concern] if concern and concern.state is State.OPEN and is_ours else []
    return _just_said(heard)


def _speak_of(heard: Heard, reminder: Concern) -> None:
    at = heard.turn.at
    heard.home.ledger.change(Dialogue, lambda dialogue: dialogue.speaking_of(reminder.key, at))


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
