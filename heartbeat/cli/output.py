"""Printing an outcome and choosing the exit code. The entry point uses it without typer."""

import json
import os
import sys
import time
from contextlib import suppress
from datetime import UTC
from typing import Any

from heartbeat.core.causes import Cause
from heartbeat.core.clock import FOREVER, HOUR
from heartbeat.core.outcome import Failure, Go, Hold, UsageError
from heartbeat.core.parsing import parse_time, printable
from heartbeat.core.remarks import Remark, in_english
from heartbeat.core.tick import TICK_VARIABLE
from heartbeat.policy.gates import Verdict
from heartbeat.steps import chain
from heartbeat.steps.attempt import Outcome, Result, attempt
from heartbeat.steps.run import Options, Run
from heartbeat.store.event_lines import Event
from heartbeat.store.journal import Preview
from heartbeat.store.repeats import gist, is_time_for
from heartbeat.store.sent_lines import one_line

MAIL_EVERY = 6 * HOUR


def run_bare(arguments: list[str]) -> int | None:
    """`run` or a step with no argument and no option. None for anything else."""
    if len(arguments) != 1 or not chain.is_tick(name := arguments[0]):
        return None
    options = Options().for_caller()
    if name == "run":
        return report(attempt(options, name, chain.all_steps), options)
    return report(attempt(options, name, lambda run: chain.alone(run, name)), options)


def report(result: Result, options: Options) -> int:
    outcome, run = result
    if run and isinstance(outcome, Go | Hold) and sys.stdout.isatty() and not options.json:
        from heartbeat.cli.terminal import for_a_person  # Cron needs none of its words.

        print(text := for_a_person(outcome, run), end="\n" if text else "")
        return exit_code(outcome)
    if options.json:
        print(json.dumps(as_json(result), ensure_ascii=False))
    elif rows := _findings(run):
        width = max(len(name) for name, _ in rows)
        print("\n".join(f"  {name:{width}}  {one_line(finding)}" for name, finding in rows))
    if isinstance(outcome, UsageError | Failure):
        complain(options, _complaint(result))
    elif not options.json:
        line = outcome.line if isinstance(outcome, Go) else _hold_line(outcome, run)
        if line:
            print(line)
    return exit_code(outcome)


def complain(options: Options, complaint: str) -> None:
    """Cron mails it, so under a tick a minute a lasting trouble is told once in six hours."""
    is_mailed = os.environ.get(TICK_VARIABLE) and not (options.dry_run or sys.stderr.isatty())
    if not is_mailed or is_time_for(options.folder, gist(complaint), MAIL_EVERY, _now(options)):
        print(f"heartbeat: {complaint}", file=sys.stderr)


def _now(options: Options) -> float:
    """It must do without the settings, which may be the trouble."""
    if given := options.now or os.environ.get("HEARTBEAT_NOW"):
        with suppress(ValueError):
            return parse_time(given, UTC)
    return time.time()


def exit_code(outcome: Outcome) -> int:
    match outcome:
        case Go():
            return 0
        case Hold():
            return 1
        case UsageError():
            return 2
    return 3


def as_json(result: Result) -> dict[str, Any]:
    outcome, run = result
    rows = [{"check": name, "finding": finding} for name, finding in _findings(run)]
    checks = {"checks": rows} if rows else {}
    if isinstance(outcome, Go):
        return {"outcome": "go", "reason": None} | outcome.fields | checks
    if isinstance(outcome, Hold):
        held = {"outcome": "hold", "reason": outcome.reason, "detail": in_english(outcome.why)}
        until = {"until": at} if run and (at := run.tick.iso(outcome.until)) else {}
        return held | until | outcome.fields | checks
    reason = outcome.reason if isinstance(outcome, Failure) else "usage"
    return {"outcome": "failed", "reason": reason, "detail": _complaint(result)} | checks


def _findings(run: Run | None) -> list[tuple[str, str]]:
    """A dry run's rows, each a name and a sentence."""
    if not run or not isinstance(run.journal, Preview):
        return []
    worded = map(_worded, run.journal.rows)
    return [(name, run.home.masked_for_logs(sentence)) for name, sentence in worded]


def _worded(row: Remark | Verdict | Event) -> tuple[str, str]:
    if isinstance(row, Remark):
        return row.code.label, in_english(row)
    if isinstance(row, Event):
        return f"{row.outcome} {row.reason}", row.sentence or row.pairs
    if not row.hold:
        return row.gate, "pass"
    return row.gate, f"{'skipped' if row.is_skipped else 'HOLD'}: {in_english(row.hold.why)}"


def _complaint(result: Result) -> str:
    text = str(result.outcome)
    text = result.run.home.masked_for_logs(text) if result.run else text
    if isinstance(result.outcome, Failure):
        return one_line(text)
    return "\n".join(map(printable, text.split("\n")))  # It may quote what was typed.


def _hold_line(hold: Hold, run: Run | None) -> str:
    if hold.why.code is Cause.DUPLICATE:
        return one_line(f"DUPLICATE: {hold.fields['major']} {hold.fields['sub']}")
    line = one_line(f"HOLD {hold.reason}: {in_english(hold.why)}")
    if run and hold.until and hold.until != FOREVER:
        line += f" (until {run.tick.short(hold.until)})"
    return line
