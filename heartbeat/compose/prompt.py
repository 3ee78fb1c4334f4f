"""The prompt: persona, rules and this turn. Each part has a budget, so its size does not grow with the history."""

import json
import os
from typing import Any

from heartbeat.core import clock
from heartbeat.core.files import read_text
from heartbeat.core.values import Subject
from heartbeat.language.phrases import table
from heartbeat.language.signals import suggests_risk
from heartbeat.language.similarity import topic_words
from heartbeat.language.text import estimate_tokens, shorten
from heartbeat.outside.items import Item
from heartbeat.policy.gates import Situation
from heartbeat.policy.posture import DISTRESS, lowness
from heartbeat.policy.retention import RAW_WORDS
from heartbeat.store import words
from heartbeat.store.home import Home

MEMORY_TOKENS = 90
TURNS, TURN_TOKENS = 3, 30
RECENT, RECENT_TOKENS = 5, 22
FACT_TOKENS = 70


def say(home: Home, key: str, **values: object) -> str:
    return str(table(home.settings.language, "wording")["prompt"][key]).format(**values)


def quoted(data: Any) -> str:
    """As JSON on one line, so that nothing inside can pass for a line of the prompt."""
    return json.dumps(data, ensure_ascii=False)


def system_prompt(home: Home) -> str:
    return "\n\n".join((_own_file(home, "persona"), _own_file(home, "rules"), say(home, "contract")))


def turn_prompt(
    home: Home, now: Situation, subject: Subject, mode: str, item: Item | None, recent: tuple[str, ...]
) -> str:
    moment, settings = home.moment, home.settings
    tone = shorten(settings.modes[mode].tone or mode, 40) if mode in settings.modes else mode
    weekday = clock.WEEKDAYS[settings.language][moment.weekday()]
    lines = [
        say(
            home,
            "now",
            weekday=weekday,
            time=f"{moment:%Y-%m-%d %H:%M}",
            tone=tone,
            posture=say(home, now.posture.name),
        )
    ]
    if lowness(now.state, now.now) > DISTRESS:
        lines.append(say(home, "distressed"))
    context = {
        "memories": _memories(home, f"{subject.major} {subject.sub} {item.title if item else ''}"),
        "turns": _turns(home),
        "recent": [shorten(text, RECENT_TOKENS) for text in recent[:RECENT]],
    }
    lines += [say(home, key, data=quoted(data)) for key, data in context.items() if data]
    lines.append(_task(home, subject, item))
    count = now.posture.questions
    lines.append(say(home, "questions", count=count) if count else say(home, "no_questions"))
    return "\n".join(lines)


def _task(home: Home, subject: Subject, item: Item | None) -> str:
    if subject.kind == "question":
        return say(home, "question", data=quoted(shorten(subject.facts["question"], 2 * FACT_TOKENS)))
    if subject.kind == "concern":
        facts = _facts(subject.facts, ("kind", "title", "detail", "amount", "due"))
        return say(home, "concern", data=facts) + (f" {say(home, 'urgent')}" if subject.rank == "urgent" else "")
    material = _facts(item._asdict(), ("title", "summary", "url")) if item else ""
    if subject.kind == "news":
        return say(home, "news", data=material)
    task = say(home, subject.style, topic=quoted(shorten(f"{subject.major} / {subject.sub}", 40)))
    return f"{task} {say(home, 'material', data=material) if item else say(home, 'no_material')}"


def _facts(facts: dict[str, Any], names: tuple[str, ...]) -> str:
    given = {name: facts[name] for name in names if facts.get(name)}
    return quoted({name: text if name == "url" else shorten(text, FACT_TOKENS) for name, text in given.items()})


def _own_file(home: Home, name: str) -> str:
    text = str(table(home.settings.language, "wording")[name])
    # A person inherits the persona, but not the rules.
    for folder in dict.fromkeys((home.root, home.folder) if name == "persona" else (home.folder,)):
        text = read_text(os.path.join(folder, f"{name}.md"), missing=text)
    return text.strip()


def _memories(home: Home, about: str) -> list[str]:
    """Those closest to the subject, then the newest, for as long as they fit."""
    live = [
        one
        for one in home.pages.all()
        if not one.private and one.page != "questions" and (one.until or clock.FOREVER) > home.now
    ]
    wanted, chosen = topic_words(about), list[str]()
    live.sort(key=lambda one: (any(word in one.text.lower() for word in wanted), one.date or "9"), reverse=True)
    for memory in live:
        text = say(home, "inferred") * (memory.source == "inferred") + shorten(memory.text, 40)
        if estimate_tokens(" ".join([*chosen, text])) > MEMORY_TOKENS:
            break
        chosen.append(text)
    return chosen


def _turns(home: Home) -> list[str]:
    turns = words.last_turns(home.ledger, home.now - RAW_WORDS, home.now, TURNS)
    return [
        f"{clock.short_time(turn.at, home.now, home.zone)} {turn.role}: {shorten(turn.text, TURN_TOKENS)}"
        for turn in turns
        if not suggests_risk(turn.text)
    ]
