"""What the user thinks of each topic."""

from heartbeat.core.outcome import UsageError
from heartbeat.core.parsing import plain, printable
from heartbeat.core.values import Message, Pair, Reaction
from heartbeat.language.naming import is_about, mentions_topic
from heartbeat.policy.roulette import FEEDS
from heartbeat.store import messages, topics
from heartbeat.store.home import Home
from heartbeat.store.journal import Journal

STEPS = {Reaction.UP: 2, Reaction.DOWN: -3, Reaction.OBJECTED: -3}
FEED_STEPS = {Reaction.UP: 1, Reaction.DOWN: -1, Reaction.OBJECTED: -1}
MOST = 10


def react(home: Home, journal: Journal, message: Message, reaction: Reaction) -> int | None:
    """Returns the topic's new interest, or None for a message that has no topic."""
    ledger, pair, score = home.ledger, (message.major, message.sub), None
    with ledger.transaction():
        messages.react(ledger, message, reaction)
        if message.has_topic:
            score = max(-MOST, min(MOST, topics.interests(ledger).get(pair, 0) + STEPS[reaction]))
            topics.set_interest(ledger, pair, score)
            # What chose the item takes most of the blame, and its feed the rest.
            if message.feed and pair != (feed := (FEEDS, message.feed)):
                step = FEED_STEPS[reaction]
                own = topics.interests(ledger).get(feed, 0) + step
                topics.set_interest(ledger, feed, max(-MOST, min(MOST, own)))
        facts = messages.made_with(ledger, message) if reaction is Reaction.OBJECTED else {}
    journal.event("feedback", reaction, " / ".join(pair), id=message.id, interest=score, **facts)
    return score


def mute(home: Home, journal: Journal, name: str) -> None:
    """It need not be a configured topic: no news item that mentions it goes out either."""
    with home.ledger.transaction():
        if all(plain(name) != plain(known) for known in topics.muted(home.ledger)):
            topics.mute(home.ledger, name)
    journal.event("feedback", "mute")


def unmute(home: Home, journal: Journal, name: str) -> list[str]:
    """Returns what was muted, by name or by being marked down."""
    ledger = home.ledger
    with ledger.transaction():
        names = [one for one in topics.muted(ledger) if mentions_topic(one, name)]
        scores = topics.interests(ledger).items()
        pairs = [pair for pair, score in scores if score < 0 and is_about(pair, name)]
        for one in names:
            topics.unmute(ledger, one)
        for pair in pairs:
            topics.forget_interest(ledger, pair)
    journal.event("feedback", "unmute")
    return [*names, *map("/".join, pairs)]


def is_known(home: Home, name: str, last: Message | None) -> bool:
    """Whether it is something that we would speak of, or just have."""
    settings = home.settings
    spoken_of = [*settings.news.keywords, *([last.text] if last and last.has_topic else [])]
    is_a_topic = any(is_about(pair, name) for pair in settings.subs)
    return is_a_topic or any(mentions_topic(text, name) for text in spoken_of)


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
