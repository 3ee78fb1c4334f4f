"""Wording with no model: the facts as they are, a real headline, or an opener that claims nothing."""

import re
from typing import Any

from heartbeat.core.outcome import Hold
from heartbeat.core.values import Subject
from heartbeat.language.phrases import table, wording
from heartbeat.language.text import has_chinese
from heartbeat.outside.items import Item
from heartbeat.store.home import Home

SENTENCE_END = r"[。！？]|[.!?](?=\s|$)"


def opener(home: Home, subject: Subject, recent: tuple[str, ...]) -> str:
    """One not used in the last week: the user's own, else the built-in ones, else one that fits any topic."""
    language, asks = home.settings.language, subject.style == "ask"
    built_in, own = table(language, "openers"), home.settings.sub(subject.major, subject.sub).openers
    # Chinese text sets a Latin name off with spaces.
    name = subject.sub if language == "en" or has_chinese(subject.sub) else f" {subject.sub} "
    pools = (
        [text for text in own if text.endswith(("?", "？")) == asks],
        own,
        built_in.get(subject.sub, {}).get(subject.style, ()),
        [re.sub(" (?=[，。？])", "", text.replace("{sub}", name)).strip() for text in built_in["*"][subject.style]],
    )
    used = "\n".join(recent)
    for pool in pools:
        if fresh := [text for text in pool if text not in used]:
            return home.dice("compose").choice(fresh)
    raise Hold("no_opener", "every opener for this topic was used in the last week")


def item_text(language: str, subject: Subject, item: Item) -> str:
    text = wording(language, "headline" if item.url else "fact", title=item.title, sub=subject.sub)
    return f"{text} {item.url}".strip()


def concern_text(language: str, subject: Subject) -> str:
    facts: dict[str, Any] = subject.facts
    title, detail = facts["title"], facts["detail"]
    if facts["amount"]:
        title = wording(language, "with_amount", title=title.rstrip(".。"), amount=facts["amount"])
    if facts["late"] or (facts["due"] and facts["kind"] != "due"):
        title = wording(
            language,
            "was_due" if facts["late"] else "is_due",
            title=title.rstrip(".。"),
            time=facts["due"].removesuffix(" 00:00"),
        )
    lead = table(language, "wording")["concern"][facts["kind"]].format(title=title)
    sentences = [lead, detail]
    if subject.rank == "urgent":
        clauses = [clause.strip() for text in sentences for clause in re.split(SENTENCE_END, text)]
        sentences = [wording(language, "list_separator").join(filter(None, clauses))]
    return joined(language, *(_as_sentence(language, text) for text in sentences if text))


def joined(language: str, *sentences: str) -> str:
    return wording(language, "sentence_separator").join(filter(None, sentences))


def _as_sentence(language: str, text: str) -> str:
    ends = text[-1] in ".!?。！？…" or "://" in text.split()[-1]
    return text if ends else wording(language, "sentence", text=text)
