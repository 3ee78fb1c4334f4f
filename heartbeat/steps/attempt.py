"""Running one piece of work on a home, so that whatever happens ends as a logged outcome."""

import sqlite3
from contextlib import suppress
from pathlib import Path

from heartbeat.core.outcome import Failure, Go, Hold, UsageError
from heartbeat.core.tuples import NamedTuple
from heartbeat.policy.state import Upkeep
from heartbeat.settings.load import Document
from heartbeat.steps.outside import NoChannel, Outside
from heartbeat.steps.run import Options, Push, Run, Work, first_tick, open_home
from heartbeat.steps.upkeep import catch_up
from heartbeat.store import ledger
from heartbeat.store.home import HomeCopy
from heartbeat.store.journal import Journal, Preview

Outcome = Go | Hold | UsageError | Failure


class Result(NamedTuple):
    outcome: Outcome
    run: Run | None = None


def attempt(options: Options, name: str, work: Work, parent: Document | None = None) -> Result:
    return _guarded(options, name, work, parent, only_looks=False)


def look(options: Options, name: str, work: Work) -> Result:
    """For commands that only read. After the upkeep their ledger is read-only. No home is made."""

    def read_only(run: Run) -> Go:
        run.home.ledger.make_read_only()
        return work(run)

    return _guarded(options, name, read_only, None, only_looks=True)


def logged(run: Run, name: str, work: Work) -> Go | Hold:
    try:
        run = run.begin(name)
        catch_up(run)
        return work(run)
    except Hold as hold:
        run.journal.hold(hold)
        return hold


def as_failure(error: BaseException, options: Options) -> Failure:
    if isinstance(error, Failure):
        return error
    if isinstance(error, sqlite3.Error):
        return ledger.as_failure(error, options.folder)
    if isinstance(error, OSError):
        return Failure("disk", f"{error.filename or options.folder}: {error.strerror}")
    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    place = trace and f"{Path(trace.tb_frame.f_code.co_filename).name}:{trace.tb_lineno}"
    return Failure("crash", f"{type(error).__name__} at {place}", str(error))


def _guarded(
    options: Options, name: str, work: Work, parent: Document | None, only_looks: bool
) -> Result:
    run = None
    try:
        run = _new_run(options, name, parent, only_looks)
        if only_looks and run.home.keeps and _looking_would_change_it(run):
            run.home.close()
            copy = HomeCopy(run.home.root, run.home.person, run.home.loaded)
            run = run._replace(home=copy, journal=Journal(copy, name, run.tick))
        return Result(logged(run, name, work), run)
    except UsageError as error:
        return Result(error, run)
    except Exception as error:
        failure = as_failure(error, options)
        if run:
            with suppress(OSError):  # The log may be the very thing that is broken.
                run.journal.set_back(failure)
        return Result(failure, run)
    finally:
        if run:
            run.home.close()


def _new_run(options: Options, name: str, parent: Document | None, only_looks: bool) -> Run:
    home = open_home(options, parent)
    tick = first_tick(options, home)
    journal = Preview if options.dry_run and not only_looks else Journal
    outside = NoChannel() if options.dry_run else Outside(options.json)
    push = Push.FORCE if options.force else Push.NONE
    return Run(home, tick, journal(home, name, tick), outside, push)


def _looking_would_change_it(run: Run) -> bool:
    """Looking at another time must not erase what would have expired by then."""
    home, tick = run.home, run.tick
    if not (home.folder / ledger.FILE).exists():
        return True
    return tick.is_fixed and home.ledger.state(Upkeep).is_due(tick.now, str(tick.zone))
