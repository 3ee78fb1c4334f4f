"""The question about an event."""

import re

from heartbeat.core.values import EventSort
from heartbeat.language.outcomes import names
from heartbeat.language.phrases import table, wording
from heartbeat.language.requests.telling import Telling
from heartbeat.language.similarity import numbers_in
from heartbeat.language.text import estimate_tokens, fold, has_chinese
from heartbeat.policy.events import Event

LONGEST_QUESTION = 60  # tokens


class EventWording:
    def __init__(self, language: str) -> None:
        self._language = language

    def question(self, event: Event) -> str:
        """By its noun where that makes a sentence, and otherwise by quoting the user."""
        if event.is_private:
            return self._say("private_of_another" if event.whose else "private")
        if event.sort is EventSort.MATTER:
            return self._say("matter", title=self._turned_round(event.title))
        noun = Telling.BEFORE_NOUN.without(event.noun, "")
        is_in_our_language = has_chinese(noun + event.whose) == (self._language == "zh")
        place = Telling.DESTINATION.find(noun) if event.sort is EventSort.TRIP else None
        if is_in_our_language and not event.whose:
            if place:
                return self._say("journey", place=place[1][0].upper() + place[1][1:])
            if event.sort is EventSort.MOVE:
                return self._say("move")
        if not noun or not is_in_our_language or Telling.NOT_A_NOUN.find(fold(noun)):
            return self._say("quoted", title=self._turned_round(event.title))
        if event.whose:
            return self._say("of_another", whose=event.whose, noun=noun)
        return self._say(event.sort, noun=noun)

    def is_the_question(self, event: Event, text: str) -> bool:
        """Whether a model's text is one short question about it, that guesses at no figure."""
        asks = sum(map(text.count, "?？")) in (1, 2) and estimate_tokens(text) <= LONGEST_QUESTION
        is_named = names(text, f"{event.title} {self.question(event)}")
        return (
            asks
            and is_named
            and bool(Telling.ASKS_HOW_IT_WENT.find(fold(text)))
            and numbers_in(text) <= numbers_in(event.title)
        )

    def _turned_round(self, title: str) -> str:
        """Their "my" is our "your"."""
        swaps = table("zh" if has_chinese(title) else "en", "wording")["followup"]["turned"]
        pattern = "|".join(rf"\b{word}\b" if word.isascii() else word for word in swaps)
        return re.sub(pattern, lambda word: swaps[word[0].lower()], title, flags=re.I | re.ASCII)

    def _say(self, key: str, **values: str) -> str:
        return wording(self._language, f"followup.{key}", **values)
