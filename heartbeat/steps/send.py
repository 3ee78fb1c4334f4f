"""send: the one door out. It gates again, screens, claims and delivers."""

from heartbeat.agenda.pending import pending
from heartbeat.channels import dispatch
from heartbeat.compose.composer import may_repeat
from heartbeat.compose.screening import check_reply, check_supplied, company_of, keep_held
from heartbeat.core.outcome import Failure, Go, Hold
from heartbeat.core.values import DELIVERED, REFUSED, Beat, Draft, Receipt, Subject
from heartbeat.language.similarity import topic_words
from heartbeat.listen.listening import listen
from heartbeat.policy import gates
from heartbeat.steps import channel_health, outbox
from heartbeat.steps.dedup import check_repeat
from heartbeat.steps.gate import check_hearing, show_gates
from heartbeat.steps.handover import beat_at, closing_on_trouble, lost_race
from heartbeat.steps.odds import current_mode
from heartbeat.steps.upkeep import live_beat
from heartbeat.store import beats, messages
from heartbeat.store.home import Home
from heartbeat.store.messages import Owed
from heartbeat.store.situation import situation

LOCK_PATIENCE = 60
OWN_TEXT = Subject("text", "manual", "text")


def send(home: Home, text: str | None = None) -> Go:
    beat = beat_at(home, "composed") if text is None else _beat_to_finish(home, text)
    subject = (beat and beat.subject) or OWN_TEXT
    with closing_on_trouble(home, beat):
        check_hearing(home, listen(home), subject)
        draft = _screened(home, subject, beat.draft if text is None and beat and beat.draft else Draft(text or ""))
        audio = None if home.options.dry_run else dispatch.voice_for(home, draft.text)
        with home.sending_lock(home.time_left(LOCK_PATIENCE)) as held:
            if not held:
                raise Hold("busy", "another message is being delivered")
            outbox.finish(home)
            owed = _claim(home, subject, draft, beat)
            receipt = (
                Receipt(DELIVERED)
                if home.options.dry_run
                else dispatch.deliver(home, owed.id, draft.text, draft.card, audio)
            )
            trouble = _take_receipt(home, owed, receipt)
            # No `record` follows a failure or a text of the caller's own.
            if trouble or text is not None:
                outbox.finish(home)
    if trouble:
        raise trouble
    outbox.tell_host(home)
    fields = {"id": owed.id, "receipt": receipt.status, "message_id": receipt.platform_id or None, "card": draft.card}
    return Go(_result_line(home, draft.text, receipt), text=draft.text, major=subject.major, sub=subject.sub, **fields)


def _beat_to_finish(home: Home, text: str) -> Beat | None:
    """`topic && my-writer | heartbeat send -` words the open beat; a beat that is being composed is someone else's."""
    beat = live_beat(home)
    return beat if beat and beat.stage != "composing" and _is_about(beat, text) else None


def _is_about(beat: Beat, text: str) -> bool:
    """Another script's text must not pass for a concern, question or safety message that is about to go out."""
    if not beat.subject or beat.subject.kind == "topic" or (beat.draft and beat.draft.text in text):
        return True
    gist = beat.subject.facts.get("title") or beat.subject.facts.get("question")
    return bool(gist and (gist in text or topic_words(gist) & topic_words(text)))


def _screened(home: Home, subject: Subject, draft: Draft) -> Draft:
    try:
        if draft.by_model:
            check_reply(
                home, draft.by_model, company_of(home, situation(home))._replace(may_repeat=may_repeat(subject))
            )
        return draft._replace(text=check_supplied(home, draft.text))
    except Hold as hold:
        _check_gates(home, subject, home.options.force)  # A closed gate is the better reason.
        keep_held(home, draft.text, hold)
        raise


def _claim(home: Home, subject: Subject, draft: Draft, beat: Beat | None) -> Owed:
    home.begin(home.step)
    with home.ledger.transaction():
        if beat and not beats.close(home.ledger, beat):
            raise lost_race()
        _check_gates(home, subject, home.options.force or bool(beat and beat.forced))
        return outbox.claim(home, subject, draft, beat.mode if beat else current_mode(home), beat)


def _check_gates(home: Home, subject: Subject, forced: bool) -> None:
    now, rank = situation(home), _rank_now(home, subject)
    show_gates(home, now, rank, forced)
    if hold := next(gates.holds(now, rank, forced), None):
        raise hold
    check_repeat(now, subject)


def _rank_now(home: Home, subject: Subject) -> str:
    """A concern may have been closed, or risky words have aged, while the message was composed."""
    if subject.kind == "concern":
        from heartbeat.agenda.concerns import still_stands

        if not still_stands(home, subject):
            raise Hold("settled", "the concern was closed or changed meanwhile")
    if subject.kind == "safety":
        if not (ranks := [one.rank for one in pending(home) if one.kind == "safety"]):
            raise Hold("settled", "the safety message is no longer pending")
        return ranks[0]
    return subject.rank


def _take_receipt(home: Home, owed: Owed, receipt: Receipt) -> Failure | None:
    ledger, channel, detail = home.ledger, home.settings.channel.type, home.masked(receipt.detail)
    with ledger.transaction():
        if receipt.status == REFUSED:
            messages.withdraw(ledger, owed.id)
        else:
            outbox.settle(home, owed, receipt.status, receipt.platform_id)
        if receipt.status == DELIVERED:
            channel_health.forget_trouble(home)
        else:
            channel_health.count_trouble(home, receipt._replace(detail=detail))
    if home.simulated or not home.options.dry_run:
        home.event("receipt", receipt.status, detail, channel=channel, id=owed.id, message_id=receipt.platform_id)
    if receipt.status == REFUSED:
        return Failure("refused", f"{channel} did not take the message: {detail}", receipt.quoted)
    if ledger.state.unknowns >= channel_health.IN_A_ROW:
        return Failure("unknown", f"{channel} has not confirmed the last {ledger.state.unknowns} messages: {detail}")
    return None


def _result_line(home: Home, text: str, receipt: Receipt) -> str:
    channel, flat = home.settings.channel.type, " ".join(text.split())
    if home.options.dry_run:
        return f"WOULD SEND by {channel}: {flat}"
    # The console has printed the message itself.
    verdict = ", ".join(filter(None, (receipt.status, " ".join(home.masked(receipt.detail).split()))))
    return "" if channel == "console" else f"SENT by {channel} ({verdict}): {flat}"
