"""compose: gather material, word the message and screen it."""

from heartbeat.compose.by_model import ask_for_wording
from heartbeat.compose.desk import Desk
from heartbeat.compose.models import Models
from heartbeat.core.causes import Cause
from heartbeat.core.outcome import Failure, Go, Hold, UsageError
from heartbeat.core.values import Draft
from heartbeat.policy.posture import sampling
from heartbeat.steps.beat import advance, closing_on_trouble, current_mode
from heartbeat.steps.dedup import beat_and_subject
from heartbeat.steps.gate import hold_if_off
from heartbeat.steps.run import Run
from heartbeat.store.beats import Stage
from heartbeat.subjects.subject import Subject

# The share of the beat's time that composing may use, so that an offline wording can still be sent.
SHARE = 0.8


def compose(run: Run, major: str | None = None, sub: str | None = None) -> Go:
    hold_if_off(run)
    beat, subject = beat_and_subject(run, major, sub)
    if not beat:
        draft = _write(run, subject, current_mode(run.home, run.tick.now), run.tick.now)
    elif beat.draft:
        draft = beat.draft
    elif beat.stage is Stage.COMPOSING:
        raise Hold(Cause.LOST_RACE())
    else:
        beat = advance(run, beat, beat._replace(stage=Stage.COMPOSING, subject=subject.stored()))
        with closing_on_trouble(run, beat):
            draft = _write(run, subject, beat.mode, beat.began)
            advance(run, beat, beat._replace(stage=Stage.COMPOSED, draft=draft))
    card = draft.card.as_json() if draft.card else None
    return Go(draft.text, text=draft.text, major=subject.major, sub=subject.sub, card=card)


def _write(run: Run, subject: Subject, mode: str, began: float) -> Draft:
    time_left = run.tick.time_left(began + run.home.settings.limits.timeout - run.tick.now)
    run = run._replace(tick=run.tick.ending_in(time_left * SHARE))
    desk = Desk(*run.scene())
    draft = _by_model(run, desk, subject, mode) or subject.offline(desk)
    made_with = {
        "mode": mode,
        "posture": desk.situation.posture.name,
        "style": subject.style,
        "intensity_cap": round(desk.screen.context.intensity_cap, 2),
    }
    return draft._replace(made_with={**made_with, **draft.made_with})


def _by_model(run: Run, desk: Desk, subject: Subject, mode: str) -> Draft | None:
    """None if code is to word it."""
    models, situation = (
        Models(run.home, run.tick, run.journal, run.outside.call_model),
        desk.situation,
    )
    if not (task := subject.prompt_task(desk)):
        return None
    try:
        if not (worded := ask_for_wording(desk, models, task, mode, subject.must_be_sent)):
            return None
        draft = subject.from_model(desk, worded)
    except (Hold, Failure, UsageError) as trouble:
        if not (subject.must_be_sent or subject.falls_back):
            if isinstance(trouble, Hold) and trouble.why.code is not Cause.MODEL_CAP:
                subject.on_unworded(desk)
            raise
        cause = Failure("prompt", str(trouble)) if isinstance(trouble, UsageError) else trouble
        run.journal.set_back(cause, "wording it offline")
        return None
    sampled = sampling(situation.posture, situation.mood, situation.at)
    return draft._replace(made_with={"model": models.chosen(task.model), **sampled})
