"""Carrying out what the user's words ask for: one function for each act."""

from functools import singledispatch
from typing import NamedTuple

from heartbeat.core.clock import DAY, FOREVER
from heartbeat.core.tick import Tick
from heartbeat.core.values import Message, Reaction, Turn
from heartbeat.language.text import estimate_tokens
from heartbeat.language.understanding import Act, AskForQuiet, GoodNight, React, Remember, Resume
from heartbeat.listen import interests, memories
from heartbeat.policy.questions import REPLIES_THAT_COUNT
from heartbeat.policy.state import Mood, Pause, Quiet, is_latest
from heartbeat.store import messages, words
from heartbeat.store.home import Home
from heartbeat.store.journal import Journal


class Heard(NamedTuple):
    """One turn of the user's, with where and when it is applied."""

    home: Home
    tick: Tick
    journal: Journal
    turn: Turn


@singledispatch
def carry_out(act: Act, heard: Heard) -> None:
    """It runs inside the ledger's transaction."""
    raise TypeError(f"nothing carries out {type(act).__name__}")


@carry_out.register
def _ask_for_quiet(act: AskForQuiet, heard: Heard) -> None:
    if quiet := _quiet_before(heard):
        heard.home.ledger.save(quiet.asked(heard.turn.at, act.until))
        sentence = "for good" if act.until == FOREVER else ""
        heard.journal.event("heard", "leave_alone", sentence, act.until or heard.turn.at + DAY)


@carry_out.register
def _resume(act: Resume, heard: Heard) -> None:
    quiet, turn = _quiet_before(heard), heard.turn
    if not quiet or not (asked_at := quiet.asked_at or quiet.good_night_at):
        return
    # Days later, "just kidding" in a longer message is about something else.
    if not act.was_kidding or turn.at - asked_at < DAY or estimate_tokens(turn.text) <= 8:
        heard.home.ledger.save(Quiet())
        heard.journal.event("heard", "welcome_back")


@carry_out.register
def _good_night(act: GoodNight, heard: Heard) -> None:
    if quiet := _quiet_before(heard):
        heard.home.ledger.save(quiet._replace(good_night_at=heard.turn.at))


@carry_out.register
def _react(act: React, heard: Heard) -> None:
    ledger, at = heard.home.ledger, heard.turn.at
    last = last_message(heard.home, at)
    # Further into a conversation, "not interested" is about something that the host said.
    if not last or words.count_between(ledger, last.at, at, 99) > REPLIES_THAT_COUNT:
        return
    if last.reaction is not act.reaction:
        interests.react(heard.home, heard.journal, last, act.reaction)
        if act.reaction is Reaction.OBJECTED:
            ledger.change(Mood, lambda mood: mood.objected(at))


@carry_out.register
def _remember(act: Remember, heard: Heard) -> None:
    memories.remember(heard.home, act.text, "asked to remember", heard.turn.at)


def press(heard: Heard) -> None:
    """A button's turn holds its name and the id of its message."""
    ledger, at = heard.home.ledger, heard.turn.at
    button, _, name = heard.turn.text.partition(":")
    message = messages.find(ledger, name.partition("-")[0])
    if button == "pause":
        ledger.change(Pause, lambda pause: pause.extended(at, at + DAY))
        heard.journal.event("heard", "pause", "", at + DAY)
    elif button in (Reaction.UP, Reaction.DOWN) and message and message.reaction != button:
        interests.react(heard.home, heard.journal, message, Reaction(button))


def last_message(home: Home, at: float) -> Message | None:
    """Of the day before that time."""
    last = messages.last(home.ledger, at)
    return last if last and at - last.at < DAY else None


def _quiet_before(heard: Heard) -> Quiet | None:
    """None if they have asked for quiet since these words."""
    quiet = heard.home.ledger.state(Quiet)
    return quiet if is_latest(heard.turn.at, quiet.asked_at, heard.tick.now) else None
