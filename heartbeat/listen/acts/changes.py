"""Moving, finishing, skipping or cancelling a reminder."""

from dataclasses import replace
from datetime import datetime

from heartbeat.core import clock
from heartbeat.core.clock import DAY, MINUTE, within
from heartbeat.core.values import Origin
from heartbeat.language.acts import Cancel, Change, Done, Gap, Move, Unclear
from heartbeat.language.requests.scheduling import Request, acts_for
from heartbeat.language.times.instants import Outlook, instant, shifted
from heartbeat.language.times.phrase import Half, Part, Span, TimePhrase, WhichHalf
from heartbeat.language.words import Stretch
from heartbeat.listen.acts.heard import UNCLEAR, Heard, Understood, carry_out
from heartbeat.listen.acts.in_mind import meant, speak_of
from heartbeat.listen.acts.reminders import (
    as_one,
    close,
    moved_to,
    set_before_the_event,
    set_reminder,
)
from heartbeat.policy.asked import past_this_occurrence, resumed_after
from heartbeat.policy.concerns import Concern, Kind
from heartbeat.policy.dialogue import STILL_IN_MIND
from heartbeat.policy.state import Quiet
from heartbeat.store import concerns as stored

USUAL_SNOOZE = Span(seconds=30 * MINUTE)


@carry_out.register
def _change(act: Change, heard: Heard) -> Understood | None:
    found = meant(act, heard)
    if act.place is not None:
        found = found[act.place : act.place + 1]
    if found and isinstance(act, Cancel) and act.has_exceptions:
        return Understood(UNCLEAR, reply=heard.say("no_exceptions"))
    if not found:
        return None if Origin.HOST in heard.turn.origin else _with_none_found(act, heard)
    goes_together = len({one.said_in or one.key for one in found}) == 1 and not act.target
    if len(found) > 1 and not goes_together and not act.takes_every_match:
        titles = [
            f"{one.title} ({heard.bare(one.next_at)})" if one.next_at else one.title
            for one in found
        ]
        return heard.ask_back(Gap.WHICH_ONE, titles=heard.listed(titles))
    return apply_change(act, heard, found)


def _with_none_found(act: Change, heard: Heard) -> Understood | None:
    lead = act.by if isinstance(act, Move) and act.may_be_new else None
    if lead and (done := set_before_the_event(heard, lead, act.target)):
        return done
    return Understood(UNCLEAR, reply=heard.say("no_such")) if act.names_a_reminder else None


def apply_change(act: Change, heard: Heard, found: list[Concern]) -> Understood:
    if isinstance(act, Move):
        return _move(act, heard, found)
    if isinstance(act, Cancel) and act.is_while_away:
        return _skip_while_away(heard, found)
    if isinstance(act, Cancel) and act.in_days is not None:
        return _skip(heard, found, act)
    home, now, zone = heard.home, heard.tick.now, heard.tick.zone
    for concern in found:
        if isinstance(act, Cancel) or not concern.every:
            close(heard, concern)
        else:
            stored.save(home.ledger, past_this_occurrence(concern, now, zone))
    if isinstance(act, Cancel):
        speak_of(heard, found[0])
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
            close(heard, concern)
    skip = "skip_week" if act.is_for_the_week else "skip"
    key = skip if any(one.every for one in due) else "cancel"
    reply = heard.say(key, title=heard.listed([one.title for one in due]))
    return Understood("cancel", {"key": due[0].key}, reply)


def _skip_while_away(heard: Heard, found: list[Concern]) -> Understood:
    quiet = heard.home.ledger.state(Quiet)
    is_planned = quiet.planned_until > heard.turn.at
    start, end = (quiet.planned_from, quiet.planned_until) if is_planned else (0, quiet.busy_until)
    if not all(one.every and start <= (one.next_at or 0) < end for one in found):
        return Understood(UNCLEAR, reply=heard.say("no_exceptions"))
    for series in found:
        stored.save(heard.home.ledger, resumed_after(series, end - 1, heard.tick.zone))
    titles = heard.listed([one.title for one in found])
    reply = heard.say("skip_until", when=heard.bare(end), title=titles)
    return Understood("cancel", {"key": found[0].key}, reply)


def _reschedule(rules: tuple[TimePhrase, ...], heard: Heard, old: Concern) -> Understood:
    """To another rule, such as "Wednesdays". Its end stays, and so does its hour, or else the half
    of the day, unless they name one.
    """
    usual = clock.local(old.due or heard.turn.at, heard.tick.zone)
    timed = tuple(
        one
        if one.names_a_time
        else replace(one, hour=usual.hour, minute=usual.minute, is_24_hour=True)
        for one in rules
    )
    cue = Part.EVENING if usual.hour >= Part.EVENING.begins else None
    acts = acts_for(Request(Stretch(0, 0), old.title, timed, cue), heard.said_at)
    if isinstance(acts, Unclear):
        return heard.ask_back(acts.gap)
    close(heard, old)
    return as_one(
        "move", [set_reminder(one.replace(until=one.until or old.expires), heard) for one in acts]
    )


def _move(act: Move, heard: Heard, found: list[Concern]) -> Understood:
    if act.to and act.to.recurs and found[0].kind is Kind.DUE and not found[0].source:
        return _reschedule((act.to, *act.and_to), heard, found[0])
    try:
        at = _new_time(act, heard, found[0])
    except ValueError as error:
        return heard.ask_back(Gap.WHICH_HALF if isinstance(error, WhichHalf) else Gap.NO_TIME)
    if at <= heard.turn.at:
        return heard.ask_back(Gap.PAST)
    # Putting a series back by an hour is about this occurrence, and naming an hour about them all.
    to = TimePhrase() if act.is_snooze or not act.to else act.to
    is_for_all = to.names_a_time and not to.names_a_day
    return moved_to(heard, found, at, is_snooze=not is_for_all)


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
