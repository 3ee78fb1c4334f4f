"""The directions in which questions ask, and whether a reply answers one."""

import re
from collections.abc import Mapping
from functools import cache

from heartbeat.core.parsing import plain
from heartbeat.core.tuples import NamedTuple
from heartbeat.core.values import ANSWER_MARK
from heartbeat.language.phrases import table
from heartbeat.language.signals import Signals
from heartbeat.language.similarity import content, same_direction, tokens, topic_words
from heartbeat.language.text import fold, has_chinese
from heartbeat.settings.schema import Direction, Settings

_NO_ANSWER = (
    *(Signals.REQUEST, Signals.DECLINING, Signals.REFUSING),
    *(Signals.CURT, Signals.DISLIKE, Signals.OBJECTION),
)


class ReplyShape(NamedTuple):
    """What words are like as a reply, whatever the question was."""

    can_answer: bool = False
    states_a_taste: bool = False
    tells_of_their_day: bool = False
    is_brief: bool = False
    tells_a_habit: bool = False


def reply_shape(own_words: str) -> ReplyShape:
    if any(rule.find(own_words) for rule in _NO_ANSWER):
        return ReplyShape()
    return ReplyShape(
        can_answer=True,
        states_a_taste=bool(Signals.PREFERENCE.find(own_words)),
        tells_of_their_day=bool(Signals.STATUS_UPDATE.find(own_words)),
        tells_a_habit=bool(Signals.HABIT.find(own_words)),
        is_brief=0 < len(tokens(own_words)) <= (5 if has_chinese(own_words) else 3),
    )


def directions(settings: Settings) -> dict[str, Direction]:
    skipped = set(map(plain, settings.questions.skip))
    built_in = _built_in(settings.language).items()
    return {name: one for name, one in built_in if name not in skipped} | {
        **settings.questions.extra
    }


def is_known(name: str, direction: Direction, memories: list[str]) -> bool:
    """Whether a memory answers it already. The answer to another question answers only that."""
    facts = (memory.partition(ANSWER_MARK) for memory in memories)
    return any(
        asked == name if is_an_answer else _has_cue(direction, asked)
        for asked, is_an_answer, _ in facts
    )


def is_answer(
    reply: str,
    shape: ReplyShape,
    direction: str,
    question: str,
    known: Mapping[str, Direction],
    is_prompt: bool,
) -> bool:
    """`is_prompt`: it is the first thing that they wrote, and soon after the asking."""
    if not shape.can_answer:
        return False
    if is_prompt and shape.tells_a_habit:
        return True
    shares_a_word = topic_words(reply) & topic_words(f"{direction} {_core(question)}")
    if shares_a_word or (direction in known and _has_cue(known[direction], reply)):
        return shape.states_a_taste or not shape.tells_of_their_day
    # A name on its own, or "probably ...", answers it unless it is plainly about something else.
    is_elsewhere = shape.tells_of_their_day or any(_has_cue(one, reply) for one in known.values())
    return is_prompt and (shape.states_a_taste or shape.is_brief) and not is_elsewhere


def asks_the_same(name: str, direction: Direction, other_name: str, other_question: str) -> bool:
    wordings = ((_core(wording), _core(other_question)) for wording in direction.ask)
    return any(same_direction(*pair) for pair in ((name, other_name), *wordings))


@cache
def _built_in(language: str) -> dict[str, Direction]:
    return {name: Direction.read(entry) for name, entry in table(language, "questions").items()}


def _has_cue(direction: Direction, reply: str) -> bool:
    folded, words = fold(reply), content(reply)
    return any(
        fold(cue) in folded if has_chinese(cue) else bool(content(cue)) and content(cue) <= words
        for cue in direction.cues
    )


def _core(wording: str) -> str:
    """The question itself, without what leads up to it."""
    return re.split(r"[:：。]|\. |(?:好奇|没问|想[^，]*)，", wording)[-1]
