"""Printing an outcome and choosing the exit code. The entry point uses it without loading typer."""

import json
import sys
from typing import Any

from heartbeat.core import clock
from heartbeat.core.outcome import Failure, Go, Hold, UsageError
from heartbeat.steps.attempt import Result, Work, attempt
from heartbeat.store.home import Home, Options
from heartbeat.store.sent_lines import one_line

_NEXT = {
    "off": "Turn it on with `heartbeat config set enabled true`, and unset HEARTBEAT.",
    "paused": "End the pause with `heartbeat resume`.",
    "no_beat": "Preview it with --dry-run, or open a beat with `heartbeat roll --force`.",
}
_FORCEABLE = ("quiet", "idle", "cap", "cooldown", "dice", "score", "already_rolled", "busy", "absent", "backoff")


def perform(options: Options, name: str, work: Work) -> int:
    return report(attempt(options, name, work), options)


def report(result: Result, options: Options) -> int:
    outcome, home = result
    if options.json:
        print(json.dumps(as_json(result), ensure_ascii=False))
    elif home and home.shown:
        width = max(len(name) for name, _ in home.shown)
        print("\n".join(f"  {name:{width}}  {one_line(home.masked(finding))}" for name, finding in home.shown))
    if isinstance(outcome, UsageError | Failure):
        print(f"heartbeat: {_complaint(result)}", file=sys.stderr)
    elif not options.json and (line := outcome.line if isinstance(outcome, Go) else _hold_line(outcome, home)):
        print(line)
    return exit_code(result)


def exit_code(result: Result) -> int:
    return next(code for code, kind in enumerate((Go, Hold, UsageError, Failure)) if isinstance(result.outcome, kind))


def _complaint(result: Result) -> str:
    text = str(result.outcome)
    text = result.home.masked(text) if result.home else text
    return one_line(text) if isinstance(result.outcome, Failure) else text


def _hold_line(hold: Hold, home: Home | None) -> str:
    if hold.reason == "duplicate":
        return one_line(f"DUPLICATE: {hold.fields['major']} {hold.fields['sub']}")
    line = one_line(f"HOLD {hold.reason}: {hold.sentence}")
    if home and hold.until and hold.until != clock.FOREVER:
        line += f" (until {clock.short_time(hold.until, home.now, home.zone)})"
    hint = "To see a message anyway, add --force --dry-run." if hold.reason in _FORCEABLE else _NEXT.get(hold.reason)
    return f"{line}\n{hint}" if hint and sys.stdout.isatty() else line


def as_json(result: Result) -> dict[str, Any]:
    outcome, home = result
    checks = (
        {"checks": [{"check": name, "finding": home.masked(text)} for name, text in home.shown]}
        if home and home.shown
        else {}
    )
    if isinstance(outcome, Go):
        return {"outcome": "go", "reason": None} | outcome.fields | checks
    if isinstance(outcome, Hold):
        until = {"until": at} if home and (at := clock.iso(outcome.until, home.zone)) else {}
        return (
            {"outcome": "hold", "reason": outcome.reason, "detail": outcome.sentence} | until | outcome.fields | checks
        )
    return {"outcome": "failed", "reason": getattr(outcome, "reason", "usage"), "detail": _complaint(result)} | checks
