"""What a kind of message has at hand while it is being worded."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from heartbeat.clients.items import Item
from heartbeat.compose import prompt
from heartbeat.compose.concern_wording import ConcernWording
from heartbeat.compose.event_wording import EventWording
from heartbeat.compose.material import material_for
from heartbeat.compose.screening import Screen
from heartbeat.core import clock
from heartbeat.core.causes import Cause
from heartbeat.core.outcome import Hold
from heartbeat.core.tick import Tick
from heartbeat.core.values import Card, Draft, Style
from heartbeat.language.phrases import counted, joined, table, wording
from heartbeat.language.text import has_chinese, shorten
from heartbeat.policy.gates import Situation
from heartbeat.settings.schema import Sub
from heartbeat.store.home import Home
from heartbeat.store.journal import Journal

FACT_TOKENS = 70


class Worded(NamedTuple):
    """A model's text, once it has passed the screen."""

    text: str
    item: int | None = None  # the number of the item that it says it wrote about


class Desk:
    def __init__(self, home: Home, tick: Tick, journal: Journal, situation: Situation) -> None:
        self.home = home
        self.tick = tick
        self.journal = journal
        self.situation = situation
        self.language = home.settings.language
        self.screen = Screen(home, journal, situation)
        self.concerns = ConcernWording(home, tick)
        self.events = EventWording(self.language)
        self._material: dict[str, list[Item]] = {}

    def say(self, key: str, **values: object) -> str:
        return wording(self.language, key, **values)

    def one_of(self, key: str) -> str:
        """Of the lines under that key, one that was not sent in the last week."""
        lines: list[str] = table(self.language, "wording")[key]
        return self.tick.dice("compose").choice(self._unsent(lines) or lines)

    def counted(self, key: str, count: int) -> str:
        return counted(self.language, key, count)

    def joined(self, *sentences: str) -> str:
        return joined(self.language, *sentences)

    def quoted(self, tokens: int = FACT_TOKENS, **facts: str) -> str:
        """Facts for a prompt, without the empty ones."""
        given = {name: text for name, text in facts.items() if text}
        named = {self.say(f"prompt.fact.{name}"): shorten(given[name], tokens) for name in given}
        return prompt.quoted(named)

    def quoted_text(self, text: str, tokens: int) -> str:
        return prompt.quoted(shorten(text, tokens))

    def quoted_item(self, item: Item, tokens: int = FACT_TOKENS) -> str:
        """Without its link, which code adds."""
        day = f"{clock.local(item.at, self.tick.zone):%m-%d}" if item.at else ""
        return self.quoted(tokens, date=day, title=item.title, summary=item.summary)

    def material(self, name: str, sub: Sub) -> list[Item]:
        """Fetched once, however often it is asked for."""
        if name not in self._material:
            self._material[name] = material_for(self.home, self.tick, self.journal, name, sub)
        return self._material[name]

    def about_item(self, text: str, item: Item) -> Draft:
        label = self.say("action.news")
        return Draft(
            text if item.url in text else f"{text} {item.url}",
            card=Card("news", item.title, "", item.summary, label, item.url) if item.url else None,
            uses_up=item.keys,
            is_grounded=True,
            feed=item.feed,
        )

    def headline(self, sub: str, item: Item) -> Draft | None:
        """None if it does not pass: a feed's words are a stranger's, and get the whole screen."""
        lead = self.one_of("headline") if item.url else self.say("fact", sub=sub)
        with suppress(Hold):
            return self.about_item(self.screen.reply(f"{lead}{item.title}"), item)
        return None

    def opener(self, sub: str, style: Style, own: Sequence[str]) -> str:
        """One not used in the last week: the user's own, a built-in one, or a plain question."""
        built_in, asks = table(self.language, "openers"), style is Style.ASK
        # Chinese text sets a Latin name off with spaces.
        name = sub if self.language == "en" or has_chinese(sub) else f" {sub} "
        general = (text.replace("{sub}", name) for text in built_in["*"]["ask"])
        pools = (
            [text for text in own if text.endswith(("?", "？")) == asks],
            own,
            built_in.get(sub, {}).get(style, ()),
            [re.sub(" (?=[，。？])", "", text).strip() for text in general],
        )
        for pool in pools:
            if fresh := self._unsent(pool):
                return self.screen.supplied(self.tick.dice("compose").choice(fresh))
        raise Hold(Cause.NO_OPENER())

    def _unsent(self, texts: Sequence[str]) -> list[str]:
        used = "\n".join(self.screen.context.recent)
        return [text for text in texts if text not in used]
