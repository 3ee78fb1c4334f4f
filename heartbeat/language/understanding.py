"""From the user's words and their time to what they mean. Nothing here knows the home."""

import re
from datetime import datetime
from typing import NamedTuple

from heartbeat.core.record import Record
from heartbeat.core.values import Reaction
from heartbeat.language.answers import ReplyShape, reply_shape
from heartbeat.language.phrases import table
from heartbeat.language.signals import Signal, Signals, Tone, own_words, read_signal
from heartbeat.language.spans import quiet_until

_REACTIONS = {
    Signals.OBJECTION: Reaction.OBJECTED,
    Signals.DISLIKE: Reaction.DOWN,
    Signals.LIKE: Reaction.UP,
}


class Act(Record):
    """Something that the words ask for, or do. listen/acts.py carries each out."""


class AskForQuiet(Act):
    until: float | None  # None if they name no end


class Resume(Act):
    was_kidding: bool = False  # which takes back only a request that it plainly refers to


class GoodNight(Act):
    pass


class React(Act):
    reaction: Reaction


class Remember(Act):
    text: str


class Reading(NamedTuple):
    signal: Signal
    acts: tuple[Act, ...] = ()
    says_fine: bool = False
    is_curt: bool = False
    declines: bool = False  # they would rather not be asked that
    shape: ReplyShape = ReplyShape()


def understand(text: str, said_at: datetime) -> Reading:
    signal = read_signal(text)
    if signal.name is Tone.RISK:
        return Reading(signal)
    words = own_words(text)
    acts = _acts(text, words, signal, said_at)
    reacts_badly = any(isinstance(act, React) and act.reaction is not Reaction.UP for act in acts)
    return Reading(
        signal,
        tuple(acts),
        says_fine=signal.name is not Tone.LOW and bool(Signals.FINE.find(words)),
        is_curt=bool(Signals.CURT.find(words)),
        declines=reacts_badly or bool(Signals.REFUSING.find(words)),
        shape=reply_shape(words),
    )


def _acts(text: str, words: str, signal: Signal, said_at: datetime) -> list[Act]:
    acts: list[Act] = []
    if signal.name is Tone.LEAVE_ALONE:
        acts.append(AskForQuiet(until=quiet_until(text, said_at)))
    elif Signals.WELCOME_BACK.find(words):
        acts.append(Resume())
    elif Signals.KIDDING.find(words):
        acts.append(Resume(was_kidding=True))
    if Signals.GOOD_NIGHT.find(words):
        acts.append(GoodNight())
    if reaction := next((one for rule, one in _REACTIONS.items() if rule.find(words)), None):
        acts.append(React(reaction=reaction))
    if fact := _to_remember(text):
        acts.append(Remember(text=fact))
    return acts


def _to_remember(text: str) -> str | None:
    patterns = (table(language, "personal")["remember"] for language in ("en", "zh"))
    asked = next(filter(None, (re.match(one, text, re.I | re.S) for one in patterns)), None)
    if not asked:
        return None
    is_question = re.match(r"[^.。!！\n]*(?:[?？]|[吗嗎]$)", asked[1])
    is_polite = text.lower().startswith(("can", "could"))
    return asked[1].rstrip("?") if is_polite or not is_question else None
