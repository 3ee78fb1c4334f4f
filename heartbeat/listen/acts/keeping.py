"""Remembering and forgetting, when asked to in words."""

from contextlib import suppress

from heartbeat.core.clock import HOUR
from heartbeat.core.outcome import UsageError
from heartbeat.core.values import Role
from heartbeat.language.acts import Forget, Gap, Remember, RetractFact, StateFact
from heartbeat.listen import forgetting, memories
from heartbeat.listen.acts.heard import UNCLEAR, Heard, Understood, carry_out
from heartbeat.store import words


@carry_out.register
def _remember(act: Remember, heard: Heard) -> Understood:
    memory = memories.remember(heard.home, act.text, "asked to remember", heard.turn.at)
    return Understood("remember", {"text": memory.text}, heard.say("remember"))


@carry_out.register
def _state_fact(act: StateFact, heard: Heard) -> None:
    with suppress(
        UsageError
    ):  # They asked for nothing, so a page that is unwritable gets no reply.
        memories.keep_stated(heard.home, act.text, heard.turn.at)


@carry_out.register
def _retract_fact(act: RetractFact, heard: Heard) -> None:
    memories.drop_stated(heard.home, act.text)


@carry_out.register
def _forget(act: Forget, heard: Heard) -> Understood | None:
    """Its replies do not name the thing, since the sent log keeps replies for good."""
    home = heard.home
    if not (wanted := act.text or _said_before(heard)):
        return Understood(UNCLEAR, reply=heard.say("forget_what"))
    found = forgetting.matching(home, wanted)
    if not act.is_plain and not found.memories:
        return None
    if len(things := found.things) > 1 and not act.is_for_all:
        return heard.ask_back(Gap.WHICH_ONE, titles=heard.say("things_kept", count=len(things)))
    had_reminder = any(one.next_at for one in found.reminders)
    forgetting.erase(home, wanted, found)
    heard.journal.event("heard", "forget")
    return Understood(
        "forget", {"text": act.text}, heard.say("forget_reminder" if had_reminder else "forget")
    )


def _said_before(heard: Heard) -> str:
    at = heard.turn.at
    turns = words.last_turns(heard.home.ledger, at - HOUR, at, 10)
    earlier = (one.text for one in reversed(turns) if one.role is Role.USER and one.at < at)
    return next(earlier, "")
