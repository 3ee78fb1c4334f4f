"""What a kind of message has at hand while it is being worded."""

import re
from collections.abc import Sequence
from contextlib import suppress

from heartbeat.clients.items import Item
from heartbeat.compose import prompt
from heartbeat.compose.concern_wording import ConcernWording
from heartbeat.compose.material import material_for
from heartbeat.compose.screening import Screen
from heartbeat.core.causes import Cause
from heartbeat.core.outcome import Hold
from heartbeat.core.tick import Tick
from heartbeat.core.values import Style
from heartbeat.language.phrases import counted, joined, table, wording
from heartbeat.language.text import has_chinese, shorten
from heartbeat.policy.gates import Situation
from heartbeat.settings.schema import Sub
from heartbeat.store.home import Home
from heartbeat.store.journal import Journal

FACT_TOKENS = 70


class Desk:
    def __init__(self, home: Home, tick: Tick, journal: Journal, situation: Situation) -> None:
        self.home = home
        self.tick = tick
        self.journal = journal
        self.situation = situation
        self.language = home.settings.language
        self.screen = Screen(home, journal, situation)
        self.concerns = ConcernWording(home, tick)
        self._material: dict[Sub, list[Item]] = {}

    def say(self, key: str, **values: object) -> str:
        return wording(self.language, key, **values)

    def counted(self, key: str, count: int) -> str:
        return counted(self.language, key, count)

    def joined(self, *sentences: str) -> str:
        return joined(self.language, *sentences)

    def quoted(self, **facts: str) -> str:
        """Facts for a prompt, without the empty ones."""
        given = {name: text for name, text in facts.items() if text}
        short = {name: shorten(text, FACT_TOKENS) for name, text in given.items() if name != "url"}
        return prompt.quoted(given | short)

    def quoted_text(self, text: str, tokens: int) -> str:
        return prompt.quoted(shorten(text, tokens))

    def material(self, sub: Sub) -> list[Item]:
        """Fetched once, however often it is asked for."""
        if sub not in self._material:
            self._material[sub] = material_for(self.home, self.tick, self.journal, sub)
        return self._material[sub]

    def headline(self, sub: str, item: Item) -> str | None:
        """None if it does not pass.

        A feed's words are a stranger's, so they get the whole screen.
        """
        text = self.say("headline" if item.url else "fact", title=item.title, sub=sub)
        with suppress(Hold):
            return self.screen.reply(f"{text} {item.url}".strip())
        return None

    def opener(self, sub: str, style: Style, own: Sequence[str]) -> str:
        """One not used in the last week: the user's own, a built-in one, or one for any topic."""
        built_in, asks = table(self.language, "openers"), style is Style.ASK
        # Chinese text sets a Latin name off with spaces.
        name = sub if self.language == "en" or has_chinese(sub) else f" {sub} "
        general = (text.replace("{sub}", name) for text in built_in["*"][style])
        pools = (
            [text for text in own if text.endswith(("?", "？")) == asks],
            own,
            built_in.get(sub, {}).get(style, ()),
            [re.sub(" (?=[，。？])", "", text).strip() for text in general],
        )
        used = "\n".join(self.screen.context.recent)
        for pool in pools:
            if fresh := [text for text in pool if text not in used]:
                return self.screen.supplied(self.tick.dice("compose").choice(fresh))
        raise Hold(Cause.NO_OPENER())
