"""The screen: the one check on text before it goes out. It returns what to deliver, or holds."""

import re
import unicodedata
from functools import lru_cache

from heartbeat.core.outcome import Hold
from heartbeat.core.tuples import NamedTuple
from heartbeat.language.credentials import has_credential, has_key
from heartbeat.language.drafts import claims_an_untold_past, find_shop_talk, is_in_language
from heartbeat.language.faults import Fault, Screen
from heartbeat.language.leaks import find_echo, find_invention, find_leak
from heartbeat.language.markers import is_verdict, without_stuck_marker
from heartbeat.language.tact import ScreenContext, find_tactlessness
from heartbeat.language.text import fold, normal

MAX_BYTES = 64 * 1024
_THOUGHT = (
    r"(?:[a-z]{1,10}:)?(?:think(?:ing)?|thoughts?|reasoning|reflection|analysis|scratchpad|思考)"
)
_OPENING = re.compile(
    rf"< ?{_THOUGHT}(?: [^<>\n]{{0,80}})?>|<think\b|◁think▷|\[think\]|<\|begin_of_thought\|>", re.I
)
_CLOSING = re.compile(rf"< ?/ ?{_THOUGHT} ?>|◁/think▷|\[/think\]|<\|end_of_thought\|>", re.I)
_MESSAGE = re.compile(
    r"< ?message\b([^<>]{0,40})>((?:(?!< ?message\b).)*?)(?:< ?/ ?message ?>|\Z)", re.I | re.S
)


class Prompt(NamedTuple):
    whole: str
    instructions: str  # without the user's own persona, whose turns of phrase are meant to be used
    language: str
    facts: str = ""  # all that it quotes: the talk, memories and material
    topic: str = ""


def screen_supplied(text: str, secrets: tuple[str, ...], ack_max_chars: int) -> str:
    """For text that a person wrote: only silence, a configured secret or a key stops it."""
    text = screen_for_silence(text, ack_max_chars)
    if has_key(text) or any(secret in text for secret in secrets if len(secret) >= 8):
        raise Hold(Fault.CREDENTIAL())
    return text


@lru_cache(512)
def screen_for_silence(text: str, ack_max_chars: int) -> str:
    if len(text) > MAX_BYTES or len(text.encode(errors="replace")) > MAX_BYTES:
        raise Hold(Fault.TOO_BIG())
    text = without_stuck_marker(clean(text), ack_max_chars)
    if _says_nothing(text):
        raise Hold(Fault.INVISIBLE())
    if is_verdict(text):
        raise Hold(Fault.MARKER())
    return text


def screen_reply(
    reply: str,
    secrets: tuple[str, ...],
    ack_max_chars: int,
    context: ScreenContext,
    prompt: Prompt | None = None,
) -> str:
    """For a model's reply. Given the prompt, it must keep to its language and its facts."""
    text = screen_supplied(reply, secrets, ack_max_chars)
    shown, folded = normal(text), fold(text)
    if has_credential(text):
        raise Hold(Fault.CREDENTIAL())
    if Screen.NARRATED_SILENCE.find(folded):
        raise Hold(Fault.NARRATED_SILENCE())
    if leak := find_leak(shown, folded) or (prompt and _against_the_prompt(shown, folded, prompt)):
        raise Hold(leak())
    if fault := find_tactlessness(shown, folded, context):
        raise Hold(fault)
    return text


def item_chosen(reply: str) -> int | None:
    """The number in <message item="2">."""
    tags = _MESSAGE.findall(_without_reasoning(reply))
    number = re.search(r"\d{1,2}", tags[-1][0]) if tags else None
    return int(number[0]) if number else None


def _against_the_prompt(shown: str, folded: str, prompt: Prompt) -> Fault | None:
    if fault := (
        find_echo(folded, prompt.instructions)
        or find_invention(shown, normal(prompt.whole))
        or find_shop_talk(folded, fold(prompt.facts))
    ):
        return fault
    if not is_in_language(folded, prompt.language):
        return Fault.WRONG_LANGUAGE
    is_invented = claims_an_untold_past(folded, prompt.facts, prompt.topic)
    return Fault.INVENTED_PAST if is_invented else None


def clean(reply: str) -> str:
    text = re.sub(
        "[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufeff\u202a-\u202e]",
        "",
        reply.replace("\r\n", "\n").replace("\r", "\n"),
    )
    text = _without_reasoning(text).strip()
    if tagged := _MESSAGE.findall(text):  # The last, since a model may try one out first.
        text = tagged[-1][1].strip()
    if text.startswith("```") and text.endswith("```") and text.count("```") == 2:
        label, newline, body = text[3:-3].partition("\n")
        text = body if newline and re.fullmatch(r"[A-Za-z]{0,15} ?", label) else text[3:-3]
    return text.strip()


def _without_reasoning(text: str) -> str:
    *thoughts, answer = _CLOSING.split(text)
    answer = _OPENING.split(answer, maxsplit=1)[0]
    if thoughts and not answer.strip() and _OPENING.search(thoughts[0]):
        return _OPENING.split(thoughts[0], maxsplit=1)[0]  # The thinking came after the message.
    return answer


def _says_nothing(text: str) -> bool:
    """No letter, digit or picture, the pictures that mean "mute" aside."""
    visible = (char for char in normal(text) if char not in "🤐🔇🔕😶🤫🙊💤✅✔🫥")
    return not any(char.isalnum() or unicodedata.category(char) == "So" for char in visible)
