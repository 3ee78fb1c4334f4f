"""Keeping count of a channel's trouble, so that one that keeps refusing is given a rest."""

import zlib

from heartbeat.core.clock import DAY, HOUR
from heartbeat.core.values import REFUSED, UNKNOWN, Receipt
from heartbeat.store.home import Home

IN_A_ROW = 3
FIRST_REST, LONGEST_REST = HOUR, 12 * HOUR


def count_trouble(home: Home, receipt: Receipt) -> None:
    state = home.ledger.state
    refusals = state.refusals + 1 if receipt.status == REFUSED else 0
    rest = min(LONGEST_REST, FIRST_REST * 2 ** min(10, refusals - IN_A_ROW)) if refusals >= IN_A_ROW else 0
    home.ledger.update(
        refusals=refusals,
        unknowns=state.unknowns + 1 if receipt.status == UNKNOWN else 0,
        channel_trouble=receipt.detail,
        channel_trouble_at=home.now,
        channel_rests_until=home.now + min(DAY, max(rest, receipt.retry_after)),
        channel_fingerprint=_fingerprint(home),
    )


def forget_trouble(home: Home) -> None:
    home.ledger.update(refusals=0, unknowns=0, channel_trouble="", channel_rests_until=0)


def forget_trouble_if_changed(home: Home) -> None:
    if home.ledger.state.channel_fingerprint != _fingerprint(home):
        forget_trouble(home)


def _fingerprint(home: Home) -> int:
    return zlib.crc32(repr(home.settings.channel).encode())
