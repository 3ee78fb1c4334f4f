"""The summary of `run --all`."""

import json
import sys
from collections import Counter

from heartbeat.cli.output import as_json
from heartbeat.cli.progress import with_progress
from heartbeat.core.outcome import Go, Hold, UsageError
from heartbeat.steps.attempt import Result
from heartbeat.steps.sweep import people, sweep
from heartbeat.store.home import Options
from heartbeat.store.sent_lines import one_line


def run_all(options: Options, seconds: float | None) -> int:
    count = len(people(options.root))
    if not count:
        raise UsageError("there are no people to sweep; add one with `heartbeat people add NAME`")
    outcomes = dict(sorted(with_progress(sweep(options, seconds), count, "Sweeping")))
    sent = sum(isinstance(outcome, Go) for outcome in outcomes.values())
    held = Counter(outcome.reason for outcome in outcomes.values() if isinstance(outcome, Hold))
    failed = {name: outcome for name, outcome in outcomes.items() if not isinstance(outcome, Go | Hold)}
    for name, failure in failed.items():
        print(one_line(f"heartbeat: {name}: {failure}"), file=sys.stderr)
    if options.json:
        verdict = {"outcome": "failed", "reason": "people"} if failed else {"outcome": "go", "reason": None}
        counts = {"sent": sent, "held": held.total(), "failed": len(failed), "reasons": held}
        each = {name: as_json(Result(outcome, None)) for name, outcome in outcomes.items()}
        print(json.dumps(verdict | counts | {"people": each}, ensure_ascii=False))
    else:
        reasons = ", ".join(f"{reason} {times}" for reason, times in held.most_common())
        went = "would be sent" if options.dry_run else "sent"
        print(f"SWEPT {count}: {sent} {went}, {held.total()} held{reasons and f' ({reasons})'}, {len(failed)} failed")
    return 3 if failed else 0
