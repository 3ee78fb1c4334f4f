"""The open beat. Each change is a compare-and-set, so of two racing steps only one goes on."""

import json
from typing import Any

from heartbeat.core.values import Beat, Draft, Subject
from heartbeat.store.ledger import Ledger

_ENCODER = json.JSONEncoder(ensure_ascii=False)


def pack(value: tuple[Any, ...] | None) -> str | None:
    return None if value is None else _ENCODER.encode(value)


def current(ledger: Ledger) -> Beat | None:
    row = ledger.run("SELECT * FROM beat").fetchone()
    if not row:
        return None
    number, began, stage, mode, forced, roll_line, subject, draft = row
    subject, draft = subject and Subject(*json.loads(subject)), draft and Draft(*json.loads(draft))
    return Beat(number, began, stage, mode, forced, roll_line, subject, draft)


def start(ledger: Ledger, began: float, mode: str, forced: bool, roll_line: str, subject: Subject | None) -> None:
    ledger.run("DELETE FROM beat")
    ledger.put("beat", (None, began, "chosen" if subject else "rolled", mode, forced, roll_line, pack(subject), None))


def advance(ledger: Ledger, old: Beat, new: Beat) -> bool:
    change = "UPDATE beat SET stage = ?, subject = ?, draft = ? WHERE id = ? AND stage = ?"
    return ledger.run(change, (new.stage, pack(new.subject), pack(new.draft), old.id, old.stage)).rowcount == 1


def close(ledger: Ledger, beat: Beat) -> bool:
    return ledger.run("DELETE FROM beat WHERE id = ? AND stage = ?", (beat.id, beat.stage)).rowcount == 1


def was_rolled(ledger: Ledger, slot: int) -> bool:
    return bool(ledger.value("SELECT 1 FROM rolls WHERE slot = ?", slot))
