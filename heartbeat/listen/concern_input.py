"""Checking a concern as it is handed in: by hand, or by a command's row.

What is accepted here can be sent.
"""

import re
import zlib
from collections.abc import Callable
from datetime import tzinfo
from typing import Any

from heartbeat.core.clock import DAY, MINUTE, day_start, local
from heartbeat.core.parsing import from_epoch, parse_duration, plain
from heartbeat.language.credentials import is_safe_link
from heartbeat.language.text import normal
from heartbeat.language.times.instants import Outlook, read_instant
from heartbeat.policy.concerns import Concern, Kind
from heartbeat.policy.recurrence import USUAL_HOUR
from heartbeat.settings import readers as read
from heartbeat.store.home import Home

LONG_PAST = 60 * DAY
_LONGEST = {"key": 200, "title": 300, "detail": 1000, "action": 60, "url": 2000, "every": 100}


def read_concern(home: Home, row: dict[str, Any], now: float, is_listed: bool = False) -> Concern:
    """Raises ValueError, naming each field that is wrong.

    In a row that a command lists (`is_listed`), a time of day that has passed is still today's.
    """
    given = {plain(name): value for name, value in row.items() if value not in (None, "")}
    if isinstance(action := given.get("action"), dict):
        link = action.get("url") or given.get("url") or ""
        given |= {"action": action.get("label") or "", "url": link}
    is_reminder = plain(str(given.get("kind"))) == Kind.DUE
    outlook = Outlook(
        usual_hour=0,
        grace=now - day_start(now, home.zone) if is_listed else MINUTE,
        grace_for_dates=0 if is_reminder and not is_listed else LONG_PAST,
    )
    fields = _checked(home, given, lambda value: _time(value, home.zone, now, outlook))
    due = _lasting_form(given["due"], home.zone, now) if is_listed and "due" in given else None
    identity = (
        f"{fields['title']} {due or fields.get('due')} {fields.get('every')} {fields.get('url')}"
    )
    fields.setdefault("key", f"{fields['kind']}-{zlib.crc32(identity.encode()):08x}")
    if is_reminder and "due" in given:  # A deadline's day begins at midnight, and its own at nine.
        fields["due"] = _time(given["due"], home.zone, now, outlook._replace(usual_hour=USUAL_HOUR))
    concern = Concern(**fields)
    _check_together(concern)
    if is_listed:
        due_text, expires_text = (str(given.get(name, "")) for name in ("due", "expires"))
        return concern._replace(due_text=due_text, expires_text=expires_text)
    return concern


def is_relative(text: str, zone: tzinfo, now: float) -> bool:
    """Whether it names another time when it is read at another, as "2h" and "10:00" do."""
    if text.replace(".", "", 1).isdecimal():
        return False
    return _time(text, zone, now, Outlook()) != _time(text, zone, now + 400 * DAY, Outlook())


def _lasting_form(due: Any, zone: tzinfo, now: float) -> str | float | None:
    """What identifies a relative time from tick to tick. None for a fixed one."""
    if not is_relative(str(due), zone, now):
        return None
    try:
        return parse_duration(str(due))
    except ValueError:
        return plain(str(due))


def _checked(home: Home, given: dict[str, Any], time: Callable[[Any], float]) -> dict[str, Any]:
    readers: dict[str, read.Reader] = {name: _short_text(most) for name, most in _LONGEST.items()}
    readers |= {
        "kind": lambda value: read.member_of(Kind)(re.sub("[- ]", "_", read.text(value))),
        "url": lambda value: value and _link(home, value),
        "amount": _amount,
        "currency": _currency,
        "due": time,
        "expires": time,
        "urgent": read.flag,
    }
    known = {name: given[name] for name in given if name in readers}  # A row may carry more.
    try:
        return dict(read.table(dict, ["kind", "title"], **readers)(known))
    except read.Problems as problems:
        raise ValueError("; ".join(f"{one.key}: {one.fix}" for one in problems.found)) from None


def _check_together(concern: Concern) -> None:
    if not normal(concern.title).strip() or not concern.key:
        raise ValueError("title and key cannot be blank")
    if concern.amount is not None and not concern.currency:
        raise ValueError("amount: needs a currency, such as CNY or USD")
    if concern.kind is Kind.DUE and concern.due is None and not concern.every:
        raise ValueError("due: a reminder needs a time (due) or a recurrence (every)")
    if concern.kind is Kind.DUE and concern.expires and concern.expires <= (concern.due or 0):
        raise ValueError("expires: is not after its due time, so it could never be said")
    if concern.every and concern.kind is not Kind.DUE:
        raise ValueError("every: only a concern of kind due recurs")
    if concern.urgent and concern.kind is not Kind.ALERT:
        raise ValueError("urgent: only an alert can be urgent")


def _short_text(most: int) -> read.Reader:
    def read_text(value: Any) -> str:
        text = read.text(value)
        if len(text) > most:
            raise ValueError(f"is over {most} characters; shorten it")
        return " ".join(re.sub("[\0-\x1f\x7f-\x9f\ud800-\udfff]", " ", text).split())

    return read_text


def _link(home: Home, value: Any) -> str:
    url = read.url(_short_text(_LONGEST["url"])(value))
    if not is_safe_link(url, home.secrets.in_messages):
        raise ValueError("holds a login, a key or one of the settings' secrets; leave that out")
    return url


def _amount(value: Any) -> int:
    if not re.fullmatch(r"-?\d{1,15}", digits := plain(str(value))):
        raise ValueError("is in minor units; write 4400 for 44.00")
    return int(digits)


def _currency(value: Any) -> str:
    if not re.fullmatch("[A-Z]{3}", code := plain(read.text(value)).upper()):
        raise ValueError("is a three-letter code, such as CNY or USD")
    return "CNY" if code == "RMB" else code


def _time(value: Any, zone: tzinfo, now: float, outlook: Outlook) -> float:
    if isinstance(value, int | float) and (at := from_epoch(value)):
        return at
    return read_instant(read.text(value), local(now, zone), outlook).timestamp()
