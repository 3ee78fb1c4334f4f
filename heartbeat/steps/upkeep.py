"""What every command does first: finish what a dead chain left, and let things expire."""

import zlib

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

        expire(home)
    if (state.refusals or state.unknowns) and state.channel_fingerprint != channel_fingerprint(home):
        forget_channel_trouble(home)


def live_beat(home: Home) -> Beat | None:
    beat = beats.current(home.ledger)
    if beat and abs(home.now - beat.began) > home.settings.limits.timeout:
        if beats.close(home.ledger, beat):
            home.event("note", "abandoned", "an earlier beat was never finished")
        return None
    return beat


def channel_fingerprint(home: Home) -> int:
    return zlib.crc32(repr(home.settings.channel).encode())


def forget_channel_trouble(home: Home) -> None:
    home.ledger.update(refusals=0, unknowns=0, channel_trouble="", channel_rests_until=0)
