"""A concern in words. Its own text goes out as written, with only secrets and keys masked."""

import re
from enum import auto
from typing import NamedTuple

from heartbeat.core.clock import HOUR, local
from heartbeat.core.tick import Tick
from heartbeat.core.values import Card, Draft
from heartbeat.language.credentials import is_safe_link
from heartbeat.language.dates import in_words
from heartbeat.language.leaks import URL
from heartbeat.language.money import money
from heartbeat.language.phrases import Phrases, counted, joined, table, wording
from heartbeat.language.similarity import keeps_words, numbers_in
from heartbeat.language.text import fold
from heartbeat.policy.concerns import Concern, Kind, latest_occurrence
from heartbeat.store.home import Home
from heartbeat.store.masking import as_written

_SENTENCE_END = r"[。！](?=.)|(?<= [a-z]{3})[.!] (?=[A-Z])|(?<=[a-z]{4})[.!] (?=[A-Z])"  # not "Dr."


class Standings(Phrases):
    FAILED = auto()
    STALLED = auto()
    COMPLETED = auto()
    CHANGE = auto()
    IN_PROGRESS = auto()
    APPROVAL = auto()


_SAYS_IT = {Kind[rule.name]: rule for rule in Standings}


class Facts(NamedTuple):
    """What may be shown of a concern."""

    kind: str
    title: str
    detail: str
    action: str
    url: str
    amount: str
    due: str


class ConcernWording:
    def __init__(self, home: Home, tick: Tick) -> None:
        self._home = home
        self._tick = tick
        self._language = home.settings.language

    def facts(self, concern: Concern) -> Facts:
        due = self._occurrence(concern) if concern.kind is Kind.DUE else concern.due
        return Facts(
            kind=concern.kind,
            title=as_written(self._home, concern.title),
            detail=as_written(self._home, concern.detail),
            action=as_written(self._home, concern.action),
            url=concern.url if is_safe_link(concern.url, self._home.secrets.in_messages) else "",
            amount=money(concern.amount, concern.currency),
            due=self._tick.short(due).removesuffix(" 00:00") if due else "",
        )

    def card(self, concern: Concern) -> Card:
        facts, labels = self.facts(concern), table(self._language, "wording")["action"]
        label = facts.action or (facts.url and labels.get(concern.kind, labels["other"]))
        detail = facts.detail or facts.amount
        return Card(facts.kind, facts.title, facts.amount, detail, label, facts.url)

    def in_full(self, concern: Concern) -> str:
        return self._sentences(self._lead(concern), self.facts(concern).detail)

    def in_one_sentence(self, concern: Concern) -> str:
        lead = self._lead(concern)
        if detail := self.facts(concern).detail:
            clauses = (lead.rstrip(".。!！"), *re.split(_SENTENCE_END, detail))
            lead = self._say("list_separator").join(clauses)
        return self._sentences(lead)

    def as_a_line(self, concern: Concern) -> str:
        """For a message that holds several."""
        facts = self.facts(concern)
        text = self._sentences(self._title(concern), facts.detail) if facts.detail else ""
        return f"• {text or self._title(concern)} {facts.url}".rstrip()

    def days_waited(self, concern: Concern) -> str:
        """Only for a repeat."""
        if not concern.said_times or concern.is_retry(self._tick.now):
            return ""
        waited = self._tick.moment.date() - local(concern.added_at, self._tick.zone).date()
        return counted(self._language, "days_waited", waited.days)

    def repeat_warning(self, concerns: list[Concern]) -> str:
        may_repeat = any(concern.is_retry(self._tick.now) for concern in concerns)
        return self._say("may_be_a_repeat") if may_repeat else ""

    def keeps_the_facts(self, concern: Concern, text: str) -> bool:
        """Whether a model's text has the title's words, the amount and the deadline, and no other
        number.
        """
        facts = self.facts(concern)
        given = numbers_in(" ".join((facts.title, facts.detail, facts.amount, facts.due)))
        return (
            keeps_words(facts.title, text)
            and facts.amount in text
            and facts.due in text
            and numbers_in(URL.sub(" ", text)) <= given
        )

    def detail_left_out(self, concern: Concern, text: str) -> str:
        detail = self.facts(concern).detail
        return "" if keeps_words(detail, text) else self._sentences(detail)

    def _lead(self, concern: Concern) -> str:
        """A title that says what happened needs no words before it."""
        title, rule = self._title(concern), _SAYS_IT.get(concern.kind)
        if rule and rule.find(fold(concern.title)):
            return title
        return self._say(f"concern.{concern.kind}", title=title)

    def _title(self, concern: Concern) -> str:
        facts, now = self.facts(concern), self._tick.now
        title = facts.title
        if facts.amount:
            title = self._say("with_amount", title=title.rstrip(".。"), amount=facts.amount)
        if concern.kind is not Kind.DUE and facts.due:
            return self._say("is_due", title=title.rstrip(".。"), time=facts.due)
        if concern.kind is Kind.DUE and now - (due := self._occurrence(concern)) > HOUR:
            when = in_words(self._language, local(due, self._tick.zone), self._tick.moment)
            return self._say("was_due", title=title.rstrip(".。"), time=when)
        return title

    def _occurrence(self, reminder: Concern) -> float:
        return latest_occurrence(reminder, self._tick.now, self._tick.zone)

    def _sentences(self, *texts: str) -> str:
        def ended(text: str) -> str:
            has_an_end = text[-1] in ".!?。！？…" or "://" in text.split()[-1]
            return text if has_an_end else self._say("sentence", text=text)

        return joined(self._language, *(ended(text) for text in texts if text))

    def _say(self, key: str, **values: object) -> str:
        return wording(self._language, key, **values)


def without_links(draft: Draft, note: str) -> Draft | None:
    """For a channel that may have refused a message for its link. None if it has none."""
    text = re.sub(rf" ?{URL.pattern}", "", draft.text, flags=URL.flags)
    if text == draft.text and not (draft.card and draft.card.url):
        return None
    card = draft.card and Card(draft.card.kind, URL.sub("", draft.card.title), draft.card.amount)
    return draft._replace(text=f"{text}\n{note}".rstrip(), card=card)
