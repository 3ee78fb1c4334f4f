"""run --all: one tick for each person, in one process."""

import os
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

from heartbeat.core.clock import iso
from heartbeat.core.outcome import Failure, Go, Hold
from heartbeat.settings.load import Document, given_document
from heartbeat.steps import chain
from heartbeat.steps.attempt import Outcome, attempt
from heartbeat.store.home import Home, Options, open_home

if TYPE_CHECKING:
    from heartbeat.agenda.concern_commands import Listing

AT_ONCE = 16
LEFT_FOR_A_TURN = 0.25  # A turn begun later would spend its roll, and have no time to compose.


def people(root: str) -> list[str]:
    folder = os.path.join(root, "people")
    entries = list(os.scandir(folder)) if os.path.isdir(folder) else []
    return sorted(entry.name for entry in entries if entry.is_dir() and not entry.name.startswith("."))


def sweep(options: Options, seconds: float | None) -> Iterator[tuple[str, Outcome]]:
    """Each person's outcome, in order. Those whose turn has not come in time fail."""
    owner = open_home(options)
    seconds = seconds or owner.settings.limits.timeout
    deadline = time.monotonic() + seconds
    last_start = deadline - seconds * LEFT_FOR_A_TURN
    parent, names, listings = given_document(options.root), people(options.root), _shared_listings(owner)
    # Starting from another place each time, so that a deadline does not always cut off the same people.
    start = owner.dice("sweep").randrange(len(names)) if names else 0
    with ThreadPoolExecutor(AT_ONCE) as pool:
        yield from pool.map(
            lambda name: (name, _tick(options._replace(person=name), parent, listings, last_start, deadline)),
            names[start:] + names[:start],
        )


def _shared_listings(owner: Home) -> "list[Listing]":
    if not owner.settings.enabled or not owner.settings.concerns["commands"]:
        return []
    from heartbeat.agenda.concern_commands import run_commands

    listings, known = run_commands(owner), {"", *people(owner.root)}
    owner.step = "sweep"
    for name in {str(row.get("person") or "") for listing in listings for row in listing.rows} - known:
        owner.event("skipped", "concerns", f"a row names {name[:64]}, who is not among the people")
    return listings


def _tick(options: Options, parent: Document, listings: "list[Listing]", last_start: float, deadline: float) -> Outcome:
    def work(home: Home) -> Go:
        if listings and home.settings.enabled:
            from heartbeat.agenda.concern_commands import take_in

            take_in(home, [listing.meant_for(options.person) for listing in listings])
        if time.monotonic() > last_start:
            raise Failure("deadline", "the sweep's time was up before this person's turn")
        home.deadline = min(home.deadline, deadline)
        return chain.run(home)

    outcome, home = attempt(options, "run", work, parent)
    # A fresh outcome, since a raised one keeps its whole home alive.
    if isinstance(outcome, Hold):
        fresh = Hold(outcome.reason, outcome.sentence)
        fresh.fields = {"until": until} if home and (until := iso(outcome.until, home.zone)) else {}
        return fresh
    if isinstance(outcome, Go):
        return outcome
    return Failure(getattr(outcome, "reason", "config"), home.masked(str(outcome)) if home else str(outcome))
