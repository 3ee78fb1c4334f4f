"""Storing turns: words for the recent ones, and times alone for the old."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from heartbeat.core import clock
from heartbeat.core.clock import DAY, FOREVER, MINUTE
from heartbeat.core.tuples import NamedTuple
from heartbeat.core.values import Role, Turn
from heartbeat.language.credentials import generalise
from heartbeat.language.phrases import wording
from heartbeat.language.requests.reminding import find_requests
from heartbeat.language.risk import suggests_risk
from heartbeat.language.text import ends_of, without_surrogates
from heartbeat.language.words import words_of
from heartbeat.policy.habits import add_visit
from heartbeat.policy.retention import RAW_WORDS
from heartbeat.store import messages, words
from heartbeat.store.home import Home
from heartbeat.store.masking import as_written
from heartbeat.store.retention import tidy_by

KEPT_OF_ASSISTANT = 200
KEPT_OF_USER = 4000
TURNS_AT_ONCE = 2000
SHORTEST_ECHO = 6
LONGEST_REQUEST = 300
_ECHO_LABEL = re.compile(
    r"\[[^\]\n]{0,60}\]|^[^:：\n]{0,20}[:：]|\S*(?:\w ?){0,3}[:：] ?https?://\S+"
)


class _Kept(NamedTuple):
    turn: Turn
    as_typed: str = ""  # for a reminder, which keeps the number that the user is to call


def take_in(home: Home, now: float, turns: Iterable[Turn], max_chars: float = FOREVER) -> None:
    """A turn over `max_chars` was not typed by the user, but is checked for risk.

    The ledger is locked only to store a batch. Storing a turn twice does no harm.
    """
    left, ours = iter(turns), _own_texts(home, now)
    while True:
        to_keep, times, count = list[_Kept](), list[float](), 0
        for turn in islice(left, TURNS_AT_ONCE):
            count += 1
            if turn.role is Role.USER and clock.within(turn.at, RAW_WORDS, now):
                turn = _what_the_user_wrote(turn, ours, max_chars)
                if not turn.text:
                    continue
            is_typed = turn.role is not Role.USER or len(turn.text) <= max_chars
            if clock.within(turn.at, RAW_WORDS, now):
                to_keep += _as_kept(home, turn, is_typed)
            if is_typed and turn.role is not Role.ASSISTANT:
                times.append(turn.at)
        if not count:
            return
        _store(home, now, to_keep, times)


def _own_texts(home: Home, now: float) -> dict[str, float]:
    """Each with the time from which it may come back."""
    sent = messages.between(home.ledger, now - RAW_WORDS - DAY, now + DAY)
    texts = {one.text: one.at - MINUTE for one in reversed(sent) if len(one.text) >= SHORTEST_ECHO}
    return texts | {wording(language, "test_message"): 0 for language in ("en", "zh")}


def _what_the_user_wrote(turn: Turn, ours: dict[str, float], max_chars: float) -> Turn:
    """Without our own messages, which a platform or a host may echo or quote."""
    text = turn.text
    for own in (one for one, since in ours.items() if since <= turn.at):
        is_a_part = len(text) > KEPT_OF_ASSISTANT and text in own
        text = "" if is_a_part else text.replace(own, "")
    if text != turn.text and not any(char.isalpha() for char in _ECHO_LABEL.sub("", text)):
        return turn._replace(text="")
    # Of a row that is too long to have been typed, a request at its start or its end still was.
    if len(text) > max_chars and not suggests_risk(text):
        ends = words_of(ends_of(text, 2 * LONGEST_REQUEST))
        text = "\n".join(ends.as_typed(*one.where) for one in find_requests(ends)) or text
    return turn._replace(text=text.strip())


def _as_kept(home: Home, turn: Turn, is_typed: bool) -> Iterator[_Kept]:
    """Shortened and generalised. Risk that goes missing by that gets a row of its own."""
    most = KEPT_OF_ASSISTANT if turn.role is Role.ASSISTANT else KEPT_OF_USER
    typed = turn.text[:most] if turn.role is Role.ASSISTANT else ends_of(turn.text, most)
    text = typed = without_surrogates(typed) if is_typed else ""
    if turn.role is not Role.BUTTON:
        text = generalise(typed := as_written(home, typed))
    is_changed = turn.role is Role.USER and text != turn.text
    if is_changed and suggests_risk(turn.text) and not suggests_risk(text):
        yield _Kept(Turn(turn.at, Role.RISK, ""))
    if is_typed:
        asks = turn.role is Role.USER and typed != text and find_requests(words_of(typed))
        yield _Kept(turn._replace(text=text), typed if asks else "")


def _store(home: Home, now: float, kept: list[_Kept], times: list[float]) -> None:
    ledger = home.ledger
    with ledger.transaction():
        if added := [one.turn.at for one in kept if words.add(ledger, *one)]:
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
