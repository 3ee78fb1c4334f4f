"""What a command tells of its work: lines in the events log, or rows of a dry run."""

from collections.abc import Iterable

from heartbeat.core import clock
from heartbeat.core.outcome import Failure, Hold
from heartbeat.core.remarks import Remark, in_english
from heartbeat.core.tick import Tick
from heartbeat.policy.gates import Verdict
from heartbeat.store.event_lines import Event
from heartbeat.store.home import Home
from heartbeat.store.logs import Log, month_of
from heartbeat.store.repeats import gist, is_time_for

_LASTING = ("hold", "failed", "skipped")


class Journal:
    """Each line bears the name and the time of the step that began last."""

    def __init__(self, home: Home, step: str, tick: Tick) -> None:
        self._home = home
        self.step = step
        self.tick = tick

    def begin(self, step: str, tick: Tick) -> None:
        self.step = step
        self.tick = tick

    def event(
        self,
        outcome: str,
        reason: str,
        sentence: str = "",
        until: float | None = None,
        **facts: object,
    ) -> None:
        tick, masked = self.tick, self._home.masked_for_logs
        if outcome in _LASTING and not self._is_news(outcome, reason, sentence):
            return
        if until and until != clock.FOREVER:
            facts = {"until": clock.short_time(until, tick.now, tick.zone, "T")} | facts
        given = {
            name: masked(str(value)) for name, value in facts.items() if value not in ("", None)
        }
        event = Event(str(tick.iso(tick.now)), self.step, outcome, reason, given, masked(sentence))
        self._home.logs.append(Log.EVENTS, month_of(tick.moment), event.line())

    def _is_news(self, outcome: str, reason: str, sentence: str) -> bool:
        """Under a tick a minute, what has not changed is logged once a half hour."""
        if not self.tick.every_minute or not self._home.keeps:
            return True
        what = " ".join((outcome, reason, gist(sentence)))
        slot = clock.slot_start(self.tick.now, self.tick.zone)
        return is_time_for(self._home.folder, what, clock.SLOT, slot)

    def hold(self, hold: Hold) -> None:
        self.event("hold", hold.reason, in_english(hold.why), hold.until)

    def set_back(self, trouble: Hold | Failure, then: str = "") -> None:
        """Log a hold or a failure that does not end the work. `then` says what is done next."""
        if isinstance(trouble, Hold):
            outcome, sentence = "note", in_english(trouble.why)
        else:
            outcome, sentence = "failed", trouble.sentence
        self.event(outcome, trouble.reason, f"{sentence}; {then}" if then else sentence)

    def show(self, finding: Remark) -> None:
        """Only a dry run shows its findings."""

    def show_gates(self, verdicts: Iterable[Verdict]) -> None:
        """Only a dry run shows them."""


class Preview(Journal):
    """A dry run's journal, whose rows the command prints."""

    def __init__(self, home: Home, step: str, tick: Tick) -> None:
        super().__init__(home, step, tick)
        self.rows: list[Remark | Verdict | Event] = []

    def event(
        self,
        outcome: str,
        reason: str,
        sentence: str = "",
        until: float | None = None,
        **facts: object,
    ) -> None:
        if outcome not in ("hold", "receipt"):  # The last line says those.
            given = {name: str(value) for name, value in facts.items()}
            self.rows.append(Event("", self.step, outcome, reason, given, sentence))

    def show(self, finding: Remark) -> None:
        self.rows.append(finding)

    def show_gates(self, verdicts: Iterable[Verdict]) -> None:
        """Three steps check the gates, and the first one's verdicts are shown."""
        if not any(isinstance(row, Verdict) for row in self.rows):
            self.rows += verdicts
