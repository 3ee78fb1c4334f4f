"""The prompt: persona, rules and this turn. Each part has a budget, so it does not grow."""

import json
from typing import Any, NamedTuple

from heartbeat.core import clock
from heartbeat.core.files import read_text
from heartbeat.core.tick import Tick
from heartbeat.core.values import PromptTask, Role, Turn
from heartbeat.language.credentials import Personal
from heartbeat.language.leaks import URL
from heartbeat.language.phrases import wording
from heartbeat.language.risk import suggests_risk
from heartbeat.language.similarity import topic_words
from heartbeat.language.text import estimate_tokens, fold, shorten
from heartbeat.policy.gates import Situation
from heartbeat.policy.posture import DISTRESS
from heartbeat.policy.retention import RAW_WORDS
from heartbeat.store import messages, words
from heartbeat.store.home import Home

MEMORY_TOKENS, TONE_TOKENS = 90, 300
USER_TURNS, TURN_TOKENS = 3, 40
OWN_TURNS, OWN_TOKENS = 3, 24
JUST_SAID = clock.HOUR


class TurnPrompt(NamedTuple):
    text: str
    facts: str  # all that it tells of the user and the world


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
    home: Home, tick: Tick, situation: Situation, task: PromptTask, mode: str
) -> TurnPrompt:
    modes, posture = home.settings.modes, situation.posture
    tone = shorten(modes[mode].tone or mode, TONE_TOKENS) if mode in modes else mode
    now = f"{_weekday(home, tick.now)} {tick.moment:%Y-%m-%d %H:%M}"
    lines = [_line(home, "now", time=now, tone=tone.rstrip(".。")), _line(home, posture.name)]
    is_personal = task.needs_the_talk and not home.settings.channel.is_group
    if is_personal and situation.mood.lowness(tick.now) > DISTRESS:
        lines.append(_line(home, "distressed"))
    memories = _memories(home, tick.now, task.about) if is_personal else []
    heard = _heard(home, tick) if is_personal else []
    own = _own(home, tick) if task.needs_the_talk else []
    talk = [_spoken(home, turn) for turn in sorted([*heard, *own], key=lambda turn: turn.at)]
    known = {"memories": memories, "turns": talk}
    lines += [_line(home, key, data=quoted(data)) for key, data in known.items() if data]
    questions = "questions" if posture.questions and task.may_ask else "no_questions"
    lines += [task.instruction, _line(home, questions) if not task.is_a_question else ""]
    facts = [*memories, *(turn.text for turn in heard), task.facts]
    return TurnPrompt("\n".join(filter(None, lines)), "\n".join(facts))


def _line(home: Home, key: str, **values: object) -> str:
    return wording(home.settings.language, f"prompt.{key}", **values)


def _weekday(home: Home, at: float) -> str:
    return clock.WEEKDAYS[home.settings.language][clock.local(at, home.zone).weekday()]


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


def _heard(home: Home, tick: Tick) -> list[Turn]:
    """The user's last words, with a host's answers among them."""
    turns = words.last_turns(home.ledger, tick.now - RAW_WORDS, tick.now, USER_TURNS)
    return [
        turn._replace(text=shorten(turn.text, TURN_TOKENS))
        for turn in turns
        if not suggests_risk(turn.text) and not _is_confided(turn, tick)
    ]


def _is_confided(turn: Turn, tick: Tick) -> bool:
    """What is private may be answered at once, but must not be brought up later."""
    return tick.now - turn.at > JUST_SAID and bool(Personal.SENSITIVE.find(fold(turn.text)))


def _own(home: Home, tick: Tick) -> list[Turn]:
    """The safety message is left out, since it would tell of the words before it."""
    sent = messages.latest(home.ledger, tick.now + clock.DAY, OWN_TURNS)
    return [
        Turn(one.at, Role.ASSISTANT, shorten(URL.sub("", one.text).strip(), OWN_TOKENS))
        for one in reversed(sent)
        if one.text and not one.rank.is_pressing and tick.now - one.at < clock.WEEK
    ]


def _spoken(home: Home, turn: Turn) -> str:
    when = f"{_weekday(home, turn.at)[:3]} {clock.local(turn.at, home.zone):%H:%M}"
    return _line(home, turn.role, time=when, text=turn.text)
