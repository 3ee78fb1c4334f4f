"""Messages that went out, and the outbox of those whose receipt or sent line is still owed."""

import json
import os
from datetime import tzinfo
from typing import NamedTuple

from heartbeat.core.clock import DAY, day_start
from heartbeat.core.values import Draft, Message, Subject
from heartbeat.policy.posture import ANSWER_WINDOW, PROMPT_ANSWER, Answers
from heartbeat.store.beats import pack
from heartbeat.store.ledger import Ledger

_SELECT = f"SELECT {', '.join(Message._fields)} FROM messages"


class Owed(NamedTuple):
    id: str
    line: str
    log_offset: int  # the sent log's size at the claim: the line, if written, is after it
    roll_line: str
    subject: Subject
    draft: Draft


def between(ledger: Ledger, start: float, end: float) -> list[Message]:
    return [Message._make(row) for row in ledger.run(f"{_SELECT} WHERE at >= ? AND at < ? ORDER BY at", (start, end))]


def on_day_of(ledger: Ledger, at: float, zone: tzinfo) -> list[Message]:
    return between(ledger, day_start(at, zone), day_start(at, zone, 1))


def latest(ledger: Ledger, until: float, count: int = 1) -> list[Message]:
    """Newest first."""
    rows = ledger.run(f"{_SELECT} WHERE at <= ? ORDER BY at DESC, id DESC LIMIT ?", (until, count))
    return [Message._make(row) for row in rows]


def find(ledger: Ledger, name: str) -> Message | None:
    """By our id, or else by the platform's."""
    row = ledger.run(f"{_SELECT} WHERE id = ?", (name,)).fetchone()
    row = row or ledger.run(f"{_SELECT} WHERE platform_id = ? ORDER BY at DESC", (name,)).fetchone()
    return Message._make(row) if row else None


def new_id(ledger: Ledger, at: float) -> str:
    """Messages of one instant, which a fixed clock makes, sort by their ids in the order that they went out."""
    earlier = ledger.value("SELECT count(*) FROM messages WHERE at = ?", at)
    return f"{0xA0 + min(earlier, 0x5F):x}{os.urandom(5).hex()}"


def claim(ledger: Ledger, message: Message, head: str, owed: Owed) -> None:
    ledger.put("messages", (*message, head, json.dumps(owed.draft.made_with, ensure_ascii=False)))
    ledger.put("outbox", (*owed[:4], pack(owed.subject), pack(owed.draft)))


def outbox(ledger: Ledger) -> list[Owed]:
    return [
        Owed(name, line, offset, roll_line, Subject(*json.loads(subject)), Draft(*json.loads(draft)))
        for name, line, offset, roll_line, subject, draft in ledger.run("SELECT * FROM outbox").fetchall()
    ]


def withdraw(ledger: Ledger, name: str) -> None:
    ledger.run("DELETE FROM messages WHERE id = ?", (name,))
    ledger.run("DELETE FROM outbox WHERE id = ?", (name,))


def react(ledger: Ledger, message: Message, reaction: str) -> None:
    ledger.run("UPDATE messages SET reaction = ? WHERE id = ?", (reaction, message.id))


def mark_answered(ledger: Ledger, first_word: float, last_word: float) -> None:
    ledger.run(
        """UPDATE messages AS sent SET answered = 1 WHERE at BETWEEN :first - :window AND :last AND EXISTS (
               SELECT 1 FROM activity WHERE at BETWEEN sent.at AND min(sent.at + :window,
                   coalesce((SELECT min(at) FROM messages WHERE at > sent.at), sent.at + :window)))""",
        {"first": first_word, "last": last_word, "window": ANSWER_WINDOW},
    )


def ignored_in_a_row(ledger: Ledger, last_heard: float, now: float) -> int:
    query = "SELECT at, reaction FROM messages WHERE at > ? AND at <= ? ORDER BY at DESC LIMIT 20"
    unanswered = ledger.run(query, (last_heard, now + DAY)).fetchall()
    still_open = unanswered and now - unanswered[0][0] < ANSWER_WINDOW and unanswered[0][1] != "dismissed"
    return len(unanswered) - bool(still_open)


def answers(ledger: Ledger, since: float, now: float, most: int) -> Answers:
    """Of the latest messages whose outcome is known."""
    query = """SELECT count(*), total(answered),
                      total(answered AND EXISTS (SELECT 1 FROM activity WHERE at BETWEEN sent.at AND sent.at + ?))
               FROM (SELECT at, answered FROM messages WHERE at BETWEEN ? AND ? AND (answered OR at <= ?)
                     ORDER BY at DESC LIMIT ?) AS sent"""
    return Answers(*ledger.run(query, (PROMPT_ANSWER, since, now, now - ANSWER_WINDOW, most)).fetchone())
