"""The draw of a topic and a style, and what is learned about them."""

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING

from heartbeat.core.clock import DAY
from heartbeat.core.tuples import NamedTuple
from heartbeat.core.values import Pair, Style
from heartbeat.settings.schema import Major, StyleWeights

if TYPE_CHECKING:
    from random import Random

MUTED_AT = -4
FEEDS = "feed"  # the major under which each feed has an interest of its own
PRIOR_MESSAGES = 3
# Chance answers flatten the rates, since a user who is around answers anything.
MAJOR_EMPHASIS = 1.5
RECENT_USE = 3 * DAY


class TopicRecord(NamedTuple):
    """How one sub-topic has fared lately in one style."""

    major: str
    sub: str
    style: str
    sent: float
    answered: float
    last_at: float


class Leanings(NamedTuple):
    """Multipliers on the configured weights; a missing one is 1."""

    majors: dict[str, float]
    subs: dict[Pair, float]
    styles: dict[str, float]


def interest_weight(interest: int) -> float:
    return 0 if interest <= MUTED_AT else 2 ** (interest / 4)


def learn(records: list[TopicRecord], now: float) -> Leanings:
    """Each answer rate, shrunk toward the level above it, as a multiple of that level."""
    majors: dict[str, list[TopicRecord]] = {}
    subs: dict[Pair, list[TopicRecord]] = {}
    styles: dict[str, list[TopicRecord]] = {}
    for record in records:
        majors.setdefault(record.major, []).append(record)
        subs.setdefault((record.major, record.sub), []).append(record)
        styles.setdefault(record.style, []).append(record)
    overall = (sum(record.answered for record in records) + 1) / (
        sum(record.sent for record in records) + 2
    )
    by_major = {major: _relative(own, overall) for major, own in majors.items()}
    return Leanings(
        {major: leaning**MAJOR_EMPHASIS for major, leaning in by_major.items()},
        {
            pair: _relative(own, overall * by_major[pair[0]]) * _rested(own, now)
            for pair, own in subs.items()
        },
        {style: _relative(own, overall) for style, own in styles.items()},
    )


def _relative(records: list[TopicRecord], prior: float) -> float:
    sent = answered = 0.0
    for record in records:
        sent += record.sent
        answered += record.answered
    return (answered / prior + PRIOR_MESSAGES) / (sent + PRIOR_MESSAGES)


def _rested(records: list[TopicRecord], now: float) -> float:
    """The penalty for recent use."""
    since = now - max([record.last_at for record in records])
    return 1 if since >= RECENT_USE else 0.4 + 0.6 * max(0, since) / RECENT_USE


def pair_chances(
    topics: Mapping[str, Major],
    left_out: Collection[Pair],
    interests: dict[Pair, int],
    leanings: Leanings,
) -> dict[Pair, float]:
    """The chance of each pair: its major's share, times its own share within that major."""
    weights: dict[Pair, float] = {}
    for major, topic in topics.items():
        given = {
            (major, name): sub.weight
            for name, sub in topic.subs.items()
            if (major, name) not in left_out
        }
        liked = {
            pair: weight * interest_weight(interests.get(pair, 0)) for pair, weight in given.items()
        }
        leaned = {
            pair: weight * leanings.subs.get(pair, 1) for pair, weight in liked.items() if weight
        }
        if not leaned or not topic.weight:
            continue
        # Interest moves the major too; otherwise it would do nothing for a major with one sub.
        interest = sum(liked.values()) / sum(given[pair] for pair in leaned)
        share = topic.weight * interest * leanings.majors.get(major, 1) / sum(leaned.values())
        weights |= {pair: weight * share for pair, weight in leaned.items()}
    total = sum(weights.values())
    return {pair: weight / total for pair, weight in weights.items()}


def draw_pair(chances: dict[Pair, float], dice: Random) -> Pair:
    return dice.choices(list(chances), list(chances.values()))[0]


def draw_style(
    weights: StyleWeights, may_ask: bool, leanings: Leanings, dice: Random
) -> tuple[Style, float]:
    """The style, and the chance that it had."""
    ask = weights.ask * leanings.styles.get(Style.ASK, 1)
    share = weights.share * leanings.styles.get(Style.SHARE, 1)
    chance = ask / (ask + share) if may_ask else 0.0
    return (Style.ASK, chance) if dice.random() < chance else (Style.SHARE, 1 - chance)
