"""Storing turns: words for the recent ones, and times alone for the old."""

from collections.abc import Iterable, Iterator
from itertools import islice

from heartbeat.core import clock
from heartbeat.core.clock import DAY, FOREVER
from heartbeat.core.values import Role, Turn
from heartbeat.language.credentials import generalise
from heartbeat.language.risk import suggests_risk
from heartbeat.language.text import without_surrogates
from heartbeat.policy.habits import add_visit
from heartbeat.policy.retention import RAW_WORDS
from heartbeat.store import messages, words
from heartbeat.store.home import Home
from heartbeat.store.retention import tidy_by

KEPT_OF_ASSISTANT = 200
KEPT_OF_USER = 4000
TURNS_AT_ONCE = 2000


def take_in(home: Home, now: float, turns: Iterable[Turn], max_chars: float = FOREVER) -> None:
    """A turn over `max_chars` was not typed by the user, but is checked for risk.

    The ledger is locked only to store a batch. Storing a turn twice does no harm.
    """
    left = iter(turns)
    while True:
        to_keep, times, count = list[Turn](), list[float](), 0
        for turn in islice(left, TURNS_AT_ONCE):
            count += 1
            is_typed = turn.role is not Role.USER or len(turn.text) <= max_chars
            if clock.within(turn.at, RAW_WORDS, now):
                to_keep += _as_kept(home, turn, is_typed)
            if is_typed and turn.role is not Role.ASSISTANT:
                times.append(turn.at)
        if not count:
            return
        _store(home, now, to_keep, times)


def _as_kept(home: Home, turn: Turn, is_typed: bool) -> Iterator[Turn]:
    """Shortened and generalised. Risk that goes missing by that gets a row of its own."""
    most = KEPT_OF_ASSISTANT if turn.role is Role.ASSISTANT else KEPT_OF_USER
    text = without_surrogates(turn.text[:most]) if is_typed else ""
    if turn.role is not Role.BUTTON:
        text = generalise(home.masked(text))
    is_changed = turn.role is Role.USER and text != turn.text
    if is_changed and suggests_risk(turn.text) and not suggests_risk(text):
        yield Turn(turn.at, Role.RISK, "")
    if is_typed:
        yield turn._replace(text=text)


def _store(home: Home, now: float, turns: list[Turn], times: list[float]) -> None:
    ledger = home.ledger
    with ledger.transaction():
        if added := [turn.at for turn in turns if words.add(ledger, turn)]:
            tidy_by(ledger, min(added) + RAW_WORDS)
        if not times:
            return
        known = words.habits(ledger)
        if known and known.latest > now + DAY:
            known = None  # A wrong clock made them.
        for at in times:
            if words.add_time(ledger, at) and at <= now + DAY:
                known = add_visit(known, clock.local(at, home.zone))
        words.save_habits(ledger, known)
        messages.mark_answered(ledger, min(times), max(times))
