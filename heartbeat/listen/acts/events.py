"""Noting an event to ask about afterwards, and what later words say of it."""

import zlib

from heartbeat.core import clock
from heartbeat.core.clock import DAY, HOUR
from heartbeat.core.values import EventSort
from heartbeat.language.acts import TellOfEvent
from heartbeat.language.credentials import Personal, generalise
from heartbeat.language.outcomes import Sequel, Told, names, sequel_to
from heartbeat.language.requests.telling import Telling
from heartbeat.language.similarity import topic_words
from heartbeat.language.text import fold
from heartbeat.language.words import words_of
from heartbeat.listen.acts.heard import Heard, Understood, carry_out
from heartbeat.policy.dialogue import Dialogue
from heartbeat.policy.events import USUAL_LENGTH, Event
from heartbeat.store import events

MOST_KEPT = 200
STILL_IN_MIND = HOUR
JUST_NOW = HOUR / 4


@carry_out.register
def _tell_of_event(act: TellOfEvent, heard: Heard) -> Understood | None:
    home, settings = heard.home, heard.home.settings
    known = events.every_one(home.ledger)
    if not settings.followups.enabled or len(known) >= MOST_KEPT:
        return None
    title = generalise(act.title or act.noun)
    event = Event(
        key=f"event-{zlib.crc32(fold(f'{title} {act.at}').encode()):08x}",
        title=title,
        sort=act.sort,
        noun=act.noun,
        whose=act.whose,
        at=act.at,
        has_time=act.has_time,
        ends_at=act.ends_at or act.at + USUAL_LENGTH,
        told_at=heard.turn.at,
        is_private=bool(Personal.SENSITIVE.find(fold(title))),
    )
    twin = next((one for one in known if _is_the_same(heard, one, event)), None)
    if twin and (event.sort is EventSort.MATTER or _adds_nothing(heard, twin, event)):
        return _understood(heard, twin)
    if twin:
        event = event._replace(key=twin.key, is_private=twin.is_private or event.is_private)
    _keep(heard, event)
    heard.journal.event("heard", "event", key=event.key)
    return _understood(heard, event)


def follow_events(heard: Heard) -> list[Understood]:
    """Drop or move the events that these words settle. Returns the moves."""
    ledger, at, zone = heard.home.ledger, heard.turn.at, heard.tick.zone
    earlier = [one for one in events.every_one(ledger) if one.told_at < at]
    if not earlier:
        return []
    words, moves = words_of(heard.turn.text), []
    named = [one for one in earlier if names(words.folded, _name(one))]
    # Just after a reminder was set, "make it eight" is about that.
    is_of_a_reminder = clock.within(ledger.state(Dialogue).last_key_at, JUST_NOW, at)
    for event in named or ([] if is_of_a_reminder else _in_mind(earlier, at)):
        told = Told(_name(event), clock.local(event.at, zone), event.has_time, not named)
        if not (sequel := sequel_to(told, words, heard.said_at)):
            continue
        if sequel.at:
            moves.append(_move(heard, event, sequel))
        else:
            settle(heard, event)
    return moves


def settle(heard: Heard, event: Event) -> None:
    events.delete(heard.home.ledger, event.key)
    heard.journal.event("heard", "event_settled", key=event.key)


def _in_mind(known: list[Event], at: float) -> list[Event]:
    """What "it" can be: those of about now, or else the last one told of, or the only one."""
    at_hand = [one for one in known if one.at - DAY / 2 <= at]
    last = max(known, key=lambda one: one.told_at)
    return at_hand or ([last] if len(known) == 1 or at - last.told_at <= STILL_IN_MIND else [])


def _move(heard: Heard, event: Event, sequel: Sequel) -> Understood:
    assert sequel.at
    at = sequel.at.timestamp()
    moved = event._replace(
        at=at,
        has_time=sequel.has_time,
        ends_at=at + event.ends_at - event.at,
        told_at=heard.turn.at,
    )
    _keep(heard, moved)
    heard.journal.event("heard", "event_moved", key=event.key)
    return _understood(heard, moved)


def _keep(heard: Heard, event: Event) -> None:
    is_at_night = bool(Telling.AT_NIGHT.find(fold(heard.turn.text)))
    events.save(heard.home.ledger, event.scheduled(heard.tick.zone, is_at_night))


def _is_the_same(heard: Heard, old: Event, new: Event) -> bool:
    """Told again, or told with another date. Two that differ in their names are two."""
    if old.whose != new.whose or not names(old.noun or old.title, new.noun or new.title):
        return False
    if Telling.ANOTHER.find(fold(heard.turn.text)):
        return old.at == new.at
    first, second = topic_words(old.title), topic_words(new.title)
    return _on_one_day(heard, old, new) or first <= second or second <= first


def _adds_nothing(heard: Heard, old: Event, new: Event) -> bool:
    return _on_one_day(heard, old, new) and (old.at == new.at or not new.has_time)


def _on_one_day(heard: Heard, old: Event, new: Event) -> bool:
    return clock.day_start(old.at, heard.tick.zone) == clock.day_start(new.at, heard.tick.zone)


def _name(event: Event) -> str:
    return f"{event.noun} {event.title}"


def _understood(heard: Heard, event: Event) -> Understood:
    day = str(clock.local(event.at, heard.tick.zone).date())
    at = heard.tick.iso(event.at) if event.has_time else day
    is_undated = event.sort is EventSort.MATTER
    return Understood("event", {"title": event.title, "at": None if is_undated else at})
