"""The day's news pick: the item that best matches what the user cares about."""

from collections.abc import Iterator, Sequence
from typing import ClassVar, Self
from urllib.parse import urlsplit

from heartbeat.clients.items import Item
from heartbeat.compose.desk import Desk
from heartbeat.compose.material import feed_items, unused
from heartbeat.core.causes import Cause
from heartbeat.core.clock import DAY, within
from heartbeat.core.findings import Found
from heartbeat.core.outcome import Hold
from heartbeat.core.values import Draft, Message, Pair, PromptTask, Receipt
from heartbeat.language.phrases import wording
from heartbeat.language.similarity import tokens, topic_words
from heartbeat.language.text import fold, has_chinese
from heartbeat.policy.roulette import interest_weight
from heartbeat.settings.schema import Settings
from heartbeat.store import concerns, messages, topics
from heartbeat.store.home import Home
from heartbeat.subjects.subject import Scene, Subject, holds_whole
from heartbeat.subjects.topic import resting

MAX_AGE = 3 * DAY
KEYWORD_WEIGHT = 3


class News(Subject):
    kind: ClassVar[str] = "news"
    has_topic: ClassVar[bool] = True
    once_a_day: ClassVar[bool] = True
    title: str
    summary: str
    url: str
    uses_up: Sequence[str]

    @classmethod
    def candidates(cls, scene: Scene) -> Iterator[Self]:
        home, tick = scene.home, scene.tick
        if not (feeds := _feed_topics(home.settings)):
            return
        today = messages.between(home.ledger, tick.day_start(), tick.day_start(1))
        if any(message.kind == cls.kind for message in today):
            return
        score, _, item, (major, sub) = max(
            _scored(scene, feeds), default=(0, 0, Item(""), ("", ""))
        )
        if score:
            yield cls(
                major=major,
                sub=sub,
                title=item.title,
                summary=item.summary,
                url=item.url,
                uses_up=item.keys,
            )

    def public_fields(self, desk: Desk) -> dict[str, object]:
        return {"title": self.title, "summary": self.summary, "url": self.url}

    def prompt_task(self, desk: Desk) -> PromptTask:
        desk.journal.show(Found.MATERIAL(title=self.title, url=self.url))
        told = desk.quoted(title=self.title, summary=self.summary, url=self.url)
        sub = desk.home.settings.subs.get((self.major, self.sub))
        about = f"{self.major} {self.sub} {self.title}"
        return PromptTask(desk.say("prompt.news", data=told), about, sub.model if sub else "")

    def from_model(self, desk: Desk, text: str) -> Draft:
        return Draft(text if self.url in text else f"{text} {self.url}", by_model=text)

    def offline(self, desk: Desk) -> Draft:
        if text := desk.headline(self.sub, Item(self.title, self.summary, self.url)):
            return Draft(text)
        topics.mark_used(desk.home.ledger, self.uses_up)
        raise Hold(Cause.HEADLINE_HELD())

    def is_told_by(self, home: Home, text: str) -> bool:
        return holds_whole(text, self.title) or self.url in text

    def on_sent(self, home: Home, message: Message, receipt: Receipt) -> None:
        topics.mark_used(home.ledger, self.uses_up)


def _feed_topics(settings: Settings) -> dict[str, Pair]:
    """Each feed's topic, under which its items are logged and liked."""
    general = {
        url: (wording(settings.language, "news_major"), urlsplit(url).hostname or "")
        for url in settings.news.feeds
    }
    return general | {url: pair for pair, sub in settings.subs.items() for url in sub.feeds}


def _scored(scene: Scene, feeds: dict[str, Pair]) -> Iterator[tuple[float, float, Item, Pair]]:
    """Each fresh item, after its score and its time."""
    home, now = scene.home, scene.tick.now
    interests, left_out = topics.interests(home.ledger), resting(scene, feeds.values())
    weights = {
        url: weight
        for url, pair in feeds.items()
        if pair not in left_out and (weight := interest_weight(interests.get(pair, 0)))
    }
    keywords = [fold(word) for word in home.settings.news.keywords if word]
    cared_about = _cared_about(home)
    if not keywords and not cared_about:
        return
    for url, items in feed_items(home, scene.tick, scene.journal, weights).items():
        fresh = (item for item in items if item.url and within(item.at, MAX_AGE, now))
        for item in unused(home, fresh):
            title, summary = (
                _hits(text, keywords, cared_about) for text in (item.title, item.summary)
            )
            yield (title + summary / 2) * weights[url], item.at or 0, item, feeds[url]


def _cared_about(home: Home) -> frozenset[str]:
    """In a group, the pick must not give away what is remembered."""
    texts = concerns.newest_titles(home.ledger, 100)
    if not home.settings.channel.is_group:
        memories = [one for one in home.pages.all() if one.may_be_raised]
        texts += [memory.text for memory in memories[-300:]]
    return topic_words("\n".join(texts))


def _hits(text: str, keywords: list[str], cared_about: frozenset[str]) -> float:
    folded = fold(text)
    spaced = f" {' '.join(tokens(folded))} "
    named = (
        word in folded
        if has_chinese(word) or not word.replace(" ", "").isalpha()
        else f" {word} " in spaced or f" {word}s " in spaced
        for word in keywords
    )
    return KEYWORD_WEIGHT * sum(named) + len(topic_words(text) & cared_about)
