"""Where things stand."""

from heartbeat.core import clock
from heartbeat.core.clock import DAY, FOREVER, SLOT
from heartbeat.core.outcome import Go
from heartbeat.core.remarks import in_english
from heartbeat.core.tick import Tick
from heartbeat.insight.columns import columns
from heartbeat.insight.conversation import ago, conversation
from heartbeat.insight.retelling import retold
from heartbeat.insight.wishes import next_reminders, set_in_chat
from heartbeat.language.remarks import Display
from heartbeat.policy import gates
from heartbeat.policy.gates import Situation
from heartbeat.policy.state import Intake, ModelBudget
from heartbeat.policy.timing import base_probability
from heartbeat.steps.beat import current_mode
from heartbeat.steps.run import Run
from heartbeat.store import concerns, messages
from heartbeat.store.home import Home
from heartbeat.store.masking import as_written
from heartbeat.subjects.subject import Scene
from heartbeat.subjects.undelivered import Undelivered, undelivered

MOST_HOPS = 100
MOST_SHOWN = 10


def status_of(run: Run) -> Go:
    scene = run.scene()
    home, tick, _, situation = scene
    settings, ledger, intake = situation.settings, home.ledger, home.ledger.state(Intake)
    found, mode = conversation(run, situation), current_mode(home, tick.now)
    hold = gates.first_hold(situation)
    next_at = None if intake.source_trouble else _next_possible(situation, mode)
    last = messages.last(ledger, tick.now + DAY)
    left = max(0, settings.limits.daily_cap - situation.sent_today)
    calls = ledger.state(ModelBudget).used_on(tick.day_start())
    waiting, promises = len(concerns.waiting(ledger, tick.now)), undelivered(scene)
    last_at, say = last.at if last else situation.last_sent, Display(settings.language)
    holding = say("status.holding", reason=hold.reason, why=hold.why) if hold else ""
    posture, policy = say.term(situation.posture.name), say.term(settings.timing.policy)
    sources = say.items(*(source.type for source in settings.sources))
    rows = {
        "state": say.clauses(say.term(found.state), holding),
        "posture": say("status.manner", posture=posture, mode=mode, policy=policy),
        "budget": say("status.left", left=left, cap=settings.limits.daily_cap, calls=calls),
        "heard": ago(say, tick, found.last_heard) or say("status.never_heard"),
        "sources": retold(say.language, intake.source_trouble) or sources,
        "last": say.items(ago(say, tick, last_at), f"{last.major} / {last.sub}" if last else ""),
        "next": _when(say, tick, next_at),
        "question": found.pending_question,
        "channel": _channel(say, scene),
        "concerns": say.clauses(
            say("status.waiting", count=waiting) if waiting else "", intake.concern_trouble
        ),
    }
    table = [(say(f"status.{name}"), text or say("status.none")) for name, text in rows.items()]
    table += [("", _promise(say, home, one)) for one in promises[:MOST_SHOWN]]
    if len(promises) > MOST_SHOWN:
        table.append(("", say("status.more", count=len(promises) - MOST_SHOWN)))
    reminders, chat = next_reminders(say, scene), set_in_chat(say, scene)
    never_heard = f"the user was heard {Display('en')('status.never_heard')}"
    return Go(
        columns([*table, *reminders.rows, *chat.rows]),
        **reminders.fields,
        **chat.fields,
        **found.as_json(tick),
        enabled=settings.enabled,
        hold=hold.reason if hold else None,
        posture=situation.posture.name,
        mode=mode,
        budget_left=left,
        model_calls_today=calls,
        last_message_at=tick.iso(last_at),
        next_possible_at=tick.iso(next_at),
        concerns_waiting=waiting,
        undelivered=[_as_json(home, one) for one in promises],
        concern_trouble=intake.concern_trouble or None,
        source_trouble=intake.source_trouble or None,
        channel=settings.channel.type,
        channel_trouble=situation.channel.trouble or None,
        note=None if situation.last_heard else never_heard,
    )


def _promise(say: Display, home: Home, one: Undelivered) -> str:
    name = say.aside(as_written(home, one.concern.title), one.concern.key)
    return say("marks.labelled", label=name, text=one.why)


def _as_json(home: Home, one: Undelivered) -> dict[str, str]:
    named = {"key": one.concern.key, "title": as_written(home, one.concern.title)}
    return named | {"state": one.why.code.label, "why": in_english(one.why)}


def _when(say: Display, tick: Tick, at: float | None) -> str:
    if not at:
        return say("status.not_soon")
    return say("status.now") if at == tick.now else tick.short(at)


def _next_possible(situation: Situation, mode_name: str) -> float | None:
    """When small talk could next go out, if the user does not write meanwhile."""
    zone, mode = situation.settings.timezone, situation.settings.modes[mode_name]
    tomorrow = clock.day_start(situation.at, zone, 1)
    if not mode.coefficient or not situation.settings.timing.coefficient:
        return None
    for _ in range(MOST_HOPS):
        ends = [hold.until or FOREVER for hold in gates.holds(situation)]
        if not base_probability(mode, clock.minute_of_day(clock.local(situation.at, zone))):
            ends.append(clock.slot_start(situation.at, zone) + SLOT)
        if not ends or max(ends) == FOREVER:
            return None if ends else situation.at
        ranks = situation.ranks_today if max(ends) < tomorrow else ()
        situation = situation._replace(at=max(ends), ranks_today=ranks, next_reminder=None)
    return None


def _channel(say: Display, scene: Scene) -> str:
    health, channel = scene.situation.channel, scene.home.settings.channel.type
    if not health.is_troubled:
        return channel
    key = "status.refused" if health.refusals else "status.unconfirmed"
    count, trouble = health.refusals or health.unknowns, retold(say.language, health.trouble)
    rests = scene.tick.now < health.rests_until
    rest = say("status.rests", time=scene.tick.short(health.rests_until)) if rests else ""
    return say.clauses(say(key, channel=channel, count=count, trouble=trouble), rest)
