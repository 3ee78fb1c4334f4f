"""At which hours, how often and on which topics the user wants to hear from us."""

from heartbeat.core.values import Reaction
from heartbeat.language.acts import Direction, Mute, React, SetHours, SetPace, Unmute
from heartbeat.language.dates import hours_as_settings, hours_in_words
from heartbeat.language.text import estimate_tokens
from heartbeat.listen import interests
from heartbeat.listen.acts.heard import UNCLEAR, Heard, Understood, carry_out
from heartbeat.policy.state import Mood
from heartbeat.policy.wishes import LESS, MORE, WORKING_HOURS, Wishes, around, stretches_of

BARE = 9  # tokens


@carry_out.register
def _set_hours(act: SetHours, heard: Heard) -> Understood:
    settings, wishes = heard.home.settings, heard.home.ledger.state(Wishes)
    if act.at_work:
        working = settings.timing.working_hours
        at_work = stretches_of(working if any(working) else WORKING_HOURS)
        if spared := act.spared:
            at_work = around(at_work, spared.start, spared.end)
        wishes = wishes.closing("work", at_work)
    for closed in act.closed:
        stretches = ((day, closed.start, closed.end) for day in closed.weekdays)
        wishes = wishes.closing(closed.name, stretches)
    hours = wishes.applied_to(settings).limits.active_hours
    if not any(hours):
        return Understood(UNCLEAR, reply=heard.say("no_hours_left"))
    heard.home.ledger.save(wishes)
    heard.journal.event("heard", "hours")
    reply = heard.say("hours", hours=hours_in_words(settings.language, hours))
    return Understood("hours", {"active_hours": hours_as_settings(hours)}, reply)


@carry_out.register
def _set_pace(act: SetPace, heard: Heard) -> Understood:
    factor = LESS if act.direction is Direction.LESS else MORE
    heard.home.ledger.change(Wishes, lambda wishes: wishes.paced(factor))
    heard.journal.event("heard", "pace", direction=act.direction)
    return Understood("pace", {"direction": act.direction}, heard.say(act.direction))


@carry_out.register
def _mute(act: Mute, heard: Heard) -> Understood | None:
    last, topic = heard.message_answered(), act.topic
    if not topic:
        if not last or not last.has_topic:
            return None
        topic = last.sub
        interests.react(heard.home, heard.journal, last, Reaction.DOWN)
    elif not act.is_plain and not interests.is_known(heard.home, topic, last):
        return None
    interests.mute(heard.home, heard.journal, topic)
    return Understood("mute", {"topic": topic}, heard.say("mute", topic=topic))


@carry_out.register
def _unmute(act: Unmute, heard: Heard) -> Understood:
    interests.unmute(heard.home, heard.journal, act.topic)
    return Understood("unmute", {"topic": act.topic}, heard.say("unmute", topic=act.topic))


@carry_out.register
def _react(act: React, heard: Heard) -> None:
    last = heard.message_answered(is_bare=estimate_tokens(heard.turn.text) <= BARE)
    if last and last.reaction is not act.reaction:
        interests.react(heard.home, heard.journal, last, act.reaction)
        if act.reaction is Reaction.OBJECTED:
            heard.home.ledger.change(Mood, lambda mood: mood.objected(heard.turn.at))
