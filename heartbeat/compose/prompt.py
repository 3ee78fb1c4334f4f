"""The prompt: persona, rules and this turn. Each part has a budget, so it does not grow."""

import json
from typing import Any

from heartbeat.core import clock
from heartbeat.core.files import read_text
from heartbeat.core.tick import Tick
from heartbeat.core.values import PromptTask
from heartbeat.language.phrases import wording
from heartbeat.language.risk import suggests_risk
from heartbeat.language.similarity import topic_words
from heartbeat.language.text import estimate_tokens, shorten
from heartbeat.policy.gates import Situation
from heartbeat.policy.posture import DISTRESS
from heartbeat.policy.retention import RAW_WORDS
from heartbeat.store import words
from heartbeat.store.home import Home

MEMORY_TOKENS = 90
TURNS, TURN_TOKENS = 3, 30
RECENT, RECENT_TOKENS = 5, 22


def quoted(data: Any) -> str:
    """As JSON on one line, so that nothing inside can pass for a line of the prompt."""
    return json.dumps(data, ensure_ascii=False)


def system_prompt(home: Home) -> str:
    """A person inherits the persona, but not the rules."""
    persona = wording(home.settings.language, "persona")
    for folder in dict.fromkeys((home.root, home.folder)):
        persona = read_text(folder / "persona.md", missing=persona)
    rules = read_text(home.folder / "rules.md", missing=wording(home.settings.language, "rules"))
    return "\n\n".join((persona.strip(), rules.strip(), _line(home, "contract")))


def turn_prompt(
    home: Home,
    tick: Tick,
    situation: Situation,
    task: PromptTask,
    mode: str,
    recent: tuple[str, ...],
) -> str:
    modes, posture = home.settings.modes, situation.posture
    tone = shorten(modes[mode].tone or mode, 40) if mode in modes else mode
    lines = [
        _line(home, "now", tone=tone, posture=_line(home, posture.name), **_the_time(home, tick))
    ]
    if not home.settings.channel.is_group:
        lines += _about_the_user(home, tick, situation, task.about)
    if recent:
        shortened = [shorten(text, RECENT_TOKENS) for text in recent[:RECENT]]
        lines.append(_line(home, "recent", data=quoted(shortened)))
    questions = "questions" if posture.questions and task.may_ask else "no_questions"
    return "\n".join([*lines, task.instruction, _line(home, questions, count=posture.questions)])


def _the_time(home: Home, tick: Tick) -> dict[str, str]:
    weekday = clock.WEEKDAYS[home.settings.language][tick.moment.weekday()]
    return {"weekday": weekday, "time": f"{tick.moment:%Y-%m-%d %H:%M}"}


def _line(home: Home, key: str, **values: object) -> str:
    return wording(home.settings.language, f"prompt.{key}", **values)


def _about_the_user(home: Home, tick: Tick, situation: Situation, about: str) -> list[str]:
    lines = [_line(home, "distressed")] if situation.mood.lowness(tick.now) > DISTRESS else []
    known = {"memories": _memories(home, tick.now, about), "turns": _turns(home, tick)}
    return lines + [_line(home, key, data=quoted(data)) for key, data in known.items() if data]


def _memories(home: Home, now: float, about: str) -> list[str]:
    """Those closest to the subject, then the newest, for as long as they fit."""
    live = [
        one for one in home.pages.all() if one.may_be_raised and (one.until or clock.FOREVER) > now
    ]
    wanted, chosen = topic_words(about), list[str]()
    live.sort(
        key=lambda one: (any(word in one.text.lower() for word in wanted), one.date or "9"),
        reverse=True,
    )
    for memory in live:
        mark = _line(home, "inferred") if memory.is_a_guess else ""
        text = mark + shorten(memory.text, 40)
        if estimate_tokens(" ".join([*chosen, text])) > MEMORY_TOKENS:
            break
        if not suggests_risk(memory.text):
            chosen.append(text)
    return chosen


def _turns(home: Home, tick: Tick) -> list[str]:
    return [
        f"{tick.short(turn.at)} {turn.role}: {shorten(turn.text, TURN_TOKENS)}"
        for turn in words.last_turns(home.ledger, tick.now - RAW_WORDS, tick.now, TURNS)
        if not suggests_risk(turn.text)
    ]
