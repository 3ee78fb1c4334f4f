"""What the user thinks of each topic."""

import json

from heartbeat.core.outcome import UsageError
from heartbeat.core.typed import plain
from heartbeat.core.values import Message
from heartbeat.store import agenda, messages
from heartbeat.store.home import Home

STEPS = {"up": 2, "down": -3, "objected": -3}
MOST = 10


def react(home: Home, message: Message, reaction: str) -> int | None:
    """Returns the topic's new interest, or None for a message that has no topic."""
    with home.ledger.transaction():
        messages.react(home.ledger, message, reaction)
        score = None
        if message.kind in ("topic", "news"):
            score = agenda.interests(home.ledger).get((message.major, message.sub), 0) + STEPS[reaction]
            score = max(-MOST, min(MOST, score))
            home.ledger.put("interests", (message.major, message.sub, score))
        made_with = home.ledger.value("SELECT made_with FROM messages WHERE id = ?", message.id)
    facts = json.loads(made_with) if reaction == "objected" else {}
    home.event("feedback", reaction, f"{message.major} / {message.sub}", id=message.id, interest=score, **facts)
    return score


def forget(home: Home, topic: str) -> list[tuple[str, str]]:
    """`topic` is a sub, a major, or both as MAJOR/SUB."""
    wanted = plain(topic).replace(" / ", "/")
    pairs = [
        pair for pair in agenda.interests(home.ledger) if wanted in map(plain, (*pair, "/".join(pair), " ".join(pair)))
    ]
    if not pairs:
        raise UsageError(f'nothing is known about "{topic}"; `heartbeat interests` lists the topics')
    home.ledger.connection.executemany("DELETE FROM interests WHERE major = ? AND sub = ?", pairs)
    return pairs
