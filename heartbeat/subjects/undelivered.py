"""Each promise that has not reached the user, with the reason, for `status` and `doctor`."""

from heartbeat.core.remarks import Code, Remark
from heartbeat.core.tuples import NamedTuple
from heartbeat.policy import gates
from heartbeat.policy.asked import asked_rank
from heartbeat.policy.concerns import Concern, priority
from heartbeat.policy.state import Intake
from heartbeat.policy.tries import Miss
from heartbeat.store import concerns
from heartbeat.subjects.kinds import WITHOUT_DICE
from heartbeat.subjects.promise import Promise
from heartbeat.subjects.subject import Scene
from heartbeat.subjects.task import waits_for_tomorrow


class Standing(Code):
    NEXT_TICK = "waiting", "it waits for its tick"
    HELD = "held", "held, since {hold}"
    ONE_A_DAY = "held", "held, since today's task message has gone out"
    NO_SOURCE = "held", "held, since a source cannot be read"
    REFUSED = "refused", "the channel refused it at {at}, and it will be tried again"
    RETRY = "unconfirmed", "sent at {at} and not confirmed; it will be tried again at {again}"
    UNCONFIRMED = "unconfirmed", "sent at {at}, but never confirmed"
    SET_ASIDE = "set_aside", "set aside at {at}: the channel refuses it, and takes other messages"
    EXPIRED = "expired", "expired unsaid at {at}"


class Undelivered(NamedTuple):
    concern: Concern
    why: Remark
    needs_attention: bool  # waiting alone may not bring it


def undelivered(scene: Scene) -> list[Undelivered]:
    """Those that were missed, and then those whose time has come."""
    ledger = scene.home.ledger
    missed = [Undelivered(one, _missed(scene, one), True) for one in concerns.missed(ledger)]
    shown = {one.concern.key for one in missed}
    return missed + [
        Undelivered(concern, _waiting(scene, concern), bool(concern.tries.refusals))
        for concern in sorted(concerns.waiting(ledger, scene.tick.now), key=priority)
        if concern.key not in shown
    ]


def _missed(scene: Scene, concern: Concern) -> Remark:
    tries, short = concern.tries, scene.tick.short
    at = short(tries.missed_at or scene.tick.now)
    if tries.retry_at:
        return Standing.RETRY(at=at, again=short(max(tries.retry_at, scene.tick.now)))
    standings = {Miss.SET_ASIDE: Standing.SET_ASIDE, Miss.EXPIRED: Standing.EXPIRED}
    return standings.get(tries.miss, Standing.UNCONFIRMED)(at=at)


def _waiting(scene: Scene, concern: Concern) -> Remark:
    if concern.tries.refused_at:
        return Standing.REFUSED(at=scene.tick.short(concern.tries.refused_at))
    promises = (kind for kind in WITHOUT_DICE if issubclass(kind, Promise))
    kind = next(kind for kind in promises if concern.kind in kind.concern_kinds)
    rank, situation = kind.rank_of(concern), scene.situation
    if concern.is_asked:
        rank = asked_rank(concern, situation.at, scene.tick.zone)
    if waits_for_tomorrow(scene, concern):
        return Standing.ONE_A_DAY()
    if hold := gates.first_hold(situation, rank):
        return Standing.HELD(hold=hold.why)
    source_failed = scene.home.ledger.state(Intake).source_trouble and not rank.cannot_wait
    return Standing.NO_SOURCE() if source_failed else Standing.NEXT_TICK()
