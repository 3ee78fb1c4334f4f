"""How a step takes the open beat over, and lets go of it."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from heartbeat.core.causes import Cause
from heartbeat.core.outcome import Hold, UsageError
from heartbeat.core.parsing import printable
from heartbeat.policy.state import Mood
from heartbeat.steps.run import Run
from heartbeat.store import beats
from heartbeat.store.beats import Beat, Stage
from heartbeat.store.home import Home
from heartbeat.store.situation import pair_key
from heartbeat.subjects.kinds import restored
from heartbeat.subjects.subject import Subject

LONGEST_NAME = 200
_BUSY = (Cause.DELIVERING, Cause.BEAT_IS_OPEN, Cause.LOST_RACE)
_MISSING_STEP = {Stage.ROLLED: "topic", Stage.CHOSEN: "compose", Stage.COMPOSING: "compose"}


def own_session() -> int:
    """The steps of one crontab line share it, and no other line does."""
    return os.getsid(0)


def is_overdue(run: Run, beat: Beat) -> bool:
    return abs(run.tick.now - beat.began) > run.home.settings.limits.timeout


def live_beat(run: Run) -> Beat | None:
    """One that has been open too long is abandoned."""
    beat = beats.current(run.home.ledger)
    if beat and is_overdue(run, beat):
        if beats.abandon(run.home.ledger, beat):
            run.journal.event("note", "abandoned", "an earlier beat was never finished")
        return None
    return beat


def is_a_later_one(run: Run, beat: Beat) -> bool:
    """Whether this chain's own beat was lost, and this is the one that came after it."""
    return beat.session != own_session() and beats.has_lost_one(run.home.ledger, own_session())


def subject_of(beat: Beat | None) -> Subject | None:
    return restored(beat.subject) if beat and beat.subject else None


def current_mode(home: Home, now: float) -> str:
    try:
        return home.settings.mode_named(home.ledger.state(Mood).mode_at(now))
    except UsageError:  # The model chose a mode that has since left the settings.
        return home.settings.mode_named("default")


def mode_of(run: Run, beat: Beat | None) -> str:
    return beat.mode if beat else current_mode(run.home, run.tick.now)


def beat_at(run: Run, *stages: Stage) -> Beat:
    beat = live_beat(run)
    if not beat:
        raise Hold(Cause.NO_BEAT())
    if is_a_later_one(run, beat):
        raise Hold(Cause.BEAT_WAS_LOST())
    if beat.stage not in stages:
        raise Hold(Cause.STEP_MISSING(step=_MISSING_STEP[beat.stage]))
    return beat


def beat_for(run: Run, major: str, sub: str) -> Beat | None:
    """The open beat, if it holds this pair or none yet."""
    if not major.strip() or not sub.strip() or max(len(major), len(sub)) > LONGEST_NAME:
        raise UsageError(
            f"MAJOR and SUB are both needed, each of at most {LONGEST_NAME} characters"
        )
    for name in (major, sub):
        if printable(" ".join(name.split())) != " ".join(name.split()):
            raise UsageError(f'"{printable(name)}" holds a control character, or is not UTF-8 text')
    beat = live_beat(run)
    if subject := subject_of(beat):
        return beat if pair_key(subject.major, subject.sub) == pair_key(major, sub) else None
    return beat if beat and not is_a_later_one(run, beat) else None


def advance(run: Run, beat: Beat, moved: Beat) -> Beat:
    if not beats.advance(run.home.ledger, beat, moved):
        raise Hold(Cause.LOST_RACE())
    return moved


@contextmanager
def closing_on_trouble(run: Run, beat: Beat | None) -> Iterator[None]:
    """A step that was only busy, or lost a race, closes nothing."""
    try:
        yield
    except BaseException as trouble:
        is_busy = isinstance(trouble, Hold) and trouble.why.code in _BUSY
        if beat and not is_busy:
            with suppress(sqlite3.Error):
                beats.close(run.home.ledger, beat)
        raise
