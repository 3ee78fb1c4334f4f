"""roll: find the probability, roll the dice and open the beat."""

import json

from heartbeat.core import clock
from heartbeat.core.causes import Cause
from heartbeat.core.findings import Found
from heartbeat.core.outcome import Go, Hold
from heartbeat.core.remarks import Remark, in_english
from heartbeat.core.values import Rank
from heartbeat.policy import gates
from heartbeat.policy.gates import Situation
from heartbeat.policy.state import Intake
from heartbeat.policy.wishes import Wishes
from heartbeat.steps.beat import current_mode, live_beat, own_session, subject_of
from heartbeat.steps.gate import clear_gates, gather
from heartbeat.steps.odds import Odds, odds
from heartbeat.steps.run import Push, Run
from heartbeat.store import beats, messages, outbox
from heartbeat.store.beats import Beat, Stage
from heartbeat.store.logs import Log, month_of
from heartbeat.subjects.subject import Subject


def roll(run: Run, mode: str | None = None) -> Go:
    home = run.home
    given = home.settings.mode_named(mode) if mode else None
    source_failure = gather(run, after_gate=True)
    scene = run.scene()
    subject = clear_gates(run, scene, source_failure)
    mode = given or current_mode(home, run.tick.now)
    with home.ledger.transaction():
        _check_turn(run, subject)
        if subject and not (
            _gives_way(run, subject) and _small_talk_may_roll(run, scene.situation)
        ):
            return _open_for(run, subject, mode)
        outcome = _throw(run, scene.situation, mode)
        if subject and isinstance(outcome, Hold):
            return _open_for(run, subject, mode)
    if isinstance(outcome, Hold):
        raise outcome
    return outcome


def _check_turn(run: Run, subject: Subject | None) -> None:
    skips_dice = run.push is not Push.NONE
    if outbox.is_busy(run.home.ledger):
        raise Hold(Cause.DELIVERING())
    if beat := live_beat(run):
        rank = other.rank if (other := subject_of(beat)) else Rank.SMALL_TALK
        if not (subject and subject.rank.displaces(rank)) and (not skips_dice or rank.is_pressing):
            raise Hold(Cause.BEAT_IS_OPEN(), beat.began + run.home.settings.limits.timeout)
    if not subject and not skips_dice and beats.was_rolled(run.home.ledger, _slot(run)):
        raise Hold(Cause.ALREADY_ROLLED(), _slot(run) + clock.SLOT)


def _gives_way(run: Run, subject: Subject) -> bool:
    """Only until another message gets through. Its next try then delivers it or sets it aside."""
    if not subject.gives_way:
        return False
    last = messages.last(run.home.ledger, run.tick.now)
    return not last or last.at < subject.refused_at


def _small_talk_may_roll(run: Run, situation: Situation) -> bool:
    is_open = run.push is Push.NONE and not gates.first_hold(situation)
    can_hear = not run.home.ledger.state(Intake).source_trouble
    return is_open and can_hear and not beats.was_rolled(run.home.ledger, _slot(run))


def _open_for(run: Run, subject: Subject, mode: str) -> Go:
    beats.start(
        run.home.ledger, _beat(run, mode)._replace(stage=Stage.CHOSEN, subject=subject.stored())
    )
    return Go(
        f"TRIGGERED: {subject.major} {subject.sub} needs no dice",
        mode=mode,
        time_bucket=clock.bucket(run.tick.moment),
        probability=1.0,
        random_roll=None,
    )


def _throw(run: Run, situation: Situation, mode: str) -> Go | Hold:
    """A miss is returned, not raised: it must not undo the transaction that uses the slot up."""
    home, bucket, forced = run.home, clock.bucket(run.tick.moment), run.push is not Push.NONE
    chance = odds(home, situation, mode)
    # The score policy needs dice only to leave some messages out, at a slower pace.
    needs_dice = not chance.terms or 0 < chance.probability < 1
    thrown = int(run.tick.dice("roll").random() * 10_000) / 10_000 if needs_dice else None
    triggered = forced or (thrown or 0) < chance.probability
    line = _log_line(run, mode, chance, thrown, triggered)
    if not forced:
        beats.mark_rolled(home.ledger, _slot(run))
    if not triggered and chance.unslowed > (thrown or 0):
        home.ledger.change(Wishes, lambda wishes: wishes._replace(passed_over_at=run.tick.now))
    if triggered:
        beats.start(home.ledger, _beat(run, mode)._replace(roll_line=line))
    home.logs.append(Log.PROBABILITY, month_of(run.tick.moment), line)
    account = _account(chance, thrown)
    run.journal.show(Found.MODE(mode=mode, bucket=bucket, posture=situation.posture.name))
    product = Found.BY_SCORE if chance.terms else Found.PRODUCT
    run.journal.show(product(probability=chance.probability, **chance.factors))
    rolled_as = Found.ROLL_SKIPPED if forced else Found.ROLL_HIT if triggered else Found.ROLL
    run.journal.show(rolled_as(account=account, chance=chance.probability))
    rolled = {"mode": mode, "time_bucket": bucket, "probability": chance.probability}
    fields = rolled | {"random_roll": thrown} | chance.factors
    if not triggered:
        return Hold(account, None, **fields)
    return Go(f"TRIGGERED: {mode} {bucket} {'forced' if forced else in_english(account)}", **fields)


def _account(chance: Odds, thrown: float | None) -> Remark:
    if chance.terms:
        account, share = Cause.SCORE(**chance.terms), chance.terms["share_at_work"]
        return Cause.SCORE_AT_WORK(account=account, share=share) if share < 1 else account
    cause = Cause.LEARNED_DICE if chance.why else Cause.DICE
    return cause(thrown=thrown, chance=chance.probability, why=chance.why)


def _log_line(run: Run, mode: str, chance: Odds, thrown: float | None, triggered: bool) -> str:
    moment = run.tick.moment
    entry = {
        "timestamp": moment.isoformat(" ", "seconds")[:19],
        "weekday": clock.WEEKDAYS[run.home.settings.language][moment.weekday()],
        "time_bucket": clock.bucket(moment),
        "emotion_mode": mode,
        "probability": chance.probability,
        "random_roll": thrown,
        "triggered": triggered,
        "message_sent": False,
    }
    forced = {} if run.push is Push.NONE else {"forced": True}
    return json.dumps(entry | chance.factors | forced, ensure_ascii=False)


def _beat(run: Run, mode: str) -> Beat:
    return Beat(None, run.tick.now, Stage.ROLLED, mode, run.forced, session=own_session())


def _slot(run: Run) -> int:
    return clock.slot_start(run.tick.now, run.tick.zone)
