"""Letting things expire, and mending what a wrong clock or a new zone has done."""

from contextlib import suppress
from datetime import tzinfo

from heartbeat.listen.concerns import close
from heartbeat.policy.concerns import State, rescheduled
from heartbeat.policy.retention import CLOSED_CONCERNS
from heartbeat.policy.state import Upkeep
from heartbeat.settings import readers
from heartbeat.steps import delivery
from heartbeat.steps.run import Run
from heartbeat.store import concerns, retention


def tidy(run: Run) -> None:
    """It runs daily, and whenever something is due to go."""
    home, ledger, now = run.home, run.home.ledger, run.tick.now
    with ledger.transaction():
        _tidy_concerns(run, ledger.state(Upkeep))
        needs_scrubbing = retention.erase_old_texts(ledger, now)
        needs_scrubbing |= retention.erase_what_has_lapsed(ledger, now)
        retention.delete_old_rows(ledger, now)
        home.pages.remove(lambda memory: memory.until is not None and memory.until <= now)
        lapses = (memory.until for memory in home.pages.all() if memory.until)
        due_at = min([retention.next_expiry(ledger, now), *lapses])
        ledger.save(ledger.state(Upkeep)._replace(due_at=due_at, zone=str(home.zone)))
    if needs_scrubbing:
        ledger.scrub()
    home.logs.archive(run.tick.moment, home.settings.logs.archive_after)
    delivery.tell_host(run)


def _tidy_concerns(run: Run, upkeep: Upkeep) -> None:
    home, now = run.home, run.tick.now
    old_zone: tzinfo = home.zone
    with suppress(ValueError):
        old_zone = readers.zone(upkeep.zone) if upkeep.zone else home.zone
    for concern in concerns.maybe_misplaced(home.ledger, now):
        if (mended := rescheduled(concern, now, home.zone, old_zone)) != concern:
            concerns.save(home.ledger, mended)
    for concern in concerns.past_their_end(home.ledger, now):
        why = "" if concern.said_times else "it was never said"
        close(home, run.journal, concern, State.EXPIRED, now, why)
    # After a long gap the clock may be wrong, so nothing is deleted until it has run for a day.
    if now - upkeep.due_at < CLOSED_CONCERNS:
        retention.delete_old_concerns(home.ledger, now)
