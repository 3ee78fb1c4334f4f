"""What a user's words signal. These are keyword rules: they know phrasings, not meaning."""

from enum import StrEnum, auto
from functools import lru_cache

from heartbeat.core.tuples import NamedTuple
from heartbeat.language.phrases import Phrases
from heartbeat.language.risk import suggests_risk
from heartbeat.language.text import ends_of, fold
from heartbeat.language.words import PASSED_ON, QUOTED

LONGEST_READ = 4000  # for all but risk
LONGEST_HINT, LONGEST_OUTBURST = 200, 80  # in a longer text, two hints meet by chance
SIGH, HINTED, GRAVE = 0.2, 0.4, 0.9  # intensities


class Signals(Phrases):
    PLAYFUL = auto()
    SERIOUS = auto()
    LEAVE_ALONE = auto()
    NOT_A_REQUEST = auto()
    WELCOME_BACK = auto()
    KIDDING = auto()
    GOOD_NIGHT = auto()
    BACK = auto()
    AS_BEFORE = auto()
    ANY_HOUR = auto()
    FOR_GOOD = auto()
    LOW = auto()
    UPBEAT = auto()
    NOT_A_MOOD = auto()
    TURN = auto()
    VERY = auto()
    EXTREME = auto()
    SLIGHTLY = auto()
    FINE = auto()
    CURT = auto()
    LIKE = auto()
    DISLIKE = auto()
    OBJECTION = auto()
    ASKS_OF_US = auto()
    ABOUT_A_REMINDER = auto()
    QUESTION = auto()
    LIST = auto()
    AND_ALSO = auto()
    REQUEST = auto()
    DECLINING = auto()
    REFUSING = auto()
    STATUS_UPDATE = auto()
    PREFERENCE = auto()
    HABIT = auto()


class Troubles(Phrases):
    GRAVE = auto()
    NOT_GRAVE = auto()
    CALAMITY = auto()
    PERSON = auto()
    AHEAD = auto()
    ANNOYED = auto()
    IRRITATION = auto()
    AIMED_AT_US = auto()
    HURT = auto()
    LEFT_OUT = auto()
    SETBACK = auto()
    NOT_COPING = auto()
    DWELLING = auto()
    LIGHTNESS = auto()
    SIGH = auto()


_HINTS = (
    Troubles.HURT,
    Troubles.LEFT_OUT,
    Troubles.SETBACK,
    Troubles.NOT_COPING,
    Troubles.DWELLING,
)


class Tone(StrEnum):
    NONE = auto()
    LOW = auto()
    UPBEAT = auto()
    LEAVE_ALONE = auto()
    RISK = auto()


class Signal(NamedTuple):
    name: Tone
    intensity: float = 0
    is_grave: bool = False  # a death, a diagnosis or the like
    is_annoyed: bool = False  # at the assistant


@lru_cache(64)
def read_signal(text: str) -> Signal:
    if suggests_risk(text):
        return Signal(Tone.RISK, 1.0)
    words = own_words(text)
    playful = bool(Signals.PLAYFUL.find(words)) and not Signals.SERIOUS.find(words)
    if playful:
        return _mood(words, playful)
    is_grave, is_annoyed = _tells_grave_news(words), _is_annoyed(words)
    if _asks_for_quiet(words):
        return Signal(Tone.LEAVE_ALONE, _intensity(words, 1), is_grave, is_annoyed)
    if is_grave:
        return Signal(Tone.LOW, max(GRAVE, _intensity(words, 1)), is_grave=True)
    if is_annoyed:
        return Signal(Tone.NONE, is_annoyed=True)
    mood = _mood(words, playful)
    is_unsure = mood.name is Tone.NONE or mood.intensity == SIGH
    return Signal(Tone.LOW, HINTED) if is_unsure and _hints_at_low(words) else mood


@lru_cache(8)
def own_words(text: str) -> str:
    """Folded, without what is forwarded or quoted, unless the quotation is all that was said."""
    folded = PASSED_ON.sub("~", fold(ends_of(text, LONGEST_READ)))
    rest = QUOTED.sub(" ~ ", folded)
    return rest if any(char.isalpha() for char in rest) else folded


def _asks_for_quiet(words: str) -> bool:
    # The first search spares most words the compiling of the second rule.
    asks = Signals.LEAVE_ALONE.find
    return bool(asks(words) and asks(Signals.NOT_A_REQUEST.without(words)))


def _tells_grave_news(words: str) -> bool:
    if not Troubles.GRAVE.find(words) and not Troubles.CALAMITY.find(words):
        return False
    words = Troubles.NOT_GRAVE.without(words)
    if Troubles.GRAVE.find(words):
        return True
    signs = len(set(Troubles.CALAMITY.all(words))) + bool(Troubles.PERSON.find(words))
    is_an_appointment = Troubles.AHEAD.find(words)
    is_light = Troubles.LIGHTNESS.find(words) or len(words) > LONGEST_HINT
    return signs >= 2 and not is_light and not is_an_appointment


def _is_annoyed(words: str) -> bool:
    sentences = words.split(".") if len(words) <= LONGEST_OUTBURST else ()
    is_aimed = (
        Troubles.AIMED_AT_US.find(one) and Troubles.IRRITATION.find(one) for one in sentences
    )
    return any(is_aimed) or bool(Troubles.ANNOYED.find(words))


def _hints_at_low(words: str) -> bool:
    """For a low mood that names no feeling."""
    if len(words) > LONGEST_HINT or sum(bool(hint.find(words)) for hint in _HINTS) < 2:
        return False
    return not Troubles.LIGHTNESS.find(words)


def _mood(words: str, playful: bool) -> Signal:
    if not Signals.LOW.find(words) and not Signals.UPBEAT.find(words):
        return Signal(Tone.NONE)
    words = Signals.NOT_A_MOOD.without(words)
    # "I was stressed, but now I feel great": what follows the turn is how they feel.
    turn = Signals.TURN.find(words)
    for part in (words[turn.end() :], words) if turn else (words,):
        low = Signals.LOW.count(part)
        upbeat = Signals.UPBEAT.count(Signals.LOW.without(part))
        if upbeat > low or (upbeat and playful):
            return Signal(Tone.UPBEAT, _intensity(part, upbeat))
        if low and not playful:
            is_a_sigh = not Signals.LOW.find(Troubles.SIGH.without(part))
            return Signal(Tone.LOW, SIGH if is_a_sigh else _intensity(part, low))
    return Signal(Tone.NONE)


def _intensity(words: str, cues: int) -> float:
    stress = 0.15 * min(2, Signals.VERY.count(words)) + 0.05 * min(3, words.count("!"))
    if Signals.EXTREME.find(words):
        stress += 0.25
    if Signals.SLIGHTLY.find(words):
        stress -= 0.15
    return round(min(1, 0.35 + 0.15 * min(3, cues) + stress), 2)
