"""Where things stand."""

from heartbeat.core import clock
from heartbeat.core.clock import DAY, FOREVER, SLOT
from heartbeat.core.outcome import Go
from heartbeat.core.remarks import in_english
from heartbeat.core.tick import Tick
from heartbeat.insight.columns import columns
from heartbeat.insight.conversation import ago, conversation
from heartbeat.insight.wishes import next_reminders, set_in_chat
from heartbeat.policy import gates
from heartbeat.policy.gates import Situation
from heartbeat.policy.state import ChannelHealth, Intake, ModelBudget
from heartbeat.policy.timing import base_probability
from heartbeat.steps.beat import current_mode
from heartbeat.steps.run import Run
from heartbeat.store import concerns, messages
from heartbeat.store.masking import as_written
from heartbeat.subjects.subject import Scene
from heartbeat.subjects.undelivered import undelivered

MOST_HOPS = 100
MOST_SHOWN = 10
NEVER_HEARD = (
    "never, so nothing counts as ignored, nothing is learned and no tracked question is asked"
)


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
    waiting, promises = len(concerns.waiting(ledger, tick.now)), _undelivered(scene)
    holding = f"; holding ({hold.reason}): {in_english(hold.why)}" if hold else ""
    about = f", {last.major} / {last.sub}" if last else ""
    last_at = last.at if last else situation.last_sent
    rows = {
        "state": f"{found.state}{holding}",
        "posture": f"{situation.posture.name}; mode {mode}; policy {settings.timing.policy}",
        "budget": f"{left} of {settings.limits.daily_cap} messages left today;"
        f" {calls} model calls made",
        "user last heard": found.heard_ago or NEVER_HEARD,
        "sources": intake.source_trouble or ", ".join(source.type for source in settings.sources),
        "last message": ago(tick, last_at) + about,
        "next possible": _when(tick, next_at),
        "pending question": found.pending_question,
        "channel": settings.channel.type + _channel_trouble(tick, situation.channel),
        "concerns": "; ".join(
            filter(None, (f"{waiting} waiting" if waiting else "", intake.concern_trouble))
        ),
    }
    table = [(name, text or "none") for name, text in rows.items()]
    table += [("", f"{one['title']} ({one['key']}): {one['why']}") for one in promises[:MOST_SHOWN]]
    if len(promises) > MOST_SHOWN:
        table.append(("", f"and {len(promises) - MOST_SHOWN} more; --json lists them all"))
    reminders, chat = next_reminders(scene), set_in_chat(scene)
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
        undelivered=promises,
        concern_trouble=intake.concern_trouble or None,
        source_trouble=intake.source_trouble or None,
        channel=settings.channel.type,
        channel_trouble=situation.channel.trouble or None,
        note=None if situation.last_heard else f"the user was heard {NEVER_HEARD}",
    )


def _undelivered(scene: Scene) -> list[dict[str, str]]:
    return [
        {
            "key": one.concern.key,
            "title": as_written(scene.home, one.concern.title),
            "state": one.why.code.label,
            "why": in_english(one.why),
        }
        for one in undelivered(scene)
    ]


def _when(tick: Tick, at: float | None) -> str:
    if not at:
        return "not until something changes"
    return "now" if at == tick.now else tick.short(at)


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


def _channel_trouble(tick: Tick, health: ChannelHealth) -> str:
    if not health.is_troubled:
        return ""
    what = "refused" if health.refusals else "did not confirm"
    rests = tick.now < health.rests_until
    rest = f"; backing off until {tick.short(health.rests_until)}" if rests else ""
    return f" {what} the last {health.refusals or health.unknowns}: {health.trouble}{rest}"
