"""A Telegram bot has one queue for all its chats, so whoever reads it reads for everyone."""

import json
import sqlite3
import zlib
from contextlib import closing, suppress
from functools import cache, partial
from pathlib import Path

from heartbeat.core.clock import within
from heartbeat.core.files import make_folder, replace_file
from heartbeat.core.outcome import Failure, UsageError
from heartbeat.core.tick import Tick
from heartbeat.core.tuples import NamedTuple
from heartbeat.listen.source_reading import read_source
from heartbeat.listen.sources import Poll, telegram
from heartbeat.listen.waiting_updates import WaitingUpdates
from heartbeat.settings.load import Loaded, given_document, load, people
from heartbeat.settings.sources import TelegramSource
from heartbeat.store.home import Home
from heartbeat.store.journal import Journal
from heartbeat.store.locks import folder_lock

MOST_PAGES = 20
STILL_FRESH = 20  # seconds for which one person's reading stands for the others'


class _LastReading(NamedTuple):
    offset: int = 0
    at: float = 0
    by: str = ""


class _Listener(NamedTuple):
    person: str
    loaded: Loaded
    source: TelegramSource


class _Others(NamedTuple):
    listeners: list[_Listener]
    are_all_known: bool  # Broken settings hide whose chat is whose.


def read_bot(home: Home, tick: Tick, journal: Journal, source: TelegramSource) -> Failure | None:
    folder = home.root / "bots" / f"{zlib.crc32(source.token.encode()):x}"
    make_folder(folder)
    try:
        with folder_lock(folder, tick.time_left(source.timeout)) as held:
            if not held:
                return Failure("source", "another command is still reading the Telegram bot")
            return _read_pages(Poll(home, tick, journal, {}), source, folder / "last.json")
    except Failure as failure:
        return failure


def _read_pages(poll: Poll, source: TelegramSource, note: Path) -> Failure | None:
    """A page is stored in every home before the next is asked for, which deletes it."""
    home, tick, last = poll.home, poll.tick, _LastReading()
    with suppress(OSError, ValueError, TypeError):
        last = _LastReading(*json.loads(note.read_bytes()))
    if last.at and last.by != home.person and within(last.at, STILL_FRESH, tick.now):
        return _store([], home, tick, poll.journal, source)
    others = cache(partial(_others, home, source))
    waiting = WaitingUpdates(note.with_name("waiting.json"), tick.now)
    if earlier := waiting.updates():
        if failure := _store(earlier, home, tick, poll.journal, source):
            return failure
        waiting.keep_only(_deal_out(earlier, poll, source, others()))
    for _ in range(MOST_PAGES):
        updates = telegram.updates_from(last.offset, source, poll)
        if failure := _store(updates, home, tick, poll.journal, source):
            return failure
        if not updates:
            break
        if left := _deal_out(updates, poll, source, others()):
            waiting.add(left)
            poll.journal.event("skipped", "source", "words wait for a home that is broken")
        last = _LastReading(int(updates[-1].get("update_id", 0)) + 1)
        replace_file(note, json.dumps(last))
    if (home.root / "people").is_dir():
        replace_file(note, json.dumps(last._replace(at=tick.now, by=home.person)))
    return None


def _store(
    updates: list[telegram.Update], home: Home, tick: Tick, journal: Journal, source: TelegramSource
) -> Failure | None:
    return read_source(home, tick, journal, source, partial(telegram.turns_in, updates, source))


def _deal_out(
    updates: list[telegram.Update], poll: Poll, own: TelegramSource, others: _Others
) -> list[telegram.Update]:
    """Returns those that may be for a home which cannot take them now. Its own tick tells why."""
    served = [own]
    for other in others.listeners:
        with suppress(sqlite3.Error, OSError, Failure):
            _hand_over(updates, other, poll.home.root, poll.tick)
            served.append(other.source)
    if len(served) > len(others.listeners) and others.are_all_known:
        return []
    return [one for one in updates if not any(telegram.is_for(source, one) for source in served)]


def _hand_over(updates: list[telegram.Update], other: _Listener, root: Path, tick: Tick) -> None:
    """Their own next tick makes sense of the words."""
    if theirs := [update for update in updates if telegram.is_for(other.source, update)]:
        with closing(Home(root, other.person, other.loaded)) as home:
            tick = tick._replace(zone=home.zone)
            journal = Journal(home, "gate", tick)
            if failure := _store(theirs, home, tick, journal, other.source):
                journal.set_back(failure)
                raise failure


def _others(reader: Home, own: TelegramSource) -> _Others:
    parent, listeners, are_all_known = given_document(reader.root), [], True
    for person in ("", *people(reader.root)):
        try:
            loaded = load(reader.root, person, parent=parent)
        except UsageError:
            are_all_known = False
            continue
        for source in loaded.settings.sources if loaded.settings.enabled else ():
            is_own = person == reader.person and source.identity == own.identity
            if isinstance(source, TelegramSource) and source.token == own.token and not is_own:
                listeners.append(_Listener(person, loaded, source))
    return _Others(listeners, are_all_known)
