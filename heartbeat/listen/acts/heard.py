"""What the function for an act is given, and what it gives back."""

from collections.abc import Mapping
from datetime import datetime
from functools import singledispatch

from heartbeat.core import clock
from heartbeat.core.clock import DAY
from heartbeat.core.tick import Tick
from heartbeat.core.tuples import NamedTuple
from heartbeat.core.values import NOTHING, Message, Origin, Turn
from heartbeat.language.acts import Act, Gap
from heartbeat.language.dates import in_words
from heartbeat.language.phrases import wording
from heartbeat.policy.dialogue import AWAITS_ANSWER, Dialogue
from heartbeat.policy.posture import ANSWER_WINDOW
from heartbeat.policy.questions import REPLIES_THAT_COUNT
from heartbeat.store import messages, words
from heartbeat.store.home import Home
from heartbeat.store.journal import Journal
from heartbeat.store.retention import tidy_by

UNCLEAR = "unclear"
MOST_LISTED = 5


class Understood(NamedTuple):
    """An act that was carried out, under its public name, and the line that says so."""

    act: str
    fields: Mapping[str, object] = NOTHING
    reply: str = ""

    def as_json(self) -> dict[str, object]:
        return {"act": self.act, **self.fields}


class Heard(NamedTuple):
    """One turn of the user's, with where and when it is applied."""

    home: Home
    tick: Tick
    journal: Journal
    turn: Turn

    @property
    def said_at(self) -> datetime:
        return clock.local(self.turn.at, self.tick.zone)

    def say(self, key: str, **values: object) -> str:
        return wording(self.home.settings.language, f"reply.{key}", **values)

    def when(self, at: float) -> str:
        return in_words(
            self.home.settings.language, clock.local(at, self.tick.zone), self.tick.moment
        )

    def bare(self, at: float) -> str:
        """For after "until" or "to"."""
        return self.when(at).removeprefix("on ")

    def listed(self, names: list[str]) -> str:
        return wording(self.home.settings.language, "list_separator").join(names[:MOST_LISTED])

    def ask_back(self, gap: Gap, **values: object) -> Understood:
        """The next words may settle it."""
        ledger, turn = self.home.ledger, self.turn
        ledger.change(Dialogue, lambda dialogue: dialogue.asking_about(turn.text, turn.at))
        tidy_by(ledger, turn.at + AWAITS_ANSWER)
        self.journal.event("heard", UNCLEAR, missing=gap)
        key = f"{gap}_for" if values.get("title") and gap is Gap.NO_TIME else gap
        return Understood(UNCLEAR, {"missing": gap}, self.say(key, **values))

    def message_answered(self, is_bare: bool = True) -> Message | None:
        """Our last message, if these words can be taken as the answer to it.

        Where a host is talked to as well, or the words go on about other things, only soon after.
        """
        ledger, at, origin = self.home.ledger, self.turn.at, self.turn.origin
        last = messages.last(ledger, at)
        is_for_us = Origin.ANSWER in origin or (is_bare and Origin.HOST not in origin)
        if not last or at - last.at >= (DAY if is_for_us else ANSWER_WINDOW):
            return None
        # Further into a conversation, the words are about something that was said since.
        most = 1 if Origin.HOST in origin else REPLIES_THAT_COUNT
        return last if words.count_between(ledger, last.at, at, most + 1) <= most else None


@singledispatch
def carry_out(act: Act, heard: Heard) -> Understood | None:
    """It runs inside the ledger's transaction. None means that the words were no request here."""
    raise TypeError(f"nothing carries out {type(act).__name__}")
