"""What changes once a message has gone out, whoever sent it."""

from heartbeat.core.values import Draft, Subject
from heartbeat.store import agenda
from heartbeat.store.home import Home


def mark_said(home: Home, subject: Subject, draft: Draft, at: float) -> None:
    ledger = home.ledger
    if subject.kind == "safety":
        ledger.update(risk_handled_at=ledger.state.risk_at, safety_sent_at=at)
    elif subject.kind == "concern":
        from heartbeat.agenda import concerns

        concerns.mark_said(home, subject, draft.text, at)
    elif subject.kind == "question":
        from heartbeat.agenda import questions

        questions.mark_asked(home, subject, at)
    agenda.mark_used(ledger, [*draft.uses_up, *subject.facts.get("uses_up", ())])
    if draft.retracts:
        ledger.update(owes_retraction=False)
