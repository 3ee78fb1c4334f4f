"""dedup: the same topic goes out once a day."""

from heartbeat.core.causes import Cause
from heartbeat.core.findings import Found
from heartbeat.core.outcome import Go, Hold
from heartbeat.steps.beat import advance, beat_at, beat_for, closing_on_trouble, subject_of
from heartbeat.steps.run import Run
from heartbeat.store.beats import Beat, Stage
from heartbeat.store.situation import pair_key
from heartbeat.subjects.subject import Scene, Subject
from heartbeat.subjects.topic import Topic


def dedup(run: Run, major: str | None = None, sub: str | None = None) -> Go:
    beat, subject = beat_and_subject(run, major, sub)
    with closing_on_trouble(run, beat):
        check_repeat(run.scene(), subject)
        if beat and not beat.subject:
            advance(run, beat, beat._replace(stage=Stage.CHOSEN, subject=subject.stored()))
    run.journal.show(Found.NO_DUPLICATE())
    line = f"OK: {major or subject.major} {sub or subject.sub}"
    return Go(line, major=subject.major, sub=subject.sub)


def beat_and_subject(run: Run, major: str | None, sub: str | None) -> tuple[Beat | None, Subject]:
    """The open beat's subject, or the topic that the arguments name."""
    if major is None:
        beat: Beat | None = beat_at(run, Stage.CHOSEN, Stage.COMPOSING, Stage.COMPOSED)
    else:
        beat = beat_for(run, major, sub or "")
    return beat, subject_of(beat) or Topic.spelled(run.home.settings, major or "", sub or "")


def check_repeat(scene: Scene, subject: Subject) -> None:
    if subject.once_a_day and pair_key(subject.major, subject.sub) in scene.situation.pairs_today:
        names = {"major": subject.major, "sub": subject.sub}
        raise Hold(Cause.DUPLICATE(**names), scene.tick.day_start(1), **names)
