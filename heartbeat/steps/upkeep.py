"""What every command does first: finish what a dead chain left, and let things expire."""

from heartbeat.core.clock import DAY
from heartbeat.core.values import Beat
from heartbeat.store import beats
from heartbeat.store.home import Home


def catch_up(home: Home) -> None:
    ledger = home.ledger
    if ledger.value("SELECT 1 FROM outbox"):
        from heartbeat.steps.outbox import finish_if_orphaned

        finish_if_orphaned(home)
    state = ledger.state
    if not home.now < state.tidy_at <= home.now + DAY:
        from heartbeat.steps.expiry import expire

        # Looking at another time must not erase what would have expired by then.
        if home.options.only_looking and home.fixed_now:
            home.go_dry()
        expire(home)
    if state.refusals or state.unknowns:
        from heartbeat.steps.channel_health import forget_trouble_if_changed

        forget_trouble_if_changed(home)


def live_beat(home: Home) -> Beat | None:
    beat = beats.current(home.ledger)
    if beat and abs(home.now - beat.began) > home.settings.limits.timeout:
        if beats.close(home.ledger, beat):
            home.event("note", "abandoned", "an earlier beat was never finished")
        return None
    return beat
