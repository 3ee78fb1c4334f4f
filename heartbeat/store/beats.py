"""The open beat. Each change is a compare-and-set, so of two racing steps only one goes on."""

import json
from enum import StrEnum, auto
from typing import Any

from heartbeat.core.tuples import NamedTuple
from heartbeat.core.values import Card, Draft
from heartbeat.store.ledger import Ledger

StoredSubject = dict[str, Any]
"""A subject's fields. Only its own class, in the folder subjects, reads them."""


class Stage(StrEnum):
    ROLLED = auto()
    CHOSEN = auto()
    COMPOSING = auto()
    COMPOSED = auto()


class Beat(NamedTuple):
    """One attempt to speak, handed from step to step."""

    id: int | None
    began: float
    stage: Stage
    mode: str
    forced: bool = False
    roll_line: str = ""
    session: int | None = None  # the process session of the chain that opened it
    is_told: bool = False  # `topic` has told that chain what it is about
    subject: StoredSubject | None = None
    draft: Draft | None = None


def pack_subject(subject: StoredSubject | None) -> str | None:
    return None if subject is None else json.dumps(subject, ensure_ascii=False)


def pack_draft(draft: Draft | None) -> str | None:
    if draft is None:
        return None
    nested = {"card": draft.card and draft.card._asdict(), "made_with": dict(draft.made_with)}
    return json.dumps(draft._asdict() | nested, ensure_ascii=False)


def unpack_draft(packed: str) -> Draft:
    fields = json.loads(packed)
    card = fields["card"] and Card(**fields["card"])
    return Draft(**fields | {"card": card, "uses_up": tuple(fields["uses_up"])})


def current(ledger: Ledger) -> Beat | None:
    beat: Any = next(iter(ledger.select(Beat, "beat")), None)
    if beat is None:
        return None
    unpacked: Beat = beat._replace(
        subject=beat.subject and json.loads(beat.subject),
        draft=beat.draft and unpack_draft(beat.draft),
    )
    return unpacked


def start(ledger: Ledger, beat: Beat) -> None:
    """It takes the place of any that is open."""
    if earlier := current(ledger):
        abandon(ledger, earlier)
    ledger.run("DELETE FROM lost_beats WHERE session = ?", (beat.session,))
    ledger.put("beat", beat._asdict() | {"subject": pack_subject(beat.subject)})


def advance(ledger: Ledger, old: Beat, new: Beat) -> bool:
    query = "UPDATE beat SET stage = ?, subject = ?, draft = ? WHERE id = ? AND stage = ?"
    values = (new.stage, pack_subject(new.subject), pack_draft(new.draft), old.id, old.stage)
    return ledger.run(query, values).rowcount == 1


def mark_told(ledger: Ledger, beat: Beat) -> None:
    ledger.run("UPDATE beat SET is_told = 1 WHERE id = ?", (beat.id,))


def close(ledger: Ledger, beat: Beat) -> bool:
    query = "DELETE FROM beat WHERE id = ? AND stage = ?"
    return ledger.run(query, (beat.id, beat.stage)).rowcount == 1


def abandon(ledger: Ledger, beat: Beat) -> bool:
    """Close it behind its chain's back, and note that the chain has lost it."""
    with ledger.transaction():
        if beat.session is not None:
            ledger.put("lost_beats", {"session": beat.session, "began": beat.began})
        return close(ledger, beat)


def has_lost_one(ledger: Ledger, session: int) -> bool:
    return bool(ledger.value("SELECT 1 FROM lost_beats WHERE session = ?", session))


def was_rolled(ledger: Ledger, slot: int) -> bool:
    return bool(ledger.value("SELECT 1 FROM rolls WHERE slot = ?", slot))


def mark_rolled(ledger: Ledger, slot: int) -> None:
    ledger.put("rolls", {"slot": slot})
