"""Running the doctor's checks, and wording what they find."""

import json
import sys
from collections.abc import Callable
from typing import NamedTuple

from heartbeat.core.outcome import Go, UsageError
from heartbeat.core.remarks import Remark, filled, in_english
from heartbeat.insight.columns import columns
from heartbeat.setup import doctor, proofs
from heartbeat.setup.findings import Finding, Level
from heartbeat.steps.attempt import attempt
from heartbeat.steps.run import Options, Run


class Row(NamedTuple):
    check: str
    status: Level
    detail: str
    fix: str = ""


def check_up(options: Options, send_test: bool) -> int:
    # The test goes first: its success clears the channel's record of trouble.
    tested = _rows(options, proofs.send_test) if send_test else []
    rows = list(dict.fromkeys(_rows(options._replace(dry_run=True), doctor.examine) + tested))
    failed = list(dict.fromkeys(row.check for row in rows if row.status is Level.FAIL))
    if options.json:
        verdict = {"outcome": "failed" if failed else "go", "reason": next(iter(failed), None)}
        checks = {"checks": [row._asdict() for row in rows]}
        print(json.dumps(verdict | checks, ensure_ascii=False))
    else:
        print(columns((row.status, row.check, _with_fix(row)) for row in rows))
    if failed:
        print(f"heartbeat: these checks failed: {', '.join(failed)}", file=sys.stderr)
    return 3 if failed else 0


def _rows(options: Options, find: Callable[[Run], list[Remark]]) -> list[Row]:
    outcome, run = attempt(options, "doctor", lambda run: Go("", findings=find(run)))
    if isinstance(outcome, UsageError):
        raise outcome
    if isinstance(outcome, Go):
        rows = list(map(_worded, outcome.fields["findings"]))
    else:
        rows = [Row(outcome.reason, Level.FAIL, str(outcome))]
    return [
        row._replace(detail=run.home.masked_for_logs(row.detail)) if run else row for row in rows
    ]


def _worded(remark: Remark) -> Row:
    finding = remark.code
    assert isinstance(finding, Finding)
    return Row(finding.label, finding.level, in_english(remark), filled(finding.fix, remark.values))


def _with_fix(row: Row) -> str:
    return f"{row.detail}. Fix: {row.fix}" if row.fix else row.detail
