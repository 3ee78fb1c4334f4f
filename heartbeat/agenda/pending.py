"""What needs no dice: the safety message and concerns, most pressing first."""

from heartbeat.core.clock import DAY, HOUR, within
from heartbeat.core.values import Subject
from heartbeat.store.home import Home

FRESH_RISK = 2 * HOUR


def pending(home: Home) -> list[Subject]:
    subjects = _safety(home)
    # Asked here, so that a silent tick loads nothing about concerns.
    if home.ledger.value("SELECT 1 FROM concerns WHERE state = 'open' AND next_at <= ?", home.now):
        from heartbeat.agenda.concerns import waiting

        subjects += waiting(home)
    return subjects


def _safety(home: Home) -> list[Subject]:
    state, now = home.ledger.state, home.now
    if (
        not within(state.risk_at, DAY, now)
        or state.risk_at == state.risk_handled_at
        or within(state.safety_sent_at, DAY, now)
    ):
        return []
    rank = "safety" if within(state.risk_at, FRESH_RISK, now) else "late_safety"
    return [Subject("safety", "safety", "check-in", rank=rank)]
