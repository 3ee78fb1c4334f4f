"""What a user's words signal. These are keyword rules: they know phrasings, not meaning."""

import re
from functools import lru_cache
from typing import NamedTuple

from heartbeat.language.phrases import Phrases
from heartbeat.language.text import fold

PHRASES = Phrases("signals")
LONGEST_READ = 4000  # for all but risk
_QUOTED = re.compile(r'《[^《》]{1,60}》|「[^「」]{1,80}」|“[^“”]{1,80}”|"[^"\n]{1,80}"|```[^`]{1,2000}```')


class Signal(NamedTuple):
    name: str  # none, low, upbeat, leave_alone or risk
    intensity: float = 0


@lru_cache(64)
def read_signal(text: str) -> Signal:
    if suggests_risk(text):
        return Signal("risk", 1.0)
    words = own_words(text[:LONGEST_READ])
    playful = is_playful(words)
    if not playful and PHRASES.find("leave_alone", PHRASES.without("not_a_request", words)):
        return Signal("leave_alone", _intensity(words, 1))
    return _mood(words, playful)


@lru_cache(8)
def own_words(text: str) -> str:
    """Folded, without titles and quotations, unless the quotation is all that was said."""
    folded = fold(text)
    rest = _QUOTED.sub(" ~ ", folded)
    return rest if any(char.isalpha() for char in rest) else folded


def is_playful(words: str) -> bool:
    return bool(PHRASES.find("playful", words)) and not PHRASES.find("serious", words)


def suggests_risk(text: str) -> bool:
    """Paragraph by paragraph, so that a laugh in one does not excuse another. A repeated one is read once."""
    return any(map(_risky, dict.fromkeys(own_words(text).split("\n\n"))))


def _risky(words: str) -> bool:
    if not PHRASES.find("risk", words) and not PHRASES.find("risk_unless_playful", words):
        return False
    literal = PHRASES.without("not_risk", words)
    return bool(
        PHRASES.find("risk", literal) or (PHRASES.find("risk_unless_playful", literal) and not is_playful(words))
    )


def says(key: str, text: str) -> bool:
    return bool(PHRASES.find(key, own_words(text)))


def _mood(words: str, playful: bool) -> Signal:
    words = PHRASES.without("not_a_mood", words)
    # "I was stressed, but now I feel great": what follows the turn is how they feel.
    turn = PHRASES.find("turn", words)
    for part in (words[turn.end() :], words) if turn else (words,):
        low = PHRASES.count("low", part)
        upbeat = PHRASES.count("upbeat", PHRASES.without("low", part))
        if upbeat > low or (upbeat and playful):
            return Signal("upbeat", _intensity(part, upbeat))
        if low and not playful:
            return Signal("low", _intensity(part, low))
    return Signal("none")


def _intensity(words: str, cues: int) -> float:
    stress = 0.15 * min(2, PHRASES.count("very", words)) + 0.05 * min(3, words.count("!"))
    stress += 0.25 * bool(PHRASES.find("extreme", words)) - 0.15 * bool(PHRASES.find("slightly", words))
    return round(min(1, 0.35 + 0.15 * min(3, cues) + stress), 2)
