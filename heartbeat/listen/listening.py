"""Reading the sources."""

import itertools
import zlib
from collections.abc import Iterable, Iterator
from importlib import import_module

from heartbeat.core.outcome import Failure
from heartbeat.core.values import Turn
from heartbeat.settings.schema import Service
from heartbeat.store import words
from heartbeat.store.home import Home


def listen(home: Home) -> Failure | None:
    """Reads every source, even after one has failed, and returns the first failure."""
    failures: list[Failure] = []
    for source in home.settings.sources if home.settings.enabled else ():
        try:
            _read(home, source, failures)
        except Failure as failure:
            failures.append(failure)
    if words.any_new(home.ledger):
        from heartbeat.listen.effects import act_on_new_words

        act_on_new_words(home)
    if (trouble := home.masked(failures[0].sentence) if failures else "") != home.ledger.state.source_trouble:
        home.ledger.update(source_trouble=trouble)
    return next(iter(failures), None)


def _read(home: Home, source: Service, failures: list[Failure]) -> None:
    # Pointing a source at another place or person starts it afresh.
    identity = (source.path, source.agent, source.command, source.topic, source.chat_id, source.token, source.sender)
    shelf = f"{source.type} {zlib.crc32(repr(identity).encode()):x}"
    before = home.ledger.notes(shelf)
    cursors = dict(before)
    turns = _of_the_recipient(source, _guarded(home, source, cursors, failures), cursors)
    # The slow part of a source comes before its first turn, so the ledger is not locked meanwhile.
    first = list(itertools.islice(turns, 1))
    if not first and cursors == before:
        return
    from heartbeat.listen.intake import take_in

    with home.ledger.transaction():
        take_in(home, itertools.chain(first, turns), source.max_chars)
        for name in {name for name, _ in cursors.items() ^ before.items()}:
            home.ledger.note(shelf, name, cursors.get(name))


def _guarded(home: Home, source: Service, cursors: dict[str, str], failures: list[Failure]) -> Iterator[Turn]:
    """A failure only ends the turns: what was read before it still counts, words of risk above all."""
    try:
        yield from import_module(f"heartbeat.listen.sources.{source.type}").read(home, source, cursors)
    except Failure as failure:
        failures.append(failure)
    except OSError as error:
        failures.append(Failure("source", f"{error.filename or source.type} cannot be read: {error.strerror}"))
    except (KeyError, TypeError, ValueError, RecursionError) as error:
        shape = f"a shape that is not known ({type(error).__name__})"
        failures.append(Failure("source", f"the {source.type} source gave data in {shape}"))


def _of_the_recipient(source: Service, turns: Iterable[Turn], cursors: dict[str, str]) -> Iterator[Turn]:
    """The assistant's turn is kept only as the reply to one of theirs, so that no one else's talk gets in."""
    theirs = False
    for turn in turns:
        if turn.role == "assistant":
            yield from [turn] if theirs else ()
            theirs = False
            continue
        theirs = not turn.sender or not source.sender or turn.sender in source.sender
        if turn.sender and not source.sender and cursors.setdefault("sender", turn.sender) != turn.sender:
            both = f"{cursors['sender'][:40]}, {turn.sender[:40]}"
            raise Failure(
                "source", f"the {source.type} source has several senders ({both}); set its sender to the user's id"
            )
        if theirs:
            yield turn
