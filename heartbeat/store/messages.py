"""Messages that went out, and drafts that were held."""

import json
import os
from collections import Counter
from typing import Any

from heartbeat.core.clock import DAY
from heartbeat.core.tuples import NamedTuple
from heartbeat.core.values import Message, Pair, Rank, Reaction
from heartbeat.policy.posture import ANSWER_WINDOW, PROMPT_ANSWER, Answers
from heartbeat.policy.roulette import TopicRecord
from heartbeat.store.ledger import Ledger

_TIMELY = ", ".join(f"'{rank}'" for rank in Rank if rank.is_timely)
_EXPECTS_ANSWER = f"rank NOT IN ({_TIMELY})"
_UNPROMPTED = f"rank NOT IN ('{Rank.REPLY}', '{Rank.LATE_REPLY}')"


class Sending(NamedTuple):
    """As much of a message as the gates need."""

    at: float
    began: float | None  # None for another script's line that gives no time of day
    rank: Rank
    major: str
    sub: str


class HeldDraft(NamedTuple):
    at: float
    reason: str
    text: str


def between(ledger: Ledger, start: float, end: float) -> list[Message]:
    return ledger.select(Message, "messages WHERE at >= ? AND at < ? ORDER BY at", start, end)


def sendings(ledger: Ledger, start: float, end: float) -> list[Sending]:
    return ledger.select(Sending, "messages WHERE at BETWEEN ? AND ?", start, end)


def latest(ledger: Ledger, until: float, count: int) -> list[Message]:
    """Newest first."""
    query = "messages WHERE at <= ? ORDER BY at DESC, id DESC LIMIT ?"
    return ledger.select(Message, query, until, count)


def last(ledger: Ledger, until: float) -> Message | None:
    """Replies aside."""
    query = f"messages WHERE at <= ? AND {_UNPROMPTED} ORDER BY at DESC, id DESC LIMIT 1"
    return next(iter(ledger.select(Message, query, until)), None)


def find(ledger: Ledger, name: str) -> Message | None:
    """By our id, or else by the platform's."""
    found = ledger.select(Message, "messages WHERE id = ?", name) or ledger.select(
        Message, "messages WHERE platform_id = ? ORDER BY at DESC LIMIT 1", name
    )
    return next(iter(found), None)


def new_id(ledger: Ledger, at: float) -> str:
    """Messages of one instant, which a fixed clock makes, sort by id as they went out."""
    earlier = ledger.value("SELECT count(*) FROM messages WHERE at = ?", at)
    return f"{0xA0 + min(earlier, 0x5F):x}{os.urandom(5).hex()}"


def texts(ledger: Ledger, start: float, end: float) -> tuple[str, ...]:
    """Newest first, replies aside."""
    query = f"""SELECT text FROM messages WHERE at > ? AND at <= ? AND text != '' AND {_UNPROMPTED}
                ORDER BY at DESC"""
    return tuple(text for (text,) in ledger.run(query, (start, end)))


def heads(ledger: Ledger, since: float) -> Counter[str]:
    """How our own lines in the sent log begin."""
    return Counter(
        head for (head,) in ledger.run("SELECT head FROM messages WHERE at >= ?", (since,))
    )


def times_of(ledger: Ledger, kind: str, since: float) -> list[float]:
    query = "SELECT at FROM messages WHERE at > ? AND kind = ?"
    return [at for (at,) in ledger.run(query, (since, kind))]


def times_raised(ledger: Ledger, start: float, end: float) -> Counter[Pair]:
    query = "SELECT major, sub FROM messages WHERE at > ? AND at <= ?"
    return Counter(ledger.run(query, (start, end)))


def made_with(ledger: Ledger, message: Message) -> dict[str, Any]:
    return dict(json.loads(ledger.value("SELECT made_with FROM messages WHERE id = ?", message.id)))


def react(ledger: Ledger, message: Message, reaction: Reaction) -> None:
    ledger.run("UPDATE messages SET reaction = ? WHERE id = ?", (reaction, message.id))


def mark_answered(ledger: Ledger, first_word: float, last_word: float) -> None:
    """A message is answered by words within the window, and before any later message."""
    ledger.run(
        f"""UPDATE messages AS sent SET answered = 1
           WHERE at BETWEEN :first - :window AND :last AND EXISTS (
               SELECT 1 FROM activity WHERE at BETWEEN sent.at AND min(sent.at + :window, coalesce(
                   (SELECT min(at) FROM messages WHERE at > sent.at AND {_UNPROMPTED}),
                   sent.at + :window)))""",
        {"first": first_word, "last": last_word, "window": ANSWER_WINDOW},
    )


def mark_recalled(ledger: Ledger, start: float, end: float, folded_words: str) -> None:
    """Those whose sub-topic the words name."""
    ledger.run(
        """UPDATE messages SET recalled = 1
           WHERE at BETWEEN ? AND ? AND has_topic AND instr(?, lower(sub))""",
        (start, end, folded_words),
    )


def ignored_in_a_row(ledger: Ledger, last_heard: float, now: float) -> int:
    query = f"""SELECT at, reaction FROM messages WHERE at > ? AND at <= ? AND {_EXPECTS_ANSWER}
                ORDER BY at DESC LIMIT 20"""
    unanswered = ledger.run(query, (last_heard, now + DAY)).fetchall()
    if not unanswered:
        return 0
    at, reaction = unanswered[0]
    may_yet_be_answered = now - at < ANSWER_WINDOW and reaction != Reaction.DISMISSED
    return len(unanswered) - 1 if may_yet_be_answered else len(unanswered)


def answers(ledger: Ledger, since: float, now: float, most: int) -> Answers:
    """Of the latest messages whose outcome is known."""
    query = f"""
        SELECT count(*), total(answered), total(answered AND EXISTS (
            SELECT 1 FROM activity WHERE at BETWEEN sent.at AND sent.at + ?))
        FROM (SELECT at, answered FROM messages
              WHERE at BETWEEN ? AND ? AND (answered OR at <= ?) AND {_EXPECTS_ANSWER}
              ORDER BY at DESC LIMIT ?) AS sent"""
    values = (PROMPT_ANSWER, since, now, now - ANSWER_WINDOW, most)
    return Answers(*ledger.run(query, values).fetchone())


def topic_records(ledger: Ledger, since: float, now: float) -> list[TopicRecord]:
    query = """SELECT major, sub, style, total(answered OR at <= :settled),
                      total(answered AND reaction IN ('', 'up')), max(at)
               FROM messages WHERE at BETWEEN :since AND :now AND has_topic
               GROUP BY major, sub, style"""
    span = {"since": since, "settled": now - ANSWER_WINDOW, "now": now}
    return [TopicRecord(*row) for row in ledger.run(query, span)]


def keep_held(ledger: Ledger, draft: HeldDraft) -> None:
    ledger.put("held", draft._asdict())


def held_between(ledger: Ledger, start: float, end: float) -> list[HeldDraft]:
    return ledger.select(HeldDraft, "held WHERE at >= ? AND at < ? AND text != ''", start, end)
