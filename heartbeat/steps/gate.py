"""gate: listen, then check whether anything may be said."""

from heartbeat.core.causes import Cause
from heartbeat.core.clock import MINUTE, within
from heartbeat.core.outcome import Failure, Go, Hold
from heartbeat.core.values import Rank
from heartbeat.listen.listening import listen
from heartbeat.policy import gates
from heartbeat.policy.state import Intake
from heartbeat.steps import cadence
from heartbeat.steps.run import Push, Run
from heartbeat.subjects.kinds import WITHOUT_DICE
from heartbeat.subjects.subject import Scene, Subject

HANDOVER = 2 * MINUTE
_STOPS_A_PREVIEW = (Cause.OFF.label, Cause.PAUSED.label)


def gate(run: Run) -> Go:
    source_failure = gather(run)
    scene = run.scene()
    subject = clear_gates(run, scene, source_failure)
    if run.home.settings.concerns.commands:
        _note_commands_ran(run, run.tick.now)
    waiting = f"; waiting: {subject.major} {subject.sub}" if subject else ""
    return Go(
        f"OK: the gates are open{waiting}",
        posture=scene.situation.posture.name,
        pending=subject.kind if subject else None,
    )


def gather(run: Run, after_gate: bool = False) -> Failure | None:
    """Run the concern commands and read the sources, once a tick. Returns a source's failure."""
    home, ran_at = run.home, run.home.ledger.state(Intake).commands_ran_at
    gate_ran_them = after_gate and within(ran_at, HANDOVER, run.tick.now)
    if gate_ran_them:
        _note_commands_ran(run, None)
    if run.has_gathered or not home.settings.enabled:
        return None
    if not gate_ran_them and cadence.commands_are_due(home, run.tick, "owner"):
        from heartbeat.listen.concern_commands import run_own_commands

        run_own_commands(home, run.tick, run.journal)
    failure = listen(home, run.tick, run.journal)
    _have_the_model_read(run)
    return failure


def clear_gates(run: Run, scene: Scene, source_failure: Failure | None) -> Subject | None:
    """The first waiting subject that passes, or None when small talk does. Otherwise it holds."""
    waiting = _waiting(scene) if run.home.settings.enabled else []
    if source_failure or run.home.ledger.state(Intake).source_trouble:
        waiting.sort(key=lambda subject: not subject.rank.cannot_wait)
    subject, hold = _first_to_pass(run, scene, waiting)
    if run.tick.every_minute and run.push is Push.NONE and (hold or not subject):
        small_talk_hold = cadence.small_talk_hold(run, hold and gates.first_hold(scene.situation))
        hold = hold or small_talk_hold
    check_hearing(run, source_failure, None if hold else subject)
    run.journal.show_gates(gates.explain(scene.situation, _rank(subject), run.forced))
    if hold and (run.push is not Push.PREVIEW or hold.reason in _STOPS_A_PREVIEW):
        raise hold
    return subject


def check_hearing(run: Run, source_failure: Failure | None, subject: Subject | None) -> None:
    """When we cannot tell whether the user is talking, only what cannot wait goes out."""
    if source_failure and not _rank(subject).cannot_wait:
        raise source_failure
    if source_failure:
        run.journal.set_back(source_failure)


def hold_if_off(run: Run) -> None:
    if not run.home.settings.enabled:
        raise Hold(Cause.OFF())


def _have_the_model_read(run: Run) -> None:
    """Whatever the gates. But a model may be slow, so what is due at this minute goes first."""
    home, intake = run.home, run.home.ledger.state(Intake)
    if "default" not in home.settings.models or not intake.wants_reading(run.tick.now):
        return
    scene = run.scene()
    ranks = (subject.rank for subject in _waiting(scene) if not subject.refused_at)
    due = [
        rank for rank in ranks if rank.cannot_wait and not gates.first_hold(scene.situation, rank)
    ]
    if all(rank.is_reply and intake.has_request for rank in due):
        from heartbeat.listen.model_reading import read_conversation

        read_conversation(home, run.tick, run.journal, run.outside.call_model)


def _waiting(scene: Scene) -> list[Subject]:
    """By priority, except that what the channel has refused goes last."""
    found = (subject for kind in WITHOUT_DICE for subject in kind.candidates(scene))
    return sorted(found, key=lambda subject: subject.refused_at)


def _first_to_pass(
    run: Run, scene: Scene, waiting: list[Subject]
) -> tuple[Subject | None, Hold | None]:
    """If none does, the first of all with its hold."""
    held = []
    for subject in (*waiting, None):
        if not (hold := gates.first_hold(scene.situation, _rank(subject), run.forced)):
            return subject, None
        held.append((subject, hold))
    return held[0]


def _rank(subject: Subject | None) -> Rank:
    return subject.rank if subject else Rank.SMALL_TALK


def _note_commands_ran(run: Run, at: float | None) -> None:
    run.home.ledger.change(Intake, lambda intake: intake._replace(commands_ran_at=at))
