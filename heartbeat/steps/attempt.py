"""Running one piece of work on a home, so that whatever happens ends as an outcome and is logged."""

import os
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from heartbeat.core.outcome import Failure, Go, Hold, UsageError
from heartbeat.settings.load import Document
from heartbeat.steps.upkeep import catch_up
from heartbeat.store.home import Home, Options, open_home

Work = Callable[[Home], Go]
Outcome = Go | Hold | UsageError | Failure


class Result(NamedTuple):
    outcome: Outcome
    home: Home | None


def attempt(options: Options, name: str, work: Work, parent: Document | None = None) -> Result:
    home = None
    try:
        home = open_home(options, parent)
        return Result(logged(home, name, work), home)
    except UsageError as error:
        return Result(error, home)
    except Exception as error:
        failure = as_failure(error, options)
        if home:
            # The log may be the very thing that is broken.
            with suppress(OSError):
                home.event("failed", failure.reason, failure.sentence)
        return Result(failure, home)
    finally:
        if home:
            home.close()


def logged(home: Home, name: str, work: Work) -> Go | Hold:
    try:
        home.step = name
        home.begin(name)
        catch_up(home)
        return work(home)
    except Hold as hold:
        home.event("hold", hold.reason, hold.sentence, hold.until)
        return hold


def as_failure(error: BaseException, options: Options) -> Failure:
    if isinstance(error, Failure):
        return error
    if isinstance(error, sqlite3.Error):
        is_damage = type(error) is sqlite3.DatabaseError or "no such" in str(error)
        fix = "; restore it from a backup, or move it away to start afresh (the logs still guard the cap)" * is_damage
        return Failure("ledger", f"{os.path.join(options.folder, 'state.db')} cannot be used: {error}{fix}")
    if isinstance(error, OSError):
        return Failure("disk", f"{error.filename or options.folder}: {error.strerror}")
    import traceback

    place = traceback.extract_tb(error.__traceback__)[-1]
    return Failure("crash", f"{type(error).__name__} at {os.path.basename(place.filename)}:{place.lineno}", str(error))
