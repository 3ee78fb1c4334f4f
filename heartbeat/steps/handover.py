"""How a step takes the open beat over, and lets go of it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from sqlite3 import Error as LedgerError

from heartbeat.core.outcome import Hold, UsageError
from heartbeat.core.values import Beat, Subject
from heartbeat.steps.upkeep import live_beat
from heartbeat.store import beats
from heartbeat.store.home import Home
from heartbeat.store.situation import pair_key

_COMES_FROM = {"rolled": "topic", "chosen": "compose", "composing": "compose"}
LONGEST_NAME = 200


def beat_at(home: Home, *stages: str) -> Beat:
    beat = live_beat(home)
    if not beat:
        raise Hold("no_beat", "no beat is open; a triggered `roll` opens one")
    if beat.stage not in stages:
        raise Hold("no_beat", f"the open beat has not been through `{_COMES_FROM[beat.stage]}` yet")
    return beat


def beat_for(home: Home, major: str, sub: str) -> Beat | None:
    """The open beat, if it holds this pair or none yet."""
    if not major.strip() or not sub.strip() or max(len(major), len(sub)) > LONGEST_NAME:
        raise UsageError(f"MAJOR and SUB are both needed, each of at most {LONGEST_NAME} characters")
    beat = live_beat(home)
    return beat if beat and (not beat.subject or pair_key(*beat.subject[1:3]) == pair_key(major, sub)) else None


def subject_named(home: Home, major: str, sub: str) -> Subject:
    """The configured spelling of a topic, or the names as they are."""
    known = ((name, sub_name) for name, topic in home.settings.topics.items() for sub_name in topic.subs)
    return Subject("topic", *next((pair for pair in known if pair_key(*pair) == pair_key(major, sub)), (major, sub)))


def advance(home: Home, beat: Beat, moved: Beat) -> Beat:
    if not beats.advance(home.ledger, beat, moved):
        raise lost_race()
    return moved


def lost_race() -> Hold:
    return Hold("busy", "another command took the beat over")


@contextmanager
def closing_on_trouble(home: Home, beat: Beat | None) -> Iterator[None]:
    """A beat that another step has moved on is no longer the same beat, so a loser of a race closes nothing."""
    try:
        yield
    except BaseException as trouble:
        if beat and getattr(trouble, "reason", "") != "busy":
            with suppress(LedgerError):
                beats.close(home.ledger, beat)
        raise
