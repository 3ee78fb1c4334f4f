"""The day's news pick: the item that best matches what the user cares about."""

from collections.abc import Iterator, Sequence
from typing import ClassVar, Self

from heartbeat.clients.items import Item
from heartbeat.compose.desk import Desk, Worded
from heartbeat.compose.feed_cache import feed_name
from heartbeat.compose.material import fit, from_feeds
from heartbeat.core.causes import Cause
from heartbeat.core.clock import DAY, within
from heartbeat.core.findings import Found
from heartbeat.core.outcome import Hold
from heartbeat.core.tuples import NamedTuple
from heartbeat.core.values import Draft, Message, Pair, PromptTask, Receipt
from heartbeat.language.headlines import holds_phrase, touches
from heartbeat.language.phrases import wording
from heartbeat.policy.roulette import FEEDS, interest_weight
from heartbeat.settings.built_in import is_stock_topic
from heartbeat.store import concerns, messages, topics
from heartbeat.store.home import Home
from heartbeat.subjects.subject import Scene, Subject, holds_whole
from heartbeat.subjects.topic import resting

MAX_AGE = 3 * DAY
MOST_MEMORIES = 300
# What speaks for an item. A match in its summary alone counts half.
OWN_FEED, PHRASE, MEMORY = 4, 3, 1


class News(Subject):
    """Its major and sub are what chose it: a topic, a keyword, or else its feed."""

    kind: ClassVar[str] = "news"
    has_topic: ClassVar[bool] = True
    once_a_day: ClassVar[bool] = True
    is_grounded: ClassVar[bool] = True

    title: str
    summary: str
    url: str
    uses_up: Sequence[str]
    at: float | None = None
    feed: str = ""

    @classmethod
    def candidates(cls, scene: Scene) -> Iterator[Self]:
        home, tick = scene.home, scene.tick
        if messages.times_of(home.ledger, cls.kind, tick.day_start() - 1):
            return
        ranked = sorted(_matches(scene), key=lambda match: -match.score)
        chosen_by = {match.item: match.pair for match in reversed(ranked)}
        if item := next(fit(home, tick, [match.item for match in ranked]), None):
            major, sub = chosen_by[item]
            yield cls(major=major, sub=sub, uses_up=item.keys, **item._asdict())

    def public_fields(self, desk: Desk) -> dict[str, object]:
        return {"title": self.title, "summary": self.summary, "url": self.url}

    def prompt_task(self, desk: Desk) -> PromptTask:
        desk.journal.show(Found.MATERIAL(title=self.title, url=self.url))
        told, sub = (
            desk.quoted_item(self._item),
            desk.home.settings.subs.get((self.major, self.sub)),
        )
        instruction, about = desk.say("prompt.news", data=told), f"{self.sub} {self.title}"
        return PromptTask(instruction, about, sub.model if sub else "", self.url, facts=told)

    def from_model(self, desk: Desk, worded: Worded) -> Draft:
        return desk.about_item(worded.text, self._item)._replace(by_model=worded.text)

    def offline(self, desk: Desk) -> Draft:
        if draft := desk.headline(self.sub, self._item):
            return draft
        self.on_unworded(desk)
        raise Hold(Cause.HEADLINE_HELD())

    def on_unworded(self, desk: Desk) -> None:
        """Or it would be picked on every beat for three days."""
        topics.mark_used(desk.home.ledger, self.uses_up, desk.tick.now)

    def is_told_by(self, home: Home, text: str) -> bool:
        return holds_whole(text, self.title) or self.url in text

    def on_sent(self, home: Home, message: Message, receipt: Receipt) -> None:
        topics.mark_used(home.ledger, self.uses_up, message.at)

    @property
    def _item(self) -> Item:
        return Item(self.title, self.summary, self.url, self.at, self.feed)


class _Match(NamedTuple):
    score: float
    item: Item
    pair: Pair


def _matches(scene: Scene) -> Iterator[_Match]:
    """Each fresh item that anything speaks for, newest first."""
    home, settings = scene.home, scene.home.settings
    own_feeds = {url: pair for pair, sub in settings.subs.items() for url in sub.feeds}
    if not own_feeds and not settings.news.feeds:
        return
    phrases, interests = _phrases(home), topics.interests(home.ledger)
    left_out = resting(scene, [*phrases.values(), *own_feeds.values()])
    left_out |= {pair for pair, score in interests.items() if not interest_weight(score)}
    urls = [url for url in (*settings.news.feeds, *own_feeds) if own_feeds.get(url) not in left_out]
    owners, cares = {feed_name(url): pair for url, pair in own_feeds.items()}, _cared_about(home)
    for item in from_feeds(home, scene.tick, scene.journal, dict.fromkeys(urls)):
        if not item.url or not within(item.at, MAX_AGE, scene.tick.now):
            continue
        reasons = [(OWN_FEED, owners[item.feed])] if item.feed in owners else []
        reasons += _named(item, phrases)
        if any(touches(item.text, text) for text in cares):
            reasons.append((MEMORY, (FEEDS, item.feed)))
        if reasons and not any(pair in left_out for _, pair in reasons):
            pair = max(reasons, key=lambda reason: reason[0])[1]
            liking = sum(interests.get(one, 0) for one in {pair, (FEEDS, item.feed)})
            yield _Match(sum(worth for worth, _ in reasons) * 2 ** (liking / 4), item, pair)


def _phrases(home: Home) -> dict[str, Pair]:
    """The keywords and the user's own topics, each with the topic under which it is liked."""
    settings = home.settings
    major = wording(settings.language, "news_major")
    keywords = {word: (major, word) for word in settings.news.keywords if word}
    return keywords | {pair[1]: pair for pair in settings.subs if not is_stock_topic(pair)}


def _named(item: Item, phrases: dict[str, Pair]) -> list[tuple[int, Pair]]:
    found = (phrase for phrase in phrases if holds_phrase(item.text, phrase))
    return [
        (PHRASE if holds_phrase(item.title, one) else PHRASE // 2 + 1, phrases[one])
        for one in found
    ]


def _cared_about(home: Home) -> list[str]:
    """In a group, the pick must not give away what is remembered."""
    texts = concerns.newest_titles(home.ledger, 100)
    if not home.settings.channel.is_group:
        memories = [one for one in home.pages.all() if one.may_be_raised]
        texts += [memory.gist for memory in memories[-MOST_MEMORIES:]]
    return texts
