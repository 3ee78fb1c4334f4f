"""A topic that the roulette draws from the user's table."""

from collections.abc import Iterable, Iterator
from typing import ClassVar, Self

from heartbeat.clients.items import Item
from heartbeat.compose.desk import Desk, Worded
from heartbeat.core.causes import Cause
from heartbeat.core.clock import DAY, WEEK
from heartbeat.core.findings import Found
from heartbeat.core.outcome import Hold
from heartbeat.core.values import Draft, Pair, PromptTask, Style
from heartbeat.language.naming import is_about
from heartbeat.language.similarity import topic_words
from heartbeat.policy import roulette
from heartbeat.policy.gates import Situation
from heartbeat.settings.schema import Policy, Settings, Sub
from heartbeat.store import messages, topics, words
from heartbeat.store.home import Home
from heartbeat.store.situation import pair_key
from heartbeat.subjects.subject import Scene, Subject

SENSITIVE_A_WEEK = 2
LEARNS_FROM = 60 * DAY
ITEMS_SHOWN, ITEM_TOKENS = 3, 32
LONGEST_NAME = 40  # tokens


class Topic(Subject):
    kind: ClassVar[str] = "topic"
    has_topic: ClassVar[bool] = True
    once_a_day: ClassVar[bool] = True
    probability: float | None = None  # None when it was named, and not drawn
    style_probability: float | None = None

    @classmethod
    def candidates(cls, scene: Scene) -> Iterator[Self]:
        """It comes last, so it holds, with the reason, if it has nothing either."""
        home, situation, settings = scene.home, scene.situation, scene.home.settings
        if not settings.limits.small_talk:
            raise Hold(Cause.NO_SMALL_TALK())
        learned, dice = leanings(home, situation), scene.tick.dice("topic")
        left_out, interests = resting(scene, settings.subs), topics.interests(home.ledger)
        if not (chances := roulette.pair_chances(settings.topics, left_out, interests, learned)):
            raise Hold(Cause.NO_TOPIC())
        major, sub = roulette.draw_pair(chances, dice)
        is_waiting = topics.awaited_question(home.ledger, scene.tick.now)
        may_ask = bool(situation.posture.questions) and not is_waiting
        style, style_chance = roulette.draw_style(settings.style, may_ask, learned, dice)
        yield cls(
            major=major,
            sub=sub,
            style=style,
            probability=round(chances[major, sub], 4),
            style_probability=round(style_chance, 4),
        )

    @classmethod
    def spelled(cls, settings: Settings, major: str, sub: str) -> Self:
        """In its configured spelling, or else with the names as they are."""
        configured = (pair for pair in settings.subs if pair_key(*pair) == pair_key(major, sub))
        major, sub = next(configured, (major, sub))
        return cls(major=major, sub=sub)

    @classmethod
    def named(cls, scene: Scene, major: str, sub: str) -> Self:
        return cls.spelled(scene.home.settings, major, sub)

    def chances(self) -> dict[str, float]:
        if self.probability is None or self.style_probability is None:
            return {}
        return {"probability": self.probability, "style_probability": self.style_probability}

    def prompt_task(self, desk: Desk) -> PromptTask:
        name, items = desk.quoted_text(self.sub, LONGEST_NAME), self._items(desk)[:ITEMS_SHOWN]
        for item in items:
            desk.journal.show(Found.MATERIAL(title=item.title, url=item.url))
        numbered = enumerate(items, 1)
        told = "\n".join(f"{n}. {desk.quoted_item(item, ITEM_TOKENS)}" for n, item in numbered)
        task = f"{self.style}_item" if items else self.style
        return PromptTask(
            desk.say(f"prompt.{task}", topic=name, data=told),
            about=f"{self.major} {self.sub}",
            model=self._settings(desk).model,
            link=" ".join(item.url for item in items),
            is_a_question=self.style is Style.ASK,
            facts=told,
        )

    def from_model(self, desk: Desk, worded: Worded) -> Draft:
        item = self._picked(self._items(desk)[:ITEMS_SHOWN], worded)
        draft = desk.about_item(worded.text, item) if item else Draft(worded.text)
        return draft._replace(by_model=worded.text)

    def offline(self, desk: Desk) -> Draft:
        headlines = (desk.headline(self.sub, item) for item in self._items(desk))
        if draft := next(filter(None, headlines), None):
            return draft
        return Draft(desk.opener(self.sub, self.style, self._settings(desk).openers))

    def is_told_by(self, home: Home, text: str) -> bool:
        """Any text will do for small talk."""
        return True

    def _items(self, desk: Desk) -> list[Item]:
        return desk.material(self.sub, self._settings(desk))

    def _picked(self, items: list[Item], worded: Worded) -> Item | None:
        """The one that the model names, or else the one whose words its text has most of."""
        if worded.item is not None:
            return items[worded.item - 1] if 1 <= worded.item <= len(items) else None
        own = topic_words(worded.text) - topic_words(self.sub)
        shared = [len(own & topic_words(item.text)) for item in items]
        linked = (item for item in items if item.url and item.url in worded.text)
        return next(linked, items[shared.index(max(shared))] if any(shared) else None)

    def _settings(self, desk: Desk) -> Sub:
        major = desk.home.settings.topics.get(self.major)
        return major.subs.get(self.sub, Sub()) if major else Sub()


def leanings(home: Home, situation: Situation) -> roulette.Leanings:
    if home.settings.timing.policy is not Policy.LEARNED or situation.last_heard is None:
        return roulette.Leanings({}, {}, {})
    since = max(words.first_heard(home.ledger), situation.at - LEARNS_FROM)
    return roulette.learn(messages.topic_records(home.ledger, since, situation.at), situation.at)


def resting(scene: Scene, pairs: Iterable[Pair]) -> set[Pair]:
    """Those that are muted or went out today, and sensitive ones that have had their share."""
    today, now, muted = scene.situation.pairs_today, scene.tick.now, topics.muted(scene.home.ledger)
    left_out = {
        pair
        for pair in pairs
        if (today and pair_key(*pair) in today) or any(is_about(pair, name) for name in muted)
    }
    if sensitive := [pair for pair, sub in scene.home.settings.subs.items() if sub.sensitive]:
        raised = messages.times_raised(scene.home.ledger, now - WEEK, now + DAY)
        left_out |= {pair for pair in sensitive if raised[pair] >= SENSITIVE_A_WEEK}
    return left_out
