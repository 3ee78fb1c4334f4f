"""The tick a minute: the half hour's one roll comes at a minute that varies."""

import zlib

from heartbeat.core import clock
from heartbeat.core.causes import Cause
from heartbeat.core.clock import MINUTE, SLOT
from heartbeat.core.outcome import Hold
from heartbeat.core.tick import Tick
from heartbeat.steps.run import Run
from heartbeat.store import beats
from heartbeat.store.home import Home
from heartbeat.store.repeats import is_time_for

COMMANDS_EVERY = 5 * MINUTE
_COOLING = (Cause.COOLDOWN, Cause.AFTER_REMINDER)


def roll_time(run: Run) -> float:
    """The same for every tick of a half hour, with nothing stored."""
    slot = clock.slot_start(run.tick.now, run.tick.zone)
    name = f"{run.tick.seed or run.home.folder}/{slot}".encode(errors="replace")
    # A checksum is too regular by itself, so it is taken of a checksum's digits.
    return slot + zlib.crc32(str(zlib.crc32(name)).encode()) % (SLOT // MINUTE) * MINUTE


def small_talk_hold(run: Run, hold: Hold | None) -> Hold | None:
    """`hold` is the gates' own. If it stands at the roll's minute, the half hour has no roll.

    That keeps the amount of small talk at that of a tick each half hour. There a cooldown ends on a
    tick, so here the roll waits for one that ends in this half hour.
    """
    now, ledger = run.tick.now, run.home.ledger
    slot, due = clock.slot_start(now, run.tick.zone), roll_time(run)
    if now < due:
        return hold or Hold(Cause.NOT_YET(), due)
    if beats.was_rolled(ledger, slot):
        return hold or Hold(Cause.ALREADY_ROLLED(), slot + SLOT)
    ends_in_slot = hold and (hold.until or clock.FOREVER) < slot + SLOT
    if hold and ends_in_slot and hold.why.code not in _COOLING:
        beats.mark_rolled(ledger, slot)
    return hold


def commands_are_due(home: Home, tick: Tick, for_whom: str) -> bool:
    if not home.settings.concerns.commands or not home.settings.enabled:
        return False
    is_spaced = tick.every_minute and home.keeps
    return not is_spaced or is_time_for(
        home.folder, f"{for_whom} commands", COMMANDS_EVERY, tick.now
    )
