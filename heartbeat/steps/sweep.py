"""run --all: one tick for each person, in one process."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, as_completed, wait

from heartbeat.core.outcome import Failure, Go, Hold
from heartbeat.listen.concern_commands import Listing, run_commands, strangers, take_in
from heartbeat.settings.load import Document, given_document, people
from heartbeat.steps import chain
from heartbeat.steps.attempt import Outcome, attempt
from heartbeat.steps.cadence import commands_are_due
from heartbeat.steps.run import Options, Run, first_tick, open_home
from heartbeat.store.journal import Journal

BUSY_THREADS, MOST_THREADS = 3, 16
TAKEN_FOR_WAITING = 0.05  # seconds in which no turn has ended
LEFT_FOR_A_TURN = 0.25  # A turn begun later would spend its roll, and have no time to compose.


def sweep(options: Options, seconds: float | None) -> Iterator[tuple[str, Outcome]]:
    """Each person's outcome. Those whose turn has not come in time fail."""
    owner = open_home(options)
    tick, names = first_tick(options, owner), people(owner.root)
    seconds = seconds or owner.settings.limits.timeout
    deadline = time.monotonic() + seconds
    last_start = deadline - seconds * LEFT_FOR_A_TURN
    listings = run_commands(owner, tick) if commands_are_due(owner, tick, "people") else []
    for complaint in strangers(listings, names):
        Journal(owner, "sweep", tick).event("skipped", "concerns", complaint)
    parent = given_document(owner.root)

    def turn(name: str) -> tuple[str, Outcome]:
        return name, _turn(options._replace(person=name), parent, listings, last_start, deadline)

    # From another place each time, so that a deadline does not always cut off the same people.
    start = tick.dice("sweep").randrange(len(names)) if names else 0
    yield from _paced(turn, names[start:] + names[:start])


def _paced[T](turn: Callable[[str], T], names: list[str]) -> Iterator[T]:
    """A few at a time unless those are waiting, since more only fight over Python's lock."""
    with ThreadPoolExecutor(MOST_THREADS) as pool:
        running = set[Future[T]]()
        for name in names:
            if len(running) >= BUSY_THREADS:
                patience = None if len(running) >= MOST_THREADS else TAKEN_FOR_WAITING
                ended, running = wait(running, patience, FIRST_COMPLETED)
                yield from (one.result() for one in ended)
            running.add(pool.submit(turn, name))
        yield from (one.result() for one in as_completed(running))


def _turn(
    options: Options, parent: Document, listings: list[Listing], last_start: float, deadline: float
) -> Outcome:
    def work(run: Run) -> Go:
        if listings and run.home.settings.enabled:
            theirs = [listing.meant_for(options.person) for listing in listings]
            take_in(run.home, run.tick, run.journal, theirs)
        if time.monotonic() > last_start:
            raise Failure("deadline", "the sweep's time was up before this person's turn")
        return chain.all_steps(run._replace(tick=run.tick.ending_in(deadline - time.monotonic())))

    outcome, run = attempt(options, "run", work, parent)
    # A fresh outcome, since a raised one keeps its whole home alive.
    if isinstance(outcome, Hold):
        until = run.tick.iso(outcome.until) if run else None
        fresh = Hold(outcome.why)
        fresh.fields = {"until": until} if until else {}
        return fresh
    if isinstance(outcome, Go):
        return outcome
    complaint = run.home.masked_for_logs(str(outcome)) if run else str(outcome)
    return Failure(outcome.reason if isinstance(outcome, Failure) else "config", complaint)
