"""Reading the sources."""

from functools import partial

from heartbeat.core.outcome import Failure
from heartbeat.core.tick import Tick
from heartbeat.listen.source_reading import read_source
from heartbeat.listen.sources import turns_of
from heartbeat.policy.state import Intake
from heartbeat.settings.sources import Source, TelegramSource
from heartbeat.store import words
from heartbeat.store.home import Home
from heartbeat.store.journal import Journal


def listen(home: Home, tick: Tick, journal: Journal) -> Failure | None:
    """Reads every source, even after one has failed, and returns the first failure."""
    sources = home.settings.sources if home.settings.enabled else ()
    failures = [failure for one in sources if (failure := _read(home, tick, journal, one))]
    if words.new_rows(home.ledger, 1):
        from heartbeat.listen.hearing import hear_new_words  # A tick with no words needs no rules.

        hear_new_words(home, tick, journal)
    trouble = home.masked_for_logs(failures[0].sentence) if failures else ""
    if trouble != home.ledger.state(Intake).source_trouble:
        home.ledger.change(Intake, lambda intake: intake._replace(source_trouble=trouble))
    return next(iter(failures), None)


def _read(home: Home, tick: Tick, journal: Journal, source: Source) -> Failure | None:
    if isinstance(source, TelegramSource) and home.keeps:
        from heartbeat.listen.shared_bot import read_bot

        return read_bot(home, tick, journal, source)
    return read_source(home, tick, journal, source, partial(turns_of, source))
