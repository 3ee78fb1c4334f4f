"""Noting an event, to ask about it afterwards."""

import zlib

from heartbeat.core import clock
from heartbeat.core.values import EventSort
from heartbeat.language.acts import TellOfEvent
from heartbeat.language.credentials import Personal, generalise
from heartbeat.language.text import fold
from heartbeat.listen.acts.heard import Heard, Understood, carry_out
from heartbeat.policy.events import USUAL_LENGTH, Event
from heartbeat.store import events

MOST_KEPT = 200


@carry_out.register
def _tell_of_event(act: TellOfEvent, heard: Heard) -> Understood | None:
    home, tick = heard.home, heard.tick
    if not home.settings.followups.enabled or len(events.every_one(home.ledger)) >= MOST_KEPT:
        return None
    title = generalise(act.title or act.noun)
    # The same thing told again, or with another date, takes the place of the first telling.
    key = f"event-{zlib.crc32(fold(f'{act.whose} {act.noun or title}').encode()):08x}"
    is_private = bool(Personal.SENSITIVE.find(fold(title)))
    ends_at = act.ends_at or act.at + USUAL_LENGTH
    event = Event(
        key, title, act.sort, act.noun, act.whose, act.at, act.has_time, ends_at, heard.turn.at
    )
    events.save(home.ledger, event._replace(is_private=is_private))
    heard.journal.event("heard", "event", key=key)
    at = tick.iso(act.at) if act.has_time else str(clock.local(act.at, tick.zone).date())
    return Understood("event", {"title": title, "at": None if act.sort is EventSort.MATTER else at})
