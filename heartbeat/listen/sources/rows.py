"""Transcript rows: which are a human's words, and when they were written."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import tzinfo
from typing import Any

from heartbeat.core.outcome import Failure
from heartbeat.core.parsing import AmbiguousDate, from_epoch, parse_time, plain
from heartbeat.core.values import Role, Turn
from heartbeat.listen.sources import Poll

MAX_LINE = 5_000_000
_GARBLED = "not UTF-8"
_ROLES = {"user": Role.USER, "human": Role.USER, "assistant": Role.ASSISTANT, "ai": Role.ASSISTANT}
# Patterns stay text until they are used: most ticks read no row.
_MACHINE = (
    # The whole text is a marker: a message that only quotes one is the user's.
    r"(?:\[OpenClaw [a-z ]+\]|\[?heartbeat(?:[ _](?:poll|ok|tick|"
    r"check))?\]?|NO_REPLY|IDLE_MARK|\[SILENT\])\s*\Z"
    r"|\[cron:[^\]\n]*\]|Read HEARTBEAT\.md(?=[^\0]*HEARTBEAT_OK| if it exists)"
    r"|A new session was started via|Pre-compaction memory flush"
    r"|A scheduled reminder has been triggered|An async command you ran earlier has completed"
    r"|(?:[【\[]心跳[^】\]\n]{0,12}[】\]]|\[heartbeat[^\]\n]{0,20}\]"
    r"|\[(?:tool|function)[ _](?:result|output|response)[^\]\n]*\]|[【\[]工具[^】\]\n]{0,6}[】\]])"
    r"(?![^\n]{0,40}(?:什么|什麼|啥|[?？]\s*\Z))"
    r"|<(?:tool_result|tool_response|function_results|system-reminder|local-command-stdout|task-notification)\b"
    r"|Exec (?:completed|finished|failed) \("
)
_SCHEDULED = r"\nCurrent time: [^\n]*\([\w/+-]+\)[^\n]*\s*\Z"
_ENVELOPE = (
    r"System(?: \(untrusted\))?: \[[^\]\n]+\][^\n]*\n*"
    r"|[^\n]{1,80}\(untrusted[^)\n]*\):\n```json\n(?P<info>[^`]*)\n```\s*"
    r"|\[(?:[A-Z]\w+ [^\]\n]{0,80})?[A-Z][a-z]{2} \d{4}-\d\d-\d\d \d\d:\d\d[^\]\n]*\] ?"
)


class Unreadable(Exception):
    """A row that cannot be used. Its message never quotes the row."""


def turns_in(poll: Poll, name: str, lines: Iterable[bytes | None], whole: bool) -> Iterator[Turn]:
    """None stands for a line that was too long.

    With `whole`, a transcript with no usable row is a failure.
    """
    skipped, usable, clean = Counter[str](), False, 0
    for line in lines:
        try:
            if line is None:
                raise Unreadable("over 5 MB")
            if line.strip():
                turn = read_row(_object(line), poll.home.zone)
                usable = usable or turn is not None
                yield from [turn] if turn else ()
                # Its time still counts, and a stray byte must not hide the words around it.
                if turn and turn.text.count("\ufffd") > 1 and "\ufffd".encode() not in line:
                    raise Unreadable(_GARBLED)
                clean += not line.isascii()
        except Unreadable as trouble:
            skipped[str(trouble)] += 1
    account = ", ".join(f"{count} {trouble}" for trouble, count in skipped.items())
    if whole and skipped[_GARBLED] > clean:
        raise Failure("source", f"{name} is not UTF-8 text; save it as UTF-8")
    if whole and not usable and set(skipped) - {"over 5 MB"}:
        raise Failure(
            "source",
            f"{name} has no usable row ({account}); each line must be JSON with role, "
            "content and timestamp",
        )
    if skipped:
        poll.journal.event("skipped", "source", f"lines of {name}: {account}")


def read_row(row: dict[str, Any], zone: tzinfo) -> Turn | None:
    inner = row["message"] if isinstance(row.get("message"), dict) else {}
    fields = {name.lower(): value for name, value in (row | inner).items()}
    if "role" not in fields and fields.get("type", "message") == "message":
        raise Unreadable("with no role")
    role = _ROLES.get(plain(str(fields.get("role"))))
    if not role or _is_machine_made(fields):
        return None
    if "content" not in fields and "text" not in fields:
        raise Unreadable("with no content")
    text, sender = _text(fields.get("content", fields.get("text"))), _sender(fields)
    if role is Role.USER:
        text, named = _unwrapped(text)
        sender = sender or named
    if not text or (
        role is Role.USER and (re.match(_MACHINE, text, re.I) or re.search(_SCHEDULED, text[-300:]))
    ):
        return None
    stamp = next(
        (fields[name] for name in ("timestamp", "time", "created_at", "ts") if fields.get(name)),
        None,
    )
    return Turn(instant(stamp, zone), role, text, sender if role is Role.USER else "")


def instant(stamp: Any, zone: tzinfo) -> float:
    try:
        seconds = float(stamp)
    except TypeError, ValueError, OverflowError:
        try:
            return parse_time(str(stamp), zone)
        except ValueError as error:
            raise Unreadable(
                "with an ambiguous date"
                if isinstance(error, AmbiguousDate)
                else "with no readable time"
            ) from None
    if at := from_epoch(seconds):
        return at
    raise Unreadable("with no readable time")


def parse_line(line: bytes) -> Any:
    """JSON, but for the comma that someone typing rows by hand leaves at the end."""
    text = line.decode("utf-8-sig", "replace").rstrip().removesuffix(",")
    body = text.removesuffix("}").rstrip()
    return json.loads(body[:-1] + "}" if text.endswith("}") and body.endswith(",") else text)


def _object(line: bytes) -> dict[str, Any]:
    try:
        row = parse_line(line)
    except ValueError, RecursionError:
        raise Unreadable("not JSON") from None
    if not isinstance(row, dict):
        raise Unreadable("not an object")
    return row


def _is_machine_made(fields: dict[str, Any]) -> bool:
    provenance, openclaw = fields.get("provenance"), fields.get("__openclaw")
    if isinstance(provenance, dict) and provenance.get("kind") != "external_user":
        return True
    # A script's `openclaw agent` prompt came through no channel and no web chat.
    if isinstance(openclaw, dict) and "idempotencykey" in fields and fields["role"] == "user":
        return not (openclaw.get("senderId") or openclaw.get("transport") or provenance)
    return fields.get("ismeta") is True or fields.get("model") in (
        "delivery-mirror",
        "gateway-injected",
    )


def _text(content: Any) -> str:
    if isinstance(content, list):
        # A picture or a recording with no caption still shows that they were there.
        pictures = [
            block
            for block in content
            if isinstance(block, dict) and block.get("type") in ("image", "image_url", "audio")
        ]
        return "\n".join(filter(None, map(_text, content))) or ("[media]" if pictures else "")
    if isinstance(content, dict):
        return (
            _text(content.get("text"))
            if content.get("type", "text") in ("text", "input_text", "output_text")
            else ""
        )
    return str(content).strip() if isinstance(content, str | int | float) else ""


def _sender(fields: dict[str, Any]) -> str:
    openclaw = fields.get("__openclaw")
    given = [openclaw.get("senderId")] if isinstance(openclaw, dict) else []
    sender = next(
        filter(
            None,
            given + [fields.get(name) for name in ("sender_id", "senderid", "sender", "user_id")],
        ),
        "",
    )
    return str(sender.get("id", "") if isinstance(sender, dict) else sender)


def _unwrapped(text: str) -> tuple[str, str]:
    """Without what older OpenClaw versions put in front of the user's words; and the sender named
    there.
    """
    start, sender = 0, ""
    while envelope := re.compile(_ENVELOPE).match(text, start):
        start = envelope.end()
        if named := re.search(r'"sender_id": *"?([^",\s]+)', envelope["info"] or ""):
            sender = named[1]
    return text[start:].strip(), sender
