"""Running and printing the doctor's checks."""

import json
import sys
from collections.abc import Callable

from heartbeat.core.outcome import Go, UsageError
from heartbeat.insight.columns import columns
from heartbeat.setup import doctor, proofs
from heartbeat.setup.doctor import FAIL, Finding
from heartbeat.steps.attempt import attempt
from heartbeat.store.home import Home, Options


def check_up(options: Options, send_test: bool) -> int:
    # The test goes first: its success clears the channel's record of trouble.
    tested = _findings(options, proofs.send_test) if send_test else []
    findings = _findings(options._replace(dry_run=True), doctor.examine) + tested
    findings = list(dict.fromkeys(findings))
    failed = list(dict.fromkeys(one.check for one in findings if one.status == FAIL))
    if options.json:
        verdict = {"outcome": "failed", "reason": failed[0]} if failed else {"outcome": "go", "reason": None}
        print(json.dumps(verdict | {"checks": [one._asdict() for one in findings]}, ensure_ascii=False))
    else:
        print(columns((one.status, one.check, one.detail + (one.fix and f". Fix: {one.fix}")) for one in findings))
    if failed:
        print(f"heartbeat: these checks failed: {', '.join(failed)}", file=sys.stderr)
    return 3 if failed else 0


def _findings(options: Options, find: Callable[[Home], list[Finding]]) -> list[Finding]:
    outcome, home = attempt(options, "doctor", lambda home: Go("", findings=find(home)))
    if isinstance(outcome, UsageError):
        raise outcome
    found = outcome.fields["findings"] if isinstance(outcome, Go) else [Finding(outcome.reason, FAIL, str(outcome))]
    return [one._replace(detail=home.masked(one.detail)) if home else one for one in found]
