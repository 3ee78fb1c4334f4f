"""roll: find the probability, roll the dice and open the beat."""

import json
from typing import Any

from heartbeat.core import clock
from heartbeat.core.outcome import Go, Hold
from heartbeat.core.values import Subject
from heartbeat.policy.gates import PRESSING, Situation
from heartbeat.steps.gate import clear_gates, gather
from heartbeat.steps.odds import current_mode, odds
from heartbeat.steps.upkeep import live_beat
from heartbeat.store import beats
from heartbeat.store.home import Home
from heartbeat.store.logs import PROBABILITY, month_of


def roll(home: Home, mode: str | None = None) -> Go:
    given = home.settings.mode_named(mode) if mode else None
    now, subject = clear_gates(home, gather(home, after_gate=True))
    if not subject and now.state.words_to_read and "default" in home.settings.models:
        from heartbeat.listen.reading import read_conversation

        _check_turn(home, None)
        read_conversation(home)
    mode = given or current_mode(home)
    fields: dict[str, Any] = {"mode": mode, "time_bucket": clock.bucket(home.moment)}
    with home.ledger.transaction():
        _check_turn(home, subject)
        if subject:
            beats.start(home.ledger, home.now, mode, home.options.force, "", subject)
            return Go(
                f"TRIGGERED: {subject.major} {subject.sub} needs no dice", **fields, probability=1.0, random_roll=None
            )
        outcome = _throw(home, now, mode, fields)
    if isinstance(outcome, Hold):
        raise outcome
    return outcome


def _skips_dice(home: Home) -> bool:
    return home.options.force or home.previewing


def _check_turn(home: Home, subject: Subject | None) -> None:
    if home.ledger.value("SELECT 1 FROM outbox"):
        raise Hold("busy", "a message is being delivered")
    if beat := live_beat(home):
        pushes = _skips_dice(home) or (subject and subject.rank in PRESSING)
        if not pushes or (beat.subject and beat.subject.rank in PRESSING):
            raise Hold("busy", "another beat is open", beat.began + home.settings.limits.timeout)
    slot = clock.slot_start(home.now, home.zone)
    if not subject and not _skips_dice(home) and beats.was_rolled(home.ledger, slot):
        raise Hold("already_rolled", "the dice were already rolled in this half hour", slot + clock.SLOT)


def _throw(home: Home, now: Situation, mode: str, fields: dict[str, Any]) -> Go | Hold:
    """A miss is returned and not raised, since it must not undo the transaction that uses the slot up."""
    chance, forced, moment = odds(home, now, mode), _skips_dice(home), home.moment
    by_score = home.settings.timing.policy == "score"
    thrown = None if by_score else int(home.dice("roll").random() * 10_000) / 10_000
    triggered = forced or (thrown or 0) < chance.probability
    fields |= {"probability": chance.probability, "random_roll": thrown}
    entry = {
        "timestamp": moment.isoformat(" ", "seconds")[:19],
        "weekday": clock.WEEKDAYS[home.settings.language][moment.weekday()],
        "time_bucket": fields["time_bucket"],
        "emotion_mode": mode,
        "probability": chance.probability,
        "random_roll": thrown,
        "triggered": triggered,
        "message_sent": False,
    }
    line = json.dumps(entry | chance.factors | ({"forced": True} if forced else {}), ensure_ascii=False)
    if not forced:
        home.ledger.put("rolls", (clock.slot_start(home.now, home.zone),))
    if triggered:
        beats.start(home.ledger, home.now, mode, home.options.force, line, None)
    home.logs.append(PROBABILITY, month_of(moment), line)
    account = (
        chance.why
        if by_score
        else f"rolled {thrown:g} against {chance.probability:.4g}" + (chance.why and f"; {chance.why}")
    )
    home.show("mode", f"{mode}, bucket {fields['time_bucket']}, posture {now.posture.name}")
    home.show("probability", _as_product(chance.probability, chance.factors))
    home.show("roll", account + "; the dice are skipped" * forced)
    if not triggered:
        return Hold("score" if by_score else "dice", account, None, **fields, **chance.factors)
    return Go(
        f"TRIGGERED: {mode} {fields['time_bucket']} {'forced' if forced else account}", **fields, **chance.factors
    )


def _as_product(probability: float, factors: dict[str, Any]) -> str:
    if "score" in factors:
        return f"{probability:g}, by score"
    return (
        f"{probability:.4g} = base {factors['base']:g} × mode coefficient {factors['mode_coefficient']:g}"
        f" × coefficient {factors['coefficient']:g} × {factors['policy']} factor {factors['policy_factor']:g}"
    )
