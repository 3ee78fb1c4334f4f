"""topic: pick the one thing to say."""

from heartbeat.compose.desk import Desk
from heartbeat.core.causes import Cause
from heartbeat.core.outcome import Go, Hold
from heartbeat.policy.events import LEAD_UP
from heartbeat.steps.beat import advance, beat_at, closing_on_trouble, subject_of
from heartbeat.steps.gate import hold_if_off
from heartbeat.steps.run import Push, Run
from heartbeat.store import beats, events, messages
from heartbeat.store.beats import Stage
from heartbeat.subjects.followup import Followup
from heartbeat.subjects.kinds import with_dice
from heartbeat.subjects.subject import Scene, Subject


def topic(run: Run) -> Go:
    hold_if_off(run)
    beat, scene = beat_at(run, *Stage), run.scene()
    with closing_on_trouble(run, beat):
        if not (subject := subject_of(beat)):
            if run.push is Push.NONE and not beat.forced:
                _hold_around_an_event(scene)
            subject = _choose(scene)
            advance(run, beat, beat._replace(stage=Stage.CHOSEN, subject=subject.stored()))
            chosen = f"{subject.major} / {subject.sub} ({subject.style})"
            run.journal.event("chose", subject.kind, chosen, None, **subject.chances())
        facts = subject.public_fields(Desk(*scene))
    beats.mark_told(run.home.ledger, beat)
    names = {"major": subject.major, "sub": subject.sub, "style": subject.style}
    fields = {"kind": subject.kind, "beat": beat.id} | facts | subject.chances() | names
    return Go("\t".join(names.values()), **fields)


def _hold_around_an_event(scene: Scene) -> None:
    """Trivia just before an interview, or after asking how it went, shows that nobody listens."""
    ledger, now = scene.home.ledger, scene.tick.now
    if not scene.home.settings.followups.enabled:
        return
    if begins := events.next_own(ledger, now, now + LEAD_UP):
        raise Hold(Cause.BEFORE_EVENT(), begins)
    last = messages.last(ledger, now)
    if (
        last
        and last.kind == Followup.kind
        and (scene.situation.last_heard or 0) < last.at > now - LEAD_UP
    ):
        raise Hold(Cause.FOLLOWUP_IS_OPEN(), last.at + LEAD_UP)


def _choose(scene: Scene) -> Subject:
    return next(subject for kind in with_dice() for subject in kind.candidates(scene))
