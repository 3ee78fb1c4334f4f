"""One reading of one source: whose words they are, storing them, and keeping its place."""

import itertools
import zlib
from collections.abc import Callable, Iterable, Iterator

from heartbeat.core.outcome import Failure
from heartbeat.core.parsing import printable
from heartbeat.core.tick import Tick
from heartbeat.core.values import Origin, Role, Turn
from heartbeat.listen.sources import Poll
from heartbeat.settings.sources import HermesSource, Source
from heartbeat.store import notes
from heartbeat.store.home import Home
from heartbeat.store.journal import Journal

_READ_BEFORE = "sources that were read"

Turns = Callable[[Poll], Iterator[Turn]]


def read_source(
    home: Home, tick: Tick, journal: Journal, source: Source, turns_of: Turns
) -> Failure | None:
    namespace = _namespace(source)
    before = notes.cached(home.ledger, namespace)
    poll = Poll(home, tick, journal, cursors=dict(before))
    was_read, failures = namespace in notes.cached(home.ledger, _READ_BEFORE), list[Failure]()
    origin = _origin(source) | (Origin.DIRECT if was_read else Origin.BACKLOG)
    theirs = _of_the_recipient(source, _guarded(source, turns_of, poll, failures), poll.cursors)
    turns = (turn._replace(origin=turn.origin | origin) for turn in theirs)
    try:
        if first := next(turns, None):
            from heartbeat.listen.intake import take_in

            take_in(home, tick.now, itertools.chain([first], turns), source.max_chars)
    except Failure as failure:  # Whose words they are is in doubt, so they are read again.
        return failure
    if not was_read and not failures:
        notes.cache(home.ledger, _READ_BEFORE, namespace, "")
    if poll.cursors != before:
        with home.ledger.transaction():
            for name in {name for name, _ in poll.cursors.items() ^ before.items()}:
                notes.cache(home.ledger, namespace, name, poll.cursors.get(name))
    return next(iter(failures), None)


def is_the_user(home: Home, sender: str) -> bool:
    """By Hermes's id for them: one that its source names, or else the first that it heard."""
    return any(
        sender in source.sender
        if source.sender
        else notes.cached_one(home.ledger, _namespace(source), "sender") == sender
        for source in home.settings.sources
        if source.type == HermesSource.type
    )


def _namespace(source: Source) -> str:
    """Pointing a source at another place or person starts it afresh."""
    return f"{source.type} {zlib.crc32(source.identity.encode()):x}"


def _origin(source: Source) -> Origin:
    answer = Origin.ANSWER if source.answer else Origin.DIRECT
    return answer | Origin.HOST if source.host else answer


def _guarded(
    source: Source, turns_of: Turns, poll: Poll, failures: list[Failure]
) -> Iterator[Turn]:
    """A failure only ends the turns: what was read before it still counts, risk above all."""
    try:
        yield from turns_of(poll)
    except Failure as failure:
        failures.append(failure)
    except OSError as error:
        name = printable(str(error.filename or source.type))
        failures.append(Failure("source", f"{name} cannot be read: {error.strerror}"))
    except (KeyError, TypeError, ValueError, RecursionError) as error:
        shape = f"a shape that is not known ({type(error).__name__})"
        failures.append(Failure("source", f"the {source.type} source gave data in {shape}"))


def _of_the_recipient(
    source: Source, turns: Iterable[Turn], cursors: dict[str, str]
) -> Iterator[Turn]:
    """The assistant's turn is kept only as the reply to one of theirs, so no other talk gets in."""
    theirs = False
    for turn in turns:
        if turn.role is Role.ASSISTANT:
            yield from [turn] if theirs else ()
            theirs = False
            continue
        theirs = not turn.sender or not source.sender or turn.sender in source.sender
        if turn.sender and not source.sender:
            first = cursors.setdefault("sender", turn.sender)
            if first != turn.sender:
                several = f"has several senders ({first[:40]}, {turn.sender[:40]})"
                fix = "set its sender to the user's id"
                raise Failure("source", f"the {source.type} source {several}; {fix}")
        if theirs:
            yield turn
