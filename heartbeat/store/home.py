"""One recipient's home as a command sees it: settings, ledger, logs, clock and dice."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from heartbeat.core import clock
from heartbeat.core.outcome import UsageError
from heartbeat.core.secrets import mask
from heartbeat.core.typed import parse_time
from heartbeat.settings.load import Document, load, person_folder
from heartbeat.settings.schema import Settings
from heartbeat.store.event_lines import Event
from heartbeat.store.ledger import Ledger, open_ledger, scratch_ledger
from heartbeat.store.locks import folder_lock
from heartbeat.store.logs import EVENTS, Logs, month_of

if TYPE_CHECKING:
    from random import Random

    from heartbeat.outside.process import Place
    from heartbeat.store.pages import Pages


class Options(NamedTuple):
    """The common options. What is left out comes from the environment."""

    home: str | None = None
    now: str | None = None
    seed: int | None = None
    person: str = ""
    dry_run: bool = False
    json: bool = False
    force: bool = False
    only_looking: bool = False

    @property
    def root(self) -> str:
        return os.path.abspath(os.path.expanduser(self.home or os.environ.get("HEARTBEAT_HOME") or "~/.heartbeat"))

    @property
    def folder(self) -> str:
        return person_folder(self.root, self.person)

    def for_caller(self) -> "Options":
        """A command that runs for one person, and calls us back, must not land in the owner's home."""
        return self if self.person or self.home else self._replace(person=os.environ.get("HEARTBEAT_PERSON", ""))

    def check_person(self) -> None:
        if self.person and not os.path.isdir(self.folder):
            raise UsageError(f'there is no person "{self.person}"; add one with `heartbeat people add {self.person}`')


class Home:
    """A dry run gets a copy of the ledger and logs that keep nothing, so the steps need not know about it."""

    simulated = False

    def __init__(self, options: Options, settings: Settings) -> None:
        self.options = options
        self.settings = settings
        self.zone = settings.timezone
        self.root, self.folder = options.root, options.folder
        self.logs = Logs(os.path.join(self.folder, "logs"), keep=not options.dry_run)
        self.seed = _seed(options)
        self.fixed_now = _fixed_now(options, settings)
        self.now = self.fixed_now or time.time()
        self.step = ""
        self.previewing = False  # a dry run is walking through earlier steps, whatever they decide
        self.gathered = False  # whether this process has read the sources and run the concern commands
        self.shown: list[tuple[str, str]] = []
        self.deadline = time.monotonic() + settings.limits.timeout

    @cached_property
    def ledger(self) -> Ledger:
        return scratch_ledger(self.folder) if self.options.dry_run else open_ledger(self.folder)

    @cached_property
    def pages(self) -> "Pages":
        from heartbeat.store.pages import Pages

        return Pages(os.path.join(self.folder, "memory"), self.zone, keep=not self.options.dry_run)

    @property
    def moment(self) -> datetime:
        return clock.local(self.now, self.zone)

    def begin(self, step: str) -> None:
        self.step = step
        self.now = self.fixed_now or time.time()
        self.ledger.refresh()

    def close(self) -> None:
        if "ledger" in vars(self):
            self.ledger.connection.close()

    def go_dry(self) -> None:
        """From here on nothing is kept."""
        if not self.options.dry_run:
            self.close()
            self.options, self.logs.keep = self.options._replace(dry_run=True), False
            for cached in ("ledger", "pages"):
                vars(self).pop(cached, None)

    def dice(self, step: str) -> "Random":
        from random import Random

        slot = clock.slot_start(self.now, self.zone)
        return Random(None if self.seed is None else f"{self.seed}/{self.options.person}/{slot}/{step}")

    def time_left(self, at_most: float) -> float:
        return max(0.05, min(at_most, self.deadline - time.monotonic()))

    def path(self, given: str) -> str:
        return os.path.join(self.folder, os.path.expanduser(given))

    def place(self, folder: str = "") -> "Place":
        """Where a child command runs, and what it is told."""
        from heartbeat.outside.process import Place

        told = {"HEARTBEAT_HOME": self.root, "HEARTBEAT_PERSON": self.options.person}
        folder = self.path(folder)
        return Place(folder if os.path.isdir(folder) else None, self.settings.variables | dict(os.environ) | told)

    def show(self, name: str, finding: str) -> None:
        """One line of what a dry run tells the person."""
        if self.options.dry_run and not self.options.only_looking:
            self.shown.append((name, finding))

    def masked(self, text: str) -> str:
        return mask(text, self.settings.secrets)

    def event(self, outcome: str, reason: str, sentence: str = "", until: float | None = None, **facts: object) -> None:
        if outcome != "hold":
            self.show(f"{outcome} {reason}", sentence or " ".join(f"{name}={value}" for name, value in facts.items()))
        if until and until != clock.FOREVER:
            facts = {"until": clock.short_time(until, self.now, self.zone, "T")} | facts
        given = {name: self.masked(str(value)) for name, value in facts.items() if value not in ("", None)}
        event = Event(str(clock.iso(self.now, self.zone)), self.step, outcome, reason, given, self.masked(sentence))
        self.logs.append(EVENTS, month_of(self.moment), event.line())

    @contextmanager
    def sending_lock(self, patience: float) -> Iterator[bool]:
        """Held from claim to receipt, so that a claim whose lock is free is known to be orphaned."""
        if self.options.dry_run:
            yield True
        else:
            with folder_lock(self.folder, patience) as held:
                yield held


def open_home(options: Options, parent: Document | None = None) -> Home:
    options.check_person()
    return Home(options, load(options.root, options.person, parent=parent))


def _seed(options: Options) -> int | None:
    given = os.environ.get("HEARTBEAT_SEED") if options.seed is None else str(options.seed)
    try:
        return int(given) if given else None
    except ValueError:
        raise UsageError(f'HEARTBEAT_SEED: "{given}" is not a whole number') from None


def _fixed_now(options: Options, settings: Settings) -> float | None:
    given = options.now or os.environ.get("HEARTBEAT_NOW")
    try:
        return parse_time(given, settings.timezone, time.time()) if given else None
    except ValueError as error:
        raise UsageError(f"--now (HEARTBEAT_NOW): {error}") from None
