"""Drafts that are no message, are in the wrong language, or claim a past that nobody told of."""

import re
from enum import auto

from heartbeat.language.faults import Fault
from heartbeat.language.phrases import Phrases
from heartbeat.language.similarity import topic_words
from heartbeat.language.text import fold

_SENTENCE = re.compile(r"[^.!?。\n]+[.!?。]*")
_TITLE = re.compile(r'《[^《》]*》|“[^“”]*”|"[^"]*"|https?://\S+')


class Drafts(Phrases):
    SPEAKS_OF_THE_READER = auto()
    NAMES_THE_CRAFT = auto()
    NAMES_A_TEXT = auto()
    WEIGHS_IT = auto()
    JUDGES_IT = auto()
    LABELS_A_STEP = auto()
    AT_WORK = auto()
    SPEAKS_TO_THE_READER = auto()
    STAGE_DIRECTION = auto()
    CLAIMS_A_PAST = auto()
    CLAIMS_A_SHARED_LIFE = auto()
    SUPPOSES = auto()


_PLAIN_SIGNS = (Drafts.SPEAKS_OF_THE_READER, Drafts.NAMES_THE_CRAFT, Drafts.LABELS_A_STEP)
_HABITS = (Drafts.NAMES_A_TEXT, Drafts.WEIGHS_IT, Drafts.JUDGES_IT)


def find_shop_talk(folded: str, given: str) -> Fault | None:
    """Thinking aloud, or narrating its own work. Words that the prompt gave it do not count."""

    def shows(habit: Drafts) -> bool:
        return any(phrase not in given for phrase in habit.all(folded))

    # Anyone may weigh or judge something once, in a short message.
    is_long = len(_SENTENCE.findall(folded)) > 2 or "\n" in folded
    habits = sum(map(shows, _HABITS))
    if any(map(shows, _PLAIN_SIGNS)) or habits >= (1 if is_long else 2):
        return Fault.REASONING
    is_narration = shows(Drafts.AT_WORK) and not Drafts.SPEAKS_TO_THE_READER.find(folded)
    return Fault.NARRATION if is_narration or Drafts.STAGE_DIRECTION.find(folded) else None


def is_in_language(folded: str, language: str) -> bool:
    """Names and titles may be in any. A Chinese character counts as half a word."""
    text = _TITLE.sub(" ", folded)
    latin = len(re.findall("[a-z]+", text))
    chinese = len(re.findall("[\u3400-\u9fff]", text)) / 2
    other = len(re.findall("[\u0370-\u1cff\u3040-\u30ff\uac00-\ud7af]", text)) / 2
    if language == "zh":
        return chinese >= max(latin / 2, other)
    return latin >= chinese + other


def claims_an_untold_past(folded: str, known: str, topic: str) -> bool:
    """`known` is what the prompt holds of the user. The topic's own name bears nothing out."""
    if Drafts.CLAIMS_A_SHARED_LIFE.find(folded):
        return True
    claims = [one for one in _SENTENCE.findall(folded) if _is_a_claim(one.strip())]
    told = topic_words(known) - topic_words(topic)
    return any(not told & topic_words(fold(claim)) for claim in claims)


def _is_a_claim(sentence: str) -> bool:
    """ "Is there a game you were stuck on?" only asks."""
    claim = Drafts.CLAIMS_A_PAST.find(sentence)
    return bool(claim and not Drafts.SUPPOSES.find(sentence[: claim.start()]))
