"""A step's outcome for a person at a terminal, in their language. A pipe gets the fixed English."""

from heartbeat.core.clock import FOREVER
from heartbeat.core.outcome import Go, Hold
from heartbeat.core.remarks import Remark
from heartbeat.insight.columns import columns
from heartbeat.insight.retelling import retold
from heartbeat.language.remarks import Display, in_language
from heartbeat.policy.gates import Verdict
from heartbeat.steps.run import Run
from heartbeat.store.event_lines import Event
from heartbeat.store.journal import Preview
from heartbeat.store.sent_lines import one_line

_FORCEABLE = (
    *("quiet", "idle", "cap", "cooldown", "absent", "backoff"),
    *("dice", "score", "not_yet", "already_rolled", "busy"),
)
_HINTS = dict.fromkeys(_FORCEABLE, "force") | {one: one for one in ("off", "paused", "no_beat")}


def for_a_person(outcome: Go | Hold, run: Run) -> str:
    say = Display(run.home.settings.language)
    found = run.journal.rows if isinstance(run.journal, Preview) else []
    rows = [
        ("", name, run.home.masked_for_logs(text))
        for name, text in (_row(say, one) for one in found)
    ]
    last = _hold(say, outcome, run) if isinstance(outcome, Hold) else _go(say, outcome, run)
    return "\n".join(filter(None, (columns(rows), last)))


def _go(say: Display, go: Go, run: Run) -> str:
    if run.home.keeps or "receipt" not in go.fields:
        return go.line
    text = " ".join(go.fields["text"].split())
    return say("step.would_send", channel=run.home.settings.channel.type, text=text)


def _hold(say: Display, hold: Hold, run: Run) -> str:
    ends = (
        hold.until and hold.until != FOREVER and say("why.until", time=run.tick.short(hold.until))
    )
    line = one_line(
        f"HOLD {hold.reason}: {say.aside(in_language(say.language, hold.why), ends or '')}"
    )
    return f"{line}\n{say(f'hint.{hint}')}" if (hint := _HINTS.get(hold.reason)) else line


def _row(say: Display, row: Remark | Verdict | Event) -> tuple[str, str]:
    if isinstance(row, Remark):
        return say.term(row.code.label), in_language(say.language, row)
    if isinstance(row, Event):
        name = f"{say.term(row.outcome, 'checks')} {say.term(row.reason, 'checks')}"
        return name, retold(say.language, row.sentence) or row.pairs
    name = say.term(row.gate, "checks")
    if not row.hold:
        return name, say("step.passes")
    return name, say("step.skipped" if row.is_skipped else "step.holds", why=row.hold.why)
