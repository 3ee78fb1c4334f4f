"""What the user thinks of each topic."""

from heartbeat.core.outcome import UsageError
from heartbeat.core.parsing import plain, printable
from heartbeat.core.values import Message, Pair, Reaction
from heartbeat.store import messages, topics
from heartbeat.store.home import Home
from heartbeat.store.journal import Journal

STEPS = {Reaction.UP: 2, Reaction.DOWN: -3, Reaction.OBJECTED: -3}
MOST = 10


def react(home: Home, journal: Journal, message: Message, reaction: Reaction) -> int | None:
    """Returns the topic's new interest, or None for a message that has no topic."""
    ledger, pair, score = home.ledger, (message.major, message.sub), None
    with ledger.transaction():
        messages.react(ledger, message, reaction)
        if message.has_topic:
            score = max(-MOST, min(MOST, topics.interests(ledger).get(pair, 0) + STEPS[reaction]))
            topics.set_interest(ledger, pair, score)
        facts = messages.made_with(ledger, message) if reaction is Reaction.OBJECTED else {}
    journal.event("feedback", reaction, " / ".join(pair), id=message.id, interest=score, **facts)
    return score


def forget(home: Home, topic: str) -> list[Pair]:
    """`topic` is a sub, a major, or both as MAJOR/SUB."""
    wanted = plain(topic).replace(" / ", "/")
    pairs = [
        pair
        for pair in topics.interests(home.ledger)
        if wanted in map(plain, (*pair, "/".join(pair), " ".join(pair)))
    ]
    if not pairs:
        fix = "`heartbeat interests` lists the topics"
        raise UsageError(f'nothing is known about "{printable(topic)}"; {fix}')
    for pair in pairs:
        topics.forget_interest(home.ledger, pair)
    return pairs
