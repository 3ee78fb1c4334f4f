"""Checking a concern as it is handed in: by hand, by a command's row, or by a model's reading."""

import re
import zlib
from datetime import tzinfo
from typing import Any

from heartbeat.core.clock import DAY, MINUTE, day_start
from heartbeat.core.typed import DAYS_AHEAD, from_epoch, parse_duration, parse_time, plain
from heartbeat.policy.concerns import KINDS, Concern
from heartbeat.settings import readers as read

LONG_PAST = 60 * DAY
_LONGEST = {"key": 200, "title": 300, "detail": 1000, "action": 60, "url": 2000, "every": 100}


def read_concern(row: dict[str, Any], zone: tzinfo, now: float, durations_from: float | None = None) -> Concern:
    """Raises ValueError, naming each field that is wrong."""
    since = now if durations_from is None else durations_from
    given = {plain(name): value for name, value in row.items() if value not in (None, "")}
    if isinstance(action := given.get("action"), dict):
        given |= {"action": action.get("label") or "", "url": action.get("url") or given.get("url") or ""}
    readers: dict[str, read.Reader] = {name: _short_text(most) for name, most in _LONGEST.items()}
    readers |= {
        "kind": lambda value: read.choice(*KINDS)(re.sub("[- ]", "_", read.text(value))),
        "url": lambda value: value and read.url(_short_text(_LONGEST["url"])(value)),
        "amount": _amount,
        "currency": _currency,
        "due": lambda value: _time(value, zone, now, since),
        "expires": lambda value: _time(value, zone, now, since),
        "urgent": read.flag,
    }
    try:
        # A command's rows may carry more than we need.
        fields = read.table(dict, ["kind", "title"], **readers)(
            {name: given[name] for name in given if name in readers}
        )
    except read.Problems as problems:
        raise ValueError("; ".join(f"{path[0]}: {fix}" for path, fix in problems.found)) from None
    identity = f"{fields['title']} {fields.get('due')} {fields.get('every')} {fields.get('url')}"
    concern = Concern(**{"key": f"{fields['kind']}-{zlib.crc32(identity.encode()):08x}"} | fields)
    _check_together(concern)
    return concern


def _check_together(concern: Concern) -> None:
    if not concern.title or not concern.key:
        raise ValueError("title and key cannot be blank")
    if concern.amount is not None and not concern.currency:
        raise ValueError("amount: needs a currency, such as CNY or USD")
    if concern.kind == "due" and concern.due is None and not concern.every:
        raise ValueError("due: a reminder needs a time (due) or a recurrence (every)")
    if concern.every and concern.kind != "due":
        raise ValueError("every: only a concern of kind due recurs")
    if concern.urgent and concern.kind != "alert":
        raise ValueError("urgent: only an alert can be urgent")


def _short_text(most: int) -> read.Reader:
    def read_text(value: Any) -> str:
        text = read.text(value)
        if len(text) > most:
            raise ValueError(f"is over {most} characters; shorten it")
        return " ".join(re.sub("[\0-\x1f\x7f-\x9f\ud800-\udfff]", " ", text).split())

    return read_text


def _amount(value: Any) -> int:
    if not re.fullmatch(r"-?\d{1,15}", digits := plain(str(value))):
        raise ValueError("is in minor units; write 4400 for 44.00")
    return int(digits)


def _currency(value: Any) -> str:
    if not re.fullmatch("[A-Z]{3}", code := plain(read.text(value)).upper()):
        raise ValueError("is a three-letter code, such as CNY or USD")
    return "CNY" if code == "RMB" else code


def _time(value: Any, zone: tzinfo, now: float, durations_from: float) -> float:
    if isinstance(value, int | float) and (at := from_epoch(value)):
        return at
    text = read.text(value)
    try:
        return durations_from + parse_duration(text)
    except ValueError:
        at = parse_time(text, zone, now)
    if at >= now - MINUTE or any(word in plain(text) for word in DAYS_AHEAD):
        return at
    # What was left out is the next one: a time of day or weekday that has passed, or a date that is long past.
    if (tomorrow := parse_time(text, zone, day_start(now, zone, 1))) != at and tomorrow - now < 8 * DAY:
        return tomorrow
    return parse_time(text, zone, now + 365 * DAY) if now - at > LONG_PAST else at
