"""One run of a command on a home: its options, and what its steps are handed."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import tzinfo
from enum import Enum, auto
from pathlib import Path

from heartbeat.core.clock import DAY, day_start, local
from heartbeat.core.files import absolute
from heartbeat.core.outcome import Go, UsageError
from heartbeat.core.parsing import parse_time, plain
from heartbeat.core.tick import TICK_VARIABLE, Tick
from heartbeat.core.tuples import NamedTuple
from heartbeat.settings.load import Document, load, person_folder
from heartbeat.settings.network import adopt
from heartbeat.steps.outside import Outside
from heartbeat.store.home import Home, HomeCopy
from heartbeat.store.journal import Journal
from heartbeat.store.situation import situation_at
from heartbeat.subjects.subject import Scene


class Options(NamedTuple):
    """The common options. What is left out comes from the environment."""

    home: str | None = None
    now: str | None = None
    seed: int | None = None
    person: str = ""
    dry_run: bool = False
    json: bool = False
    force: bool = False

    @property
    def root(self) -> Path:
        return absolute(self.home or os.environ.get("HEARTBEAT_HOME") or "~/.heartbeat")

    @property
    def folder(self) -> Path:
        return person_folder(self.root, self.person)

    def for_caller(self) -> Options:
        """One person's command that calls us back must not land in the owner's home."""
        if self.person or self.home:
            return self
        return self._replace(person=os.environ.get("HEARTBEAT_PERSON", ""))

    def check_person(self) -> None:
        if self.person and not self.folder.is_dir():
            fix = f"add one with `heartbeat people add {self.person}`"
            raise UsageError(f'there is no person "{self.person}"; {fix}')

    def chosen_seed(self) -> int | None:
        given = os.environ.get("HEARTBEAT_SEED") if self.seed is None else str(self.seed)
        try:
            return int(given) if given else None
        except ValueError:
            raise UsageError(f'HEARTBEAT_SEED: "{given}" is not a whole number') from None


class Push(Enum):
    """How hard a run insists on a message."""

    NONE = auto()
    FORCE = auto()  # --force
    PREVIEW = auto()  # a dry run walks through the steps before the one that was asked for


class Run(NamedTuple):
    """Only steps and commands get it whole. They hand its parts to the folders below."""

    home: Home
    tick: Tick
    journal: Journal
    outside: Outside
    push: Push = Push.NONE
    has_gathered: bool = False  # an earlier step of this process has read the sources

    @property
    def forced(self) -> bool:
        return self.push is Push.FORCE

    def begin(self, step: str) -> Run:
        """With the clock and the ledger read afresh."""
        tick = self.tick.again()
        self.journal.begin(step, tick)
        self.home.ledger.refresh()
        return self._replace(tick=tick)

    def scene(self) -> Scene:
        return Scene(self.home, self.tick, self.journal, situation_at(self.home, self.tick.now))


Work = Callable[[Run], Go]


def open_home(options: Options, parent: Document | None = None) -> Home:
    options.check_person()
    kind = HomeCopy if options.dry_run else Home
    loaded = load(options.root, options.person, parent=parent)
    adopt(loaded.network)
    return kind(options.root, options.person, loaded)


def ticks_every_minute() -> bool:
    given = os.environ.get(TICK_VARIABLE, "")
    if plain(given) not in ("", "1m"):
        raise UsageError(f'{TICK_VARIABLE}: "{given}" is not known; set it to 1m, or leave it out')
    return bool(given.strip())


def time_given(text: str, zone: tzinfo, now: float) -> float:
    """For a flag that says when something was or is. A time of day is today's."""
    with suppress(ValueError):
        return parse_time(text, zone)
    from heartbeat.language.times.instants import Outlook, read_instant  # A tick needs no words.

    outlook = Outlook(usual_hour=0, grace=now - day_start(now, zone), grace_for_dates=183 * DAY)
    return read_instant(text, local(now, zone), outlook).timestamp()


def first_tick(options: Options, home: Home) -> Tick:
    given, seed = options.now or os.environ.get("HEARTBEAT_NOW"), options.chosen_seed()
    try:
        now = time_given(given, home.zone, time.time()) if given else time.time()
    except ValueError as error:
        raise UsageError(f"--now (HEARTBEAT_NOW): {error}") from None
    deadline = time.monotonic() + home.settings.limits.timeout
    dice = None if seed is None else f"{seed}/{home.person}"
    return Tick(now, home.zone, deadline, dice, bool(given), ticks_every_minute())
