"""Letting things expire. It runs daily, and whenever something is due to go."""

from heartbeat.core.clock import DAY, HOUR
from heartbeat.policy import retention
from heartbeat.steps.outbox import tell_host
from heartbeat.store import agenda
from heartbeat.store.home import Home

# When the oldest words must go, those of the next hours go with them, so the file is rewritten twice a day at most.
BATCH = 12 * HOUR


def expire(home: Home) -> None:
    ledger, now = home.ledger, home.now
    with ledger.transaction():
        erased = _erase(home, "words", retention.RAW_WORDS) + _erase(home, "held", retention.HELD_DRAFTS)
        # Rows stay a day longer than their words, to be known if they are read again.
        ledger.run("DELETE FROM words WHERE at < ?", (now - retention.RAW_WORDS - DAY,))
        ledger.run("DELETE FROM held WHERE text = ''")
        ledger.run("DELETE FROM rolls WHERE slot < ?", (now - 2 * DAY,))
        _blank_old_messages(home)
        _expire_concerns(home)
        home.pages.remove(lambda memory: memory.until is not None and memory.until <= now)
        ledger.update(tidy_at=_next_due(home))
    if erased:
        ledger.scrub()
    home.logs.archive(home.moment, home.settings.logs["archive_after"])
    tell_host(home)


def _erase(home: Home, rows: str, kept_for: float) -> int:
    if not home.ledger.value(f"SELECT 1 FROM {rows} WHERE at <= ? AND text != ''", home.now - kept_for):
        return 0
    return home.ledger.run(f"UPDATE {rows} SET text = '' WHERE at <= ?", (home.now - kept_for + BATCH,)).rowcount


def _blank_old_messages(home: Home) -> None:
    until, done = home.now - retention.SENT_TEXT, home.ledger.state.blanked_until
    home.ledger.run(
        "UPDATE messages SET text = '', made_with = '{}' WHERE at BETWEEN ? AND ?", (min(done, until), until)
    )
    home.ledger.update(blanked_until=until)


def _expire_concerns(home: Home) -> None:
    for concern in agenda.concerns(home.ledger, "state = 'open' AND ends_at <= ?", home.now):
        from heartbeat.agenda.concerns import close

        close(home, concern, "expired", "" if concern.said_times else "it was never said")
    # One that a command still lists must stay, or it would come back as new.
    home.ledger.run(
        """DELETE FROM concerns WHERE (source = '' OR state = 'gone') AND next_at IS NULL
           AND iif(state = 'open', kind = 'due' AND said_at < :old, ends_at < :old)""",
        {"old": home.now - retention.CLOSED_CONCERNS},
    )


def _next_due(home: Home) -> float:
    value = home.ledger.value
    words, held = (value(f"SELECT min(at) FROM {rows} WHERE text != ''") for rows in ("words", "held"))
    times = [words and words + retention.RAW_WORDS, held and held + retention.HELD_DRAFTS, home.now + DAY]
    times += [
        value("SELECT min(ends_at) FROM concerns WHERE state = 'open'"),
        *(memory.until for memory in home.pages.all()),
    ]
    return float(min(filter(None, times)))
