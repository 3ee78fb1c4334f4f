"""The few facts that a tick needs about the past, each with its transitions.

The ledger keeps one row of each, so that a tick never scans the history.
"""

from heartbeat.core.clock import DAY, FOREVER, HOUR, MINUTE, within
from heartbeat.core.tuples import NamedTuple
from heartbeat.core.values import Delivery, Receipt

RISK_SPAN = 2 * DAY
GRAVE_SPAN = 3 * DAY
CALLS_FOR_CARE = 0.3  # the intensity of a low mood
SAME_BREATH = 10 * MINUTE
IN_A_ROW = 3
CONVERSATION_RESTS = 10 * MINUTE
READING_RETRIES = (5 * MINUTE, 30 * MINUTE, 2 * HOUR)
FIRST_REST, LONGEST_REST = HOUR, 12 * HOUR


def is_latest(at: float, earlier: float | None, now: float) -> bool:
    """Rows can arrive out of order, and a stored time may come from a wrong clock."""
    return earlier is None or earlier <= at or earlier > now + DAY


class Pause(NamedTuple):
    """Set by `heartbeat pause`."""

    at: float | None = None
    until: float = 0

    def stands(self, now: float) -> bool:
        return now < self.until and (self.until == FOREVER or within(self.at, FOREVER, now))


class Quiet(NamedTuple):
    """Asked for in the user's own words."""

    asked_at: float | None = None
    until: float = 0
    waits_for_words: bool = False
    good_night_at: float | None = None
    busy_until: float = 0  # in a meeting, or on holiday: they are not tired of the messages
    planned_from: float = 0  # likewise, but it was asked for ahead
    planned_until: float = 0

    def busy(self, until: float, starts_at: float | None = None) -> Quiet:
        if starts_at:
            return self._replace(planned_from=starts_at, planned_until=until)
        return self._replace(busy_until=until)

    def back(self, now: float) -> Quiet:
        planned_until = 0 if self.planned_from <= now else self.planned_until
        return self._replace(busy_until=0, planned_until=planned_until)

    def busy_end(self, now: float) -> float:
        is_planned = self.planned_from <= now
        return max(self.busy_until, self.planned_until if is_planned else 0)

    def asked(self, at: float, until: float | None) -> Quiet:
        """With no end named: for a day, or what already stood, and until they write again."""
        if until is not None:
            return self._replace(asked_at=at, until=until, waits_for_words=False)
        standing = self.until if self.asked_at and self.asked_at <= at else 0
        return self._replace(asked_at=at, until=max(standing, at + DAY), waits_for_words=True)

    def after_other_words(self, at: float) -> Quiet:
        if self.asked_at and at > self.asked_at + SAME_BREATH:
            return self._replace(waits_for_words=False)
        return self


class Mood(NamedTuple):
    mode: str = ""
    at: float | None = None
    low_at: float | None = None
    low_intensity: float = 0
    attentive_at: float | None = None  # when they last seemed to want company
    turned_away_at: float | None = None
    objected_at: float | None = None
    owes_retraction: bool = False
    grave_at: float | None = None  # when they told of a death, a diagnosis or the like
    annoyed_at: float | None = None

    def in_mode(self, mode: str, at: float) -> Mood:
        return self._replace(mode=mode, at=at)

    def low(self, at: float, intensity: float, is_grave: bool = False) -> Mood:
        calm = self.in_mode("calm", at)._replace(grave_at=at if is_grave else self.grave_at)
        if intensity < CALLS_FOR_CARE and self.lowness(at) >= CALLS_FOR_CARE:
            return calm  # A sigh does not make light of what went before it.
        return calm._replace(low_at=at, low_intensity=intensity, attentive_at=at)

    def better(self) -> Mood:
        return self._replace(low_at=None, grave_at=None)

    def upbeat(self, at: float) -> Mood:
        return self.in_mode("warm", at).better()

    def annoyed(self, at: float) -> Mood:
        return self.in_mode("calm", at)._replace(annoyed_at=at, attentive_at=None)

    def objected(self, at: float) -> Mood:
        return self._replace(objected_at=at, owes_retraction=True)

    def mode_at(self, now: float) -> str:
        return self.mode if self.mode and within(self.at, DAY, now) else "default"

    def lowness(self, now: float) -> float:
        """Their negative intensity, which lapses after a day."""
        return self.low_intensity if within(self.low_at, DAY, now) else 0

    def hard_time_ends(self, now: float) -> float | None:
        """None unless they are having one."""
        ends = [(self.low_at or 0) + DAY] if self.lowness(now) >= CALLS_FOR_CARE else []
        ends += [(self.grave_at or 0) + GRAVE_SPAN] if self.is_grave(now) else []
        return max(ends, default=None)

    def is_grave(self, now: float) -> bool:
        return within(self.grave_at, GRAVE_SPAN, now)


class Risk(NamedTuple):
    heard_at: float | None = None
    is_over: bool = False  # they have since said that they are fine
    handled_at: float | None = None  # the `heard_at` that the last safety message answered
    message_sent_at: float | None = None
    refused_at: float = 0  # when the channel refused the safety message itself

    def heard(self, at: float) -> Risk:
        return self._replace(heard_at=at, is_over=False, refused_at=0)

    def answered(self, at: float) -> Risk:
        return self._replace(handled_at=self.heard_at, message_sent_at=at, refused_at=0)

    def stands(self, now: float) -> bool:
        return within(self.heard_at, RISK_SPAN, now) and not self.is_over

    def needs_message(self, now: float) -> bool:
        is_new = within(self.heard_at, DAY, now) and self.heard_at != self.handled_at
        return is_new and not within(self.message_sent_at, DAY, now)


class ChannelHealth(NamedTuple):
    refusals: int = 0  # in a row, as are the unknowns
    unknowns: int = 0
    trouble: str = ""
    trouble_at: float | None = None
    rests_until: float = 0
    fingerprint: int = 0  # of the settings that had the trouble
    deliveries: int = 0  # in all, to tell whether it has taken a message since some other moment

    @property
    def is_troubled(self) -> bool:
        return bool(self.refusals or self.unknowns)

    def mended(self) -> ChannelHealth:
        return ChannelHealth(deliveries=self.deliveries)

    def after(self, receipt: Receipt, at: float, fingerprint: int) -> ChannelHealth:
        if receipt.status is Delivery.DELIVERED:
            return ChannelHealth(deliveries=self.deliveries + 1)
        refusals = self.refusals + 1 if receipt.status is Delivery.REFUSED else 0
        doublings = min(10, refusals - IN_A_ROW)
        rest = min(LONGEST_REST, FIRST_REST * 2**doublings) if doublings >= 0 else 0
        return self._replace(
            refusals=refusals,
            unknowns=self.unknowns + 1 if receipt.status is Delivery.UNKNOWN else 0,
            trouble=receipt.detail,
            trouble_at=at,
            rests_until=at + min(DAY, max(rest, receipt.retry_after)),
            fingerprint=fingerprint,
        )


class ModelBudget(NamedTuple):
    day: float = 0  # its midnight
    calls: int = 0
    readings: int = 0  # those of the calls that read a conversation with no request in it

    def used_on(self, day: float) -> int:
        return self.calls if self.day == day else 0

    def spent_one(self, day: float) -> ModelBudget:
        return ModelBudget(day, self.used_on(day) + 1, self.readings_on(day))

    def readings_on(self, day: float) -> int:
        return self.readings if self.day == day else 0

    def read_one(self, day: float) -> ModelBudget:
        return ModelBudget(day, self.used_on(day), self.readings_on(day) + 1)


class Intake(NamedTuple):
    """How the reading of the sources and the concern commands stands."""

    read_at: float | None = None  # when the model is to read the words that it has not yet
    read_tries: int = 0
    has_request: bool = False  # among those words
    commands_ran_at: float | None = None  # set by `gate`, so that the `roll` after it need not
    source_trouble: str = ""
    concern_trouble: str = ""

    def wants_reading(self, now: float) -> bool:
        return self.read_at is not None and not now < self.read_at <= now + DAY

    def after_words(self, at: float, is_request: bool) -> Intake:
        if is_request:
            return self._replace(read_at=at, read_tries=0, has_request=True)
        if self.read_at and (self.has_request or self.read_tries):
            return self
        return self._replace(read_at=at + CONVERSATION_RESTS, read_tries=0, has_request=False)

    def trying_to_read(self, now: float) -> Intake:
        """As it stands if the try fails."""
        waits = READING_RETRIES[self.read_tries :]
        again = now // MINUTE * MINUTE + waits[0] if waits else None
        return self._replace(read_at=again, read_tries=self.read_tries + 1)

    def after_reading(self, now: float, has_more: bool) -> Intake:
        return self._replace(read_at=now if has_more else None, read_tries=0, has_request=False)


class Upkeep(NamedTuple):
    due_at: float = 0
    blanked_until: float = 0  # the ledger's copies of sent texts are gone up to here
    zone: str = ""  # the one in which recurrences were last scheduled

    def is_due(self, now: float, zone: str) -> bool:
        return not now < self.due_at <= now + DAY or zone != self.zone
