"""Running the doctor's checks, and wording what they find."""

import json
import sys
from collections.abc import Callable
from typing import NamedTuple

from heartbeat.core.outcome import Go, UsageError
from heartbeat.core.remarks import Remark, filled, in_english
from heartbeat.insight.columns import columns
from heartbeat.insight.retelling import retold
from heartbeat.language.phrases import table
from heartbeat.language.remarks import Display, filled_in, in_language
from heartbeat.setup import doctor, proofs
from heartbeat.setup.findings import Finding, Level
from heartbeat.steps.attempt import attempt
from heartbeat.steps.run import Options, Run, open_home
from heartbeat.store.home import Home


class Row(NamedTuple):
    check: str
    status: Level
    detail: str
    fix: str = ""


def check_up(options: Options, send_test: bool) -> int:
    home = open_home(options)
    say = Display("en" if options.json else home.settings.language)
    found = doctor.take_crons_place(home)
    # The test goes first: its success clears the channel's record of trouble.
    tested = _findings(options, proofs.send_test) if send_test else []
    first, *rest = _findings(options._replace(dry_run=True), doctor.examine)
    rows = list(dict.fromkeys(_worded(say, home, one) for one in (first, *found, *rest, *tested)))
    failed = list(dict.fromkeys(row.check for row in rows if row.status is Level.FAIL))
    if options.json:
        verdict = {"outcome": "failed" if failed else "go", "reason": next(iter(failed), None)}
        checks = {"checks": [row._asdict() for row in rows]}
        print(json.dumps(verdict | checks, ensure_ascii=False))
    else:
        print(columns((row.status, say.term(row.check), _with_fix(say, row)) for row in rows))
    if failed:
        complaint = say("doctor.failed", checks=say.items(*map(say.term, failed)))
        print(f"heartbeat: {complaint}", file=sys.stderr)
    return 3 if failed else 0


def _findings(options: Options, find: Callable[[Run], list[Remark]]) -> list[Remark | Row]:
    outcome, _ = attempt(options, "doctor", lambda run: Go("", findings=find(run)))
    if isinstance(outcome, UsageError):
        raise outcome
    if isinstance(outcome, Go):
        return list(outcome.fields["findings"])
    return [Row(outcome.reason, Level.FAIL, str(outcome))]


def _worded(say: Display, home: Home, found: Remark | Row) -> Row:
    row = found if isinstance(found, Row) else _as_row(say.language, found)
    return row._replace(detail=home.masked_for_logs(row.detail))


def _as_row(language: str, remark: Remark) -> Row:
    finding = remark.code
    assert isinstance(finding, Finding)
    if language == "en":
        detail, fix = in_english(remark), filled(finding.fix, remark.values)
        return Row(finding.label, finding.level, detail, fix)
    if isinstance(error := remark.values.get("error"), str):
        remark = finding(**{**remark.values, "error": retold(language, error)})
    fix = filled_in(language, table(language, "remarks")["fixes"].get(finding.name, ""), remark)
    return Row(finding.label, finding.level, in_language(language, remark), fix)


def _with_fix(say: Display, row: Row) -> str:
    return say("doctor.fix", detail=row.detail, fix=row.fix) if row.fix else row.detail
