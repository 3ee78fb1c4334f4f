"""gate: listen, then check whether anything may be said."""

from heartbeat.agenda.pending import pending
from heartbeat.core.clock import MINUTE, within
from heartbeat.core.outcome import Failure, Go, Hold
from heartbeat.core.values import Subject
from heartbeat.listen.listening import listen
from heartbeat.policy import gates
from heartbeat.policy.gates import PRESSING, Situation
from heartbeat.store.home import Home
from heartbeat.store.situation import situation

HANDOVER = 2 * MINUTE


def gate(home: Home) -> Go:
    now, subject = clear_gates(home, gather(home))
    if home.settings.concerns["commands"]:
        home.ledger.update(gathered_at=home.now)
    waiting = f"; waiting: {subject.major} {subject.sub}" if subject else ""
    return Go(f"OK: the gates are open{waiting}", posture=now.posture.name, pending=subject and subject.kind)


def gather(home: Home, after_gate: bool = False) -> Failure | None:
    """Read the sources and run the concern commands, once a tick. Returns a source's failure."""
    handed_over = after_gate and within(home.ledger.state.gathered_at, HANDOVER, home.now)
    if handed_over:
        home.ledger.update(gathered_at=None)
    if home.gathered or not home.settings.enabled:
        return None
    home.gathered = True
    if home.settings.concerns["commands"] and not handed_over:
        from heartbeat.agenda.concern_commands import run_commands, take_in

        take_in(home, [listing.meant_for(home.options.person, "") for listing in run_commands(home)])
    return listen(home)


def clear_gates(home: Home, deaf: Failure | None) -> tuple[Situation, Subject | None]:
    """The first pending subject that passes, or None when small talk does. Otherwise it holds."""
    now, forced = situation(home), home.options.force
    candidates: list[Subject | None] = [*pending(home), None] if home.settings.enabled else [None]
    subject, hold = _first_to_pass(now, candidates, forced)
    check_hearing(home, deaf, subject if not hold else None)
    show_gates(home, now, subject.rank if subject else "", forced)
    if hold and not (home.previewing and hold.reason not in ("off", "paused")):
        raise hold
    return now, subject


def _first_to_pass(
    now: Situation, candidates: list[Subject | None], forced: bool
) -> tuple[Subject | None, Hold | None]:
    """If none does, the most pressing one with its hold."""
    holds = []
    for subject in candidates:
        if not (hold := next(gates.holds(now, subject.rank if subject else "", forced), None)):
            return subject, None
        holds.append(hold)
    return candidates[0], holds[0]


def check_hearing(home: Home, deaf: Failure | None, subject: Subject | None) -> None:
    """When we cannot tell whether the user is talking, only what is pressing goes out."""
    if deaf and not (subject and subject.rank in PRESSING):
        raise deaf
    if deaf:
        home.event("failed", deaf.reason, deaf.sentence)


def show_gates(home: Home, now: Situation, rank: str, forced: bool) -> None:
    if home.options.dry_run and not home.simulated and not any(name == "off" for name, _ in home.shown):
        for name, verdict in gates.explain(now, rank, forced):
            home.show(name, verdict)


def hold_if_off(home: Home) -> None:
    if not home.settings.enabled:
        raise gates.switched_off()
