"""Erasing from the ledger what has been kept long enough, or is to be forgotten."""

from collections.abc import Callable

from heartbeat.core.clock import DAY, HOUR
from heartbeat.policy import retention
from heartbeat.policy.dialogue import AWAITS_ANSWER, Dialogue
from heartbeat.policy.state import Upkeep
from heartbeat.store.ledger import Ledger

# When the oldest words must go, those of the next hours go with them, so that the file is
# rewritten twice a day at most.
BATCH = 12 * HOUR
_KEPT_FOR = {"words": retention.RAW_WORDS, "held": retention.HELD_DRAFTS}


def tidy_by(ledger: Ledger, at: float) -> None:
    """Something expires then. Upkeep does nothing before the earliest such time."""
    ledger.change(Upkeep, lambda upkeep: upkeep._replace(due_at=min(upkeep.due_at, at)))


def erase_old_texts(ledger: Ledger, now: float) -> bool:
    """Returns whether any words or held drafts went, so that the file needs scrubbing."""
    erased = False
    for table, span in _KEPT_FOR.items():
        if ledger.value(f"SELECT 1 FROM {table} WHERE at <= ? AND text != ''", now - span):
            ledger.run(f"UPDATE {table} SET text = '' WHERE at <= ?", (now - span + BATCH,))
            erased = True
    upkeep, until = ledger.state(Upkeep), now - retention.SENT_TEXT
    query = "UPDATE messages SET text = '', made_with = '{}' WHERE at BETWEEN ? AND ?"
    ledger.run(query, (min(upkeep.blanked_until, until), until))
    ledger.save(upkeep._replace(blanked_until=until))
    return erased


def delete_old_rows(ledger: Ledger, now: float) -> None:
    # Rows stay a day longer than their words, to be known if they are read again.
    ledger.run("DELETE FROM words WHERE at < ?", (now - retention.RAW_WORDS - DAY,))
    ledger.run("DELETE FROM held WHERE text = ''")
    ledger.run("DELETE FROM rolls WHERE slot < ?", (now - 2 * DAY,))
    ledger.run("DELETE FROM lost_beats WHERE began NOT BETWEEN ? AND ?", (now - DAY, now + DAY))


def erase_what_has_lapsed(ledger: Ledger, now: float) -> bool:
    """Events, replies that could not be sent for a day, and an unclear request's words."""
    gone = ledger.run("DELETE FROM events WHERE closes_at <= ?", (now,)).rowcount
    gone += ledger.run("DELETE FROM replies WHERE at <= ?", (now - DAY,)).rowcount
    dialogue = ledger.state(Dialogue)
    if has_lapsed := bool(dialogue.request) and not dialogue.awaits_answer(now):
        ledger.save(dialogue.settled())
    return bool(gone) or has_lapsed


def delete_old_concerns(ledger: Ledger, now: float) -> None:
    """One that a command still lists must stay, or it would come back as new."""
    old = {"old": now - retention.CLOSED_CONCERNS}
    ledger.run(
        "UPDATE concerns SET miss = '', missed_at = NULL, retry_at = NULL WHERE missed_at < :old",
        old,
    )
    ledger.run(
        """DELETE FROM concerns WHERE (source = '' OR state = 'gone') AND next_at IS NULL
           AND miss = '' AND CASE state WHEN 'open' THEN kind = 'due' AND said_at < :old
                                        ELSE ends_at < :old END""",
        old,
    )


def next_expiry(ledger: Ledger, now: float) -> float:
    """At the latest in a day."""
    times = [now + DAY, ledger.value("SELECT min(ends_at) FROM concerns WHERE state = 'open'")]
    times.append(ledger.value("SELECT min(closes_at) FROM events"))
    times.append(ledger.value("SELECT min(at) + ? FROM replies", DAY))
    times.append(ledger.value("SELECT asked_at + ? FROM dialogue", AWAITS_ANSWER))
    for table, span in _KEPT_FOR.items():
        times.append(ledger.value(f"SELECT min(at) + ? FROM {table} WHERE text != ''", span))
    return float(min(filter(None, times)))


def blank_copies(
    ledger: Ledger, may_tell: Callable[[str], bool], tells: Callable[[str], bool]
) -> None:
    """Words and drafts go if they may tell of a forgotten thing, and sent texts if they do."""
    ledger.connection.create_function("may_tell", 1, may_tell)
    ledger.connection.create_function("tells", 1, tells)
    for table in _KEPT_FOR:
        ledger.run(f"UPDATE {table} SET text = '' WHERE text != '' AND may_tell(text)")
    ledger.run("UPDATE messages SET text = '' WHERE text != '' AND tells(text)")
    ledger.run("DELETE FROM replies WHERE tells(text)")
    ledger.change(Dialogue, Dialogue.settled)
    ledger.run("DELETE FROM beat WHERE draft IS NOT NULL AND may_tell(draft)")
