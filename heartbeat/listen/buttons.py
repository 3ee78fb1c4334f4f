"""What pressing a button under a message does."""

from heartbeat.core.clock import DAY
from heartbeat.core.values import Button, Reaction
from heartbeat.language.acts import AskForQuiet, Done, Move
from heartbeat.listen import interests
from heartbeat.listen.acts import Heard, Understood, carry_out
from heartbeat.listen.acts.changes import apply_change
from heartbeat.store import concerns, messages


def press(heard: Heard) -> Understood | None:
    """A button's turn holds its name and the id of its message."""
    ledger = heard.home.ledger
    button, _, name = heard.turn.text.partition(":")
    message = messages.find(ledger, name.partition("-")[0])
    if button == Button.PAUSE:
        return carry_out(AskForQuiet(until=heard.turn.at + DAY, is_busy=True), heard)
    if not message:
        return None
    if button in (Button.UP, Button.DOWN) and message.reaction != button:
        interests.react(heard.home, heard.journal, message, Reaction(button))
    elif button in (Button.DONE, Button.SNOOZE) and (said := concerns.said_in(ledger, message.id)):
        return apply_change(Done() if button == Button.DONE else Move(is_snooze=True), heard, said)
    return None
