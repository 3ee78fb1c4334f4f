"""What the user tells it by a command, and not through a source."""

from enum import StrEnum

from heartbeat.core.clock import DAY
from heartbeat.core.outcome import UsageError
from heartbeat.core.parsing import printable
from heartbeat.core.values import Message, Reaction
from heartbeat.policy.state import Mood, Pause, Quiet
from heartbeat.policy.wishes import Wishes
from heartbeat.store import messages, topics
from heartbeat.store.home import Home
from heartbeat.store.journal import Journal


class AppEvent(StrEnum):
    DISMISSED = "dismissed"
    CLOSED = "closed"
    DRAFT_DELETED = "draft-deleted"


def app_event(home: Home, journal: Journal, event: AppEvent, at: float) -> None:
    """Not words, so the user has not spoken; but they are there, and have turned away."""
    ledger = home.ledger
    with ledger.transaction():
        ledger.change(Mood, lambda mood: mood._replace(turned_away_at=at))
        last = messages.last(ledger, at)
        if event is AppEvent.DRAFT_DELETED:
            ledger.change(Mood, lambda mood: mood._replace(attentive_at=at))
        elif last and at - last.at < DAY and not last.answered and not last.reaction:
            messages.react(ledger, last, Reaction.DISMISSED)
    journal.event("heard", event)


def pause(home: Home, journal: Journal, now: float, until: float) -> None:
    home.ledger.change(Pause, lambda _: Pause(now, until))
    journal.event("heard", "pause", "", until)


def resume(home: Home, journal: Journal, undoes_wishes: bool = False) -> None:
    with home.ledger.transaction():
        home.ledger.save(Pause())
        home.ledger.save(Quiet())
        if undoes_wishes:
            home.ledger.save(Wishes())
            for name in topics.muted(home.ledger):
                topics.unmute(home.ledger, name)
    journal.event("heard", "resume")


def message_named(home: Home, now: float, name: str | None) -> Message:
    """By its id, or the last one."""
    if not name:
        if last := messages.last(home.ledger, now + DAY):
            return last
        raise UsageError("nothing was sent yet")
    if message := messages.find(home.ledger, printable(name)):
        return message
    raise UsageError(f'no message has the id "{printable(name)}"; `heartbeat why` shows ids')
