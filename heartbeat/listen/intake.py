"""Storing turns: words for the recent ones, and times alone for the old."""

from collections.abc import Iterable

from heartbeat.core import clock
from heartbeat.core.clock import DAY, FOREVER
from heartbeat.core.values import Turn
from heartbeat.language.credentials import generalise
from heartbeat.language.signals import suggests_risk
from heartbeat.language.text import without_surrogates
from heartbeat.policy import habits
from heartbeat.policy.retention import RAW_WORDS
from heartbeat.store import messages, words
from heartbeat.store.home import Home

KEPT_OF_ASSISTANT = 200
KEPT_OF_USER = 4000


def take_in(home: Home, turns: Iterable[Turn], max_chars: float = FOREVER) -> None:
    """Call it inside a transaction. A turn over `max_chars` was not typed by the user, but is checked for risk."""
    ledger, known = home.ledger, habits.loads(home.ledger.state.habits)
    if known and known.latest > home.now + DAY:
        known = None
    first, last = FOREVER, 0.0
    for turn in turns:
        is_recent = clock.within(turn.at, RAW_WORDS, home.now)
        if (
            is_recent
            and turn.role == "user"
            and len(turn.text) > min(max_chars, KEPT_OF_USER)
            and suggests_risk(turn.text)
        ):
            _keep(home, Turn(turn.at, "risk", ""))
        if turn.role == "user" and len(turn.text) > max_chars:
            continue
        if is_recent:
            _keep(home, turn)
        if turn.role != "assistant":
            first, last = min(first, turn.at), max(last, turn.at)
            if words.add_time(ledger, turn.at) and turn.at <= home.now + DAY:
                known = habits.add_visit(known, clock.local(turn.at, home.zone))
    if last:
        messages.mark_answered(ledger, first, last)
        ledger.update(habits=known.dumps() if known else "")


def _keep(home: Home, turn: Turn) -> None:
    text = without_surrogates(turn.text[: KEPT_OF_ASSISTANT if turn.role == "assistant" else KEPT_OF_USER])
    if words.add(home.ledger, turn._replace(text=text if turn.role == "button" else generalise(home.masked(text)))):
        home.ledger.tidy_by(turn.at + RAW_WORDS)
