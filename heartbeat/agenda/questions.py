"""Getting to know the user: which question to ask, and whether a reply answers it."""

import re
from typing import Any

from heartbeat.core.clock import DAY, within
from heartbeat.core.values import Subject
from heartbeat.language.phrases import table
from heartbeat.language.signals import says
from heartbeat.language.similarity import content, same_direction, tokens, topic_words
from heartbeat.language.text import fold, has_chinese
from heartbeat.policy.gates import Situation
from heartbeat.policy.questions import BETWEEN_QUESTIONS, Question, question_state
from heartbeat.store import agenda
from heartbeat.store.home import Home

MAJOR = "question"


def bank(home: Home) -> dict[str, dict[str, Any]]:
    return table(home.settings.language, "questions") | dict(home.settings.questions["extra"])


def awaited(home: Home, at: float) -> Question | None:
    """The question that is still waiting for its answer."""
    last = agenda.last_question(home.ledger, at + DAY)
    return last if last and question_state(last, at) in ("open", "stale") else None


def choose(home: Home, now: Situation) -> Subject | None:
    if not home.settings.questions["enabled"] or now.last_heard is None or not now.posture.questions:
        return None
    directions, last = bank(home), agenda.last_question(home.ledger, home.now + DAY)
    if last and question_state(last, home.now) == "stale" and last.direction in directions:
        return subject_of(home, last.direction, 1)
    if last and within(last.asked_at, BETWEEN_QUESTIONS, home.now):
        return None
    asked = {question.direction: question for question in agenda.questions(home.ledger)}
    if not (fresh := [name for name in directions if name not in asked]):
        return None
    dropped = [question for question in asked.values() if question_state(question, home.now) == "unanswered"]
    home.dice("question").shuffle(fresh)
    # The user's own directions come first.
    fresh.sort(key=lambda name: name not in home.settings.questions["extra"])
    usable = (name for name in fresh if not any(_alike(name, directions[name], question) for question in dropped))
    return subject_of(home, name, 0) if (name := next(usable, None)) else None


def subject_of(home: Home, direction: str, wording: int) -> Subject:
    return Subject("question", MAJOR, direction, "ask", facts={"question": bank(home)[direction]["ask"][wording]})


def mark_asked(home: Home, subject: Subject, at: float) -> None:
    earlier = next((one for one in agenda.questions(home.ledger) if one.direction == subject.sub), None)
    if not earlier or earlier.answered_at is None:
        home.ledger.put(
            "questions", Question(subject.sub, subject.facts["question"], at, earlier.times + 1 if earlier else 1)
        )


def is_answer(home: Home, question: Question, reply: str, is_prompt: bool) -> bool:
    """`is_prompt`: it is the first thing they wrote, and soon after the asking."""
    if any(says(key, reply) for key in ("request", "declining", "refusing", "curt", "dislike", "objection")):
        return False
    directions = bank(home)
    on_topic = _has_cue(directions.get(question.direction, {}), reply)
    on_topic = on_topic or bool(topic_words(reply) & topic_words(f"{question.direction} {_core(question.wording)}"))
    states_a_taste = says("preference", reply) or says("hedge", reply)
    if on_topic:
        return states_a_taste or not says("status_update", reply)
    # A name on its own, or "probably ...", answers the question unless it is plainly about something else.
    is_brief = 0 < len(tokens(reply)) <= (5 if has_chinese(reply) else 3)
    elsewhere = says("status_update", reply) or any(_has_cue(other, reply) for other in directions.values())
    return is_prompt and (states_a_taste or is_brief) and not elsewhere


def _has_cue(direction: dict[str, Any], reply: str) -> bool:
    folded, words = fold(reply), content(reply)
    return any(
        fold(cue) in folded if has_chinese(cue) else bool(content(cue)) and content(cue) <= words
        for cue in direction.get("cues", ())
    )


def _core(wording: str) -> str:
    """The question itself, without the reason that comes before it."""
    return re.split(r"[:：。]|\. ", wording.split("，", 1)[-1])[-1]


def _alike(name: str, direction: dict[str, Any], dropped: Question) -> bool:
    pairs = [(name, dropped.direction), *((_core(wording), _core(dropped.wording)) for wording in direction["ask"])]
    return any(same_direction(*pair) for pair in pairs)
