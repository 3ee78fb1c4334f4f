"""A topic that the roulette draws from the user's table."""

from collections.abc import Iterable, Iterator
from typing import ClassVar, Self

from heartbeat.compose.desk import Desk
from heartbeat.core.causes import Cause
from heartbeat.core.clock import DAY, WEEK
from heartbeat.core.findings import Found
from heartbeat.core.outcome import Hold
from heartbeat.core.values import Draft, Pair, PromptTask
from heartbeat.language.naming import is_about
from heartbeat.policy import roulette
from heartbeat.policy.gates import Situation
from heartbeat.settings.schema import Policy, Settings, Sub
from heartbeat.store import messages, topics, words
from heartbeat.store.home import Home
from heartbeat.store.situation import pair_key
from heartbeat.subjects.subject import Scene, Subject

SENSITIVE_A_WEEK = 2
LEARNS_FROM = 60 * DAY
HEADLINES_TRIED = 10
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
        name = desk.quoted_text(f"{self.major} / {self.sub}", LONGEST_NAME)
        material, about = desk.say("prompt.no_material"), f"{self.major} {self.sub}"
        if items := desk.material(self._settings(desk)):
            item = items[0]
            desk.journal.show(Found.MATERIAL(title=item.title, url=item.url))
            told = desk.quoted(title=item.title, summary=item.summary, url=item.url)
            material, about = desk.say("prompt.material", data=told), f"{about} {item.title}"
        task = desk.say(f"prompt.{self.style}", topic=name)
        return PromptTask(f"{task} {material}", about, self._settings(desk).model)

    def from_model(self, desk: Desk, text: str) -> Draft:
        items = desk.material(self._settings(desk))
        return Draft(text, by_model=text, uses_up=items[0].keys if items else ())

    def offline(self, desk: Desk) -> Draft:
        for item in desk.material(self._settings(desk))[:HEADLINES_TRIED]:
            if text := desk.headline(self.sub, item):
                return Draft(text, uses_up=item.keys)
        return Draft(desk.opener(self.sub, self.style, self._settings(desk).openers))

    def is_told_by(self, home: Home, text: str) -> bool:
        """Any text will do for small talk."""
        return True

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
