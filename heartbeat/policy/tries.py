"""What has become of the attempts to deliver a promise, and whether to make another."""

from enum import StrEnum, auto

from heartbeat.core.clock import HOUR, MINUTE
from heartbeat.core.tuples import NamedTuple
from heartbeat.core.values import Delivery, Message, Receipt
from heartbeat.policy.state import IN_A_ROW

RETRY_WAITS = (30 * MINUTE, 4 * HOUR)


class Miss(StrEnum):
    """Why a promise may not have reached the user."""

    NONE = ""
    UNCONFIRMED = auto()
    SET_ASIDE = auto()
    EXPIRED = auto()


class Tries(NamedTuple):
    refusals: int = 0
    refused_at: float | None = None
    # The channel's count of deliveries at the last refusal that was not plainly an outage.
    deliveries_seen: int | None = None
    is_suspect: bool = False  # refused in company, though the channel was taking other messages
    unconfirmed: int = 0
    retry_at: float | None = None
    message_id: str = ""  # of the last unconfirmed message, to see whether the user answered it
    miss: Miss = Miss.NONE
    missed_at: float | None = None

    @property
    def was_singled_out(self) -> bool:
        """Whether the channel may have refused it for what it says."""
        return self.deliveries_seen is not None

    @property
    def refusal_order(self) -> float:
        """A sort key by which the refused ones take turns, behind all others."""
        return (self.refused_at or 0) if self.was_singled_out or self.refusals >= IN_A_ROW else 0

    def channel_took_another(self, deliveries: int) -> bool:
        return self.deliveries_seen is not None and deliveries > self.deliveries_seen

    def is_hopeless(self, deliveries: int) -> bool:
        """Whether one more refusal of it alone shows that the fault is its own."""
        return self.is_suspect or self.channel_took_another(deliveries)

    def after_refusal(self, receipt: Receipt, at: float, deliveries: int) -> Tries:
        counted = self._replace(refusals=self.refusals + 1, refused_at=at)
        if receipt.is_outage:
            return counted
        return counted._replace(deliveries_seen=deliveries, is_suspect=self.is_hopeless(deliveries))

    def after_sending(self, message: Message, receipt: Receipt, is_retry: bool) -> Tries:
        """A server that broke seldom passed it on. With no answer at all it goes at most once."""
        if receipt.status is Delivery.DELIVERED:
            return Tries()
        earlier = self.unconfirmed if is_retry else 0
        tries_again = receipt.server_broke and earlier < len(RETRY_WAITS)
        return Tries(
            unconfirmed=earlier + 1,
            retry_at=message.at // MINUTE * MINUTE + RETRY_WAITS[earlier] if tries_again else None,
            message_id=message.id,
            miss=Miss.UNCONFIRMED,
            missed_at=message.at,
        )

    def brought_back(self, now: float) -> Tries:
        """With the times that a wrong clock wrote moved to now."""
        return self._replace(
            refused_at=self.refused_at and min(self.refused_at, now),
            retry_at=self.retry_at and min(self.retry_at, now),
            missed_at=self.missed_at and min(self.missed_at, now),
        )
