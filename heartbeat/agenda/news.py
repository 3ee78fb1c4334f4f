"""The day's news pick: the item that best matches what the user cares about."""

from urllib.parse import urlsplit

from heartbeat.compose.material import feed_items, unused
from heartbeat.core import clock
from heartbeat.core.values import Subject
from heartbeat.language.phrases import wording
from heartbeat.language.similarity import tokens, topic_words
from heartbeat.language.text import fold, has_chinese
from heartbeat.outside.items import Item
from heartbeat.policy.roulette import Pair, interest_weight
from heartbeat.store import agenda, messages
from heartbeat.store.home import Home

MAX_AGE = 3 * clock.DAY
KEYWORD_WEIGHT = 3


def choose(home: Home, left_out: set[Pair]) -> Subject | None:
    interests = agenda.interests(home.ledger)
    feeds = {
        url: pair
        for url, pair in feed_topics(home).items()
        if pair not in left_out and interest_weight(interests.get(pair, 0))
    }
    if not feeds or any(message.kind == "news" for message in messages.on_day_of(home.ledger, home.now, home.zone)):
        return None
    keywords, cared_about = [fold(word) for word in home.settings.news["keywords"] if word], _cared_about(home)
    if not keywords and not cared_about:
        return None
    scored = [
        (
            _match(item, keywords, cared_about) * interest_weight(interests.get(feeds[url], 0)),
            item.at or 0,
            item,
            feeds[url],
        )
        for url, items in feed_items(home, feeds).items()
        for item in unused(home, (item for item in items if item.url and clock.within(item.at, MAX_AGE, home.now)))
    ]
    score, _, item, pair = max(scored, default=(0, 0, Item(""), ("", "")))
    facts = {"title": item.title, "summary": item.summary, "url": item.url, "uses_up": item.keys}
    return Subject("news", *pair, facts=facts) if score else None


def feed_topics(home: Home) -> dict[str, Pair]:
    """Each feed's topic, under which its items are logged and liked."""
    major = wording(home.settings.language, "news_major")
    general = {url: (major, urlsplit(url).hostname or "") for url in home.settings.news["feeds"]}
    subs = [
        (name, sub_name, sub) for name, topic in home.settings.topics.items() for sub_name, sub in topic.subs.items()
    ]
    return general | {url: (name, sub_name) for name, sub_name, sub in subs for url in sub.feeds}


def _cared_about(home: Home) -> frozenset[str]:
    concerns = agenda.concerns(home.ledger, "state = 'open' ORDER BY added_at DESC LIMIT 100")
    memories = [one for one in home.pages.all() if not one.private and one.page != "questions"]
    return topic_words("\n".join([concern.title for concern in concerns] + [memory.text for memory in memories[-300:]]))


def _match(item: Item, keywords: list[str], cared_about: frozenset[str]) -> float:
    def hits(text: str) -> float:
        folded = fold(text)
        spaced = f" {' '.join(tokens(folded))} "
        named = (
            word in folded
            if has_chinese(word) or not word.replace(" ", "").isalpha()
            else f" {word} " in spaced or f" {word}s " in spaced
            for word in keywords
        )
        return KEYWORD_WEIGHT * sum(named) + len(topic_words(text) & cared_about)

    return hits(item.title) + hits(item.summary) / 2
