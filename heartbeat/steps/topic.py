"""topic: pick the one thing to say."""

from heartbeat.compose.desk import Desk
from heartbeat.core.causes import Cause
from heartbeat.core.outcome import Go, Hold
from heartbeat.policy.events import LEAD_UP
from heartbeat.steps.beat import advance, beat_at, closing_on_trouble, subject_of
from heartbeat.steps.gate import hold_if_off
from heartbeat.steps.run import Push, Run
from heartbeat.store import beats, events
from heartbeat.store.beats import Stage
from heartbeat.subjects.kinds import with_dice
from heartbeat.subjects.subject import Scene, Subject


def topic(run: Run) -> Go:
    hold_if_off(run)
    beat, scene = beat_at(run, *Stage), run.scene()
    with closing_on_trouble(run, beat):
        if not (subject := subject_of(beat)):
            if run.push is Push.NONE and not beat.forced:
                _hold_before_an_event(scene)
            subject = _choose(scene)
            advance(run, beat, beat._replace(stage=Stage.CHOSEN, subject=subject.stored()))
            chosen = f"{subject.major} / {subject.sub} ({subject.style})"
            run.journal.event("chose", subject.kind, chosen, None, **subject.chances())
        facts = subject.public_fields(Desk(*scene))
    beats.mark_told(run.home.ledger, beat)
    names = {"major": subject.major, "sub": subject.sub, "style": subject.style}
    fields = {"kind": subject.kind, "beat": beat.id} | facts | subject.chances() | names
    return Go("\t".join(names.values()), **fields)


def _hold_before_an_event(scene: Scene) -> None:
    """Trivia on the morning of an interview shows that nobody was listening."""
    now, is_on = scene.tick.now, scene.home.settings.followups.enabled
    if is_on and (begins := events.next_own(scene.home.ledger, now, now + LEAD_UP)):
        raise Hold(Cause.BEFORE_EVENT(), begins)


def _choose(scene: Scene) -> Subject:
    return next(subject for kind in with_dice() for subject in kind.candidates(scene))
