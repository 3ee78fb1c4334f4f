"""send: the one door out. It gates again, screens, claims and delivers."""

from heartbeat.compose.concern_wording import without_links
from heartbeat.compose.screening import Screen
from heartbeat.core.causes import Cause
from heartbeat.core.outcome import Failure, Go, Hold
from heartbeat.core.values import Delivery, Draft, Letter, Receipt
from heartbeat.language.phrases import wording
from heartbeat.language.screen import screen_for_silence
from heartbeat.language.similarity import may_reword
from heartbeat.listen.listening import listen
from heartbeat.policy import gates
from heartbeat.policy.state import IN_A_ROW, ChannelHealth
from heartbeat.settings.channels import ConsoleChannel
from heartbeat.steps import delivery
from heartbeat.steps.beat import (
    beat_at,
    closing_on_trouble,
    is_a_later_one,
    live_beat,
    mode_of,
    own_session,
    subject_of,
)
from heartbeat.steps.dedup import check_repeat
from heartbeat.steps.gate import check_hearing
from heartbeat.steps.run import Run
from heartbeat.store import beats, outbox
from heartbeat.store.beats import Beat, Stage
from heartbeat.store.masking import as_written
from heartbeat.store.outbox import OutboxEntry
from heartbeat.subjects.own_text import OwnText
from heartbeat.subjects.subject import Subject

LOCK_PATIENCE = 60


def send(run: Run, text: str | None = None, beat_id: int | None = None) -> Go:
    home = run.home
    beat = beat_at(run, Stage.COMPOSED) if text is None else _beat_worded_by(run, text, beat_id)
    subject = subject_of(beat) or OwnText()
    with closing_on_trouble(run, beat):
        check_hearing(run, listen(home, run.tick, run.journal), subject)
        if text is not None:
            subject = subject.as_worded(home, text)
        draft = _screened(run, subject, beat.draft if beat and text is None else None, text or "")
        audio = run.outside.speak(home, run.tick, run.journal, draft.text)
        with home.sending_lock(run.tick.time_left(LOCK_PATIENCE)) as held:
            if not held:
                raise Hold(Cause.DELIVERING())
            delivery.finish(run)
            run = run.begin("send")
            entry = _claim(run, subject, draft, beat)
            receipt = run.outside.deliver(
                home, run.tick, Letter(entry.id, draft.text, draft.card, audio, subject.buttons)
            )
            may_drop_links = subject.must_be_sent or draft.card
            if may_drop_links and receipt.status is Delivery.REFUSED and not receipt.is_outage:
                entry, receipt = _try_without_links(run, subject, entry, beat) or (entry, receipt)
            failure = _take_receipt(run, subject, entry, receipt)
            if failure or text is not None:  # No `record` follows these.
                delivery.finish(run)
    if failure:
        raise failure
    delivery.tell_host(run)
    return _result(run, subject, entry, receipt)


def _beat_worded_by(run: Run, text: str, beat_id: int | None) -> Beat | None:
    """The open beat, if the text stands for it. Another script's must not pass for a promise."""
    beat = live_beat(run)
    if beat and beat.stage is Stage.COMPOSING:
        beat = None  # `compose` is at work on it.
    if beat_id is not None:
        if not beat or beat.id != beat_id:
            raise Hold(Cause.BEAT_WAS_LOST())
        return beat
    if not beat or is_a_later_one(run, beat):
        return None
    # At a terminal, a draft may be followed in the same session by a text about something else.
    follows_draft = not beat.draft or may_reword(beat.draft.text, text)
    is_own = beat.is_told and beat.session == own_session() and follows_draft
    subject = subject_of(beat)
    if is_own or not subject or (beat.draft and beat.draft.text in text):
        return beat
    return beat if subject.is_told_by(run.home, text) else None


def _screened(run: Run, subject: Subject, draft: Draft | None, own_text: str) -> Draft:
    """The beat's draft, or else the caller's own text."""
    home = run.home
    screen = Screen(home, run.journal, run.scene().situation)
    try:
        if draft and draft.by_model:
            screen.reply(draft.by_model, may_repeat=subject.must_be_sent)
        if not subject.must_be_sent:
            draft = draft or Draft(own_text)
            return draft._replace(text=screen.supplied(draft.text))
        draft = draft or Draft(screen_for_silence(own_text, home.settings.screen.ack_max_chars))
        return draft._replace(text=as_written(home, draft.text))
    except Hold as hold:
        _check_gates(run, subject, run.forced)  # A closed gate is the better reason.
        screen.keep_held(draft.text if draft else own_text, hold)
        raise


def _claim(run: Run, subject: Subject, draft: Draft, beat: Beat | None) -> OutboxEntry:
    with run.home.ledger.transaction():
        if beat and not beats.close(run.home.ledger, beat):
            raise Hold(Cause.LOST_RACE())
        _check_gates(run, subject, run.forced or bool(beat and beat.forced))
        return delivery.claim(run, subject, draft, mode_of(run, beat), beat)


def _check_gates(run: Run, subject: Subject, forced: bool) -> None:
    scene = run.scene()
    rank = subject.as_it_stands(scene).rank
    run.journal.show_gates(gates.explain(scene.situation, rank, forced))
    if hold := gates.first_hold(scene.situation, rank, forced):
        raise hold
    check_repeat(scene, subject)


def _try_without_links(
    run: Run, subject: Subject, refused: OutboxEntry, beat: Beat | None
) -> tuple[OutboxEntry, Receipt] | None:
    """At once, so that a link is dropped only when nothing else explains the refusal."""
    note = wording(run.home.settings.language, "link_left_out") if subject.must_be_sent else ""
    if not (draft := without_links(refused.draft, note)):
        return None
    with run.home.ledger.transaction():
        outbox.withdraw(run.home.ledger, refused)
        entry = delivery.claim(run, subject, draft, mode_of(run, beat), beat)
    run.journal.event("note", "refused", "trying it without its link", id=refused.id)
    letter = Letter(entry.id, draft.text, draft.card, buttons=subject.buttons)
    return entry, run.outside.deliver(run.home, run.tick, letter)


def _take_receipt(
    run: Run, subject: Subject, entry: OutboxEntry, receipt: Receipt
) -> Failure | None:
    home, channel = run.home, run.home.settings.channel
    receipt = receipt._replace(detail=home.masked_for_logs(receipt.detail))
    is_refused = receipt.status is Delivery.REFUSED
    with home.ledger.transaction():
        if is_refused:
            outbox.withdraw(home.ledger, entry)
            subject.on_refused(run.scene(), receipt)
        else:
            delivery.settle(run, entry, receipt)
        # One message that is refused again and again says nothing new about the channel.
        if not (is_refused and subject.refused_at and not receipt.is_outage):
            health = home.ledger.state(ChannelHealth)
            home.ledger.save(health.after(receipt, run.tick.now, channel.fingerprint))
    facts = {"channel": channel.type, "id": entry.id, "message_id": receipt.platform_id}
    run.journal.event("receipt", receipt.status, receipt.detail, None, **facts)
    if is_refused:
        refusal = f"{channel.type} did not take the message: {receipt.detail}"
        return Failure("refused", refusal, receipt.quoted)
    if (unknowns := home.ledger.state(ChannelHealth).unknowns) >= IN_A_ROW:
        silence = f"{channel.type} has not confirmed the last {unknowns} messages"
        return Failure("unknown", f"{silence}: {receipt.detail}")
    return None


def _result(run: Run, subject: Subject, entry: OutboxEntry, receipt: Receipt) -> Go:
    channel, draft = run.home.settings.channel, entry.draft
    flat, detail = (" ".join(one.split()) for one in (draft.text, receipt.detail))
    if not run.home.keeps:
        line = f"WOULD SEND by {channel.type}: {flat}"
    elif isinstance(channel, ConsoleChannel):
        line = ""  # It has printed the message itself.
    else:
        verdict = ", ".join(filter(None, (receipt.status, run.home.masked_for_logs(detail))))
        line = f"SENT by {channel.type} ({verdict}): {flat}"
    return Go(
        line,
        text=draft.text,
        major=subject.major,
        sub=subject.sub,
        id=entry.id,
        receipt=receipt.status,
        message_id=receipt.platform_id or None,
        card=draft.card.as_json() if draft.card else None,
    )
