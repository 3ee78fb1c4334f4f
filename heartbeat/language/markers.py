"""Silence markers: telling a verdict from a message that only talks about one."""

import re

from heartbeat.language.faults import Screen
from heartbeat.language.text import fold, normal

_NAMES = ("heartbeatok", "idlemark", "noreply", "silent", "announceskip", "replyskip")
_JOIN = r"(?:\\?[_＿]){1,2}"
_MARKER = re.compile(
    rf"(?i:heartbeat{_JOIN}ok|idle{_JOIN}mark|no{_JOIN}reply(?!@)|(?:announce|reply){_JOIN}skip"
    r"|[\[【<] ?silen(?:t|ce) ?\\?(?:[\]】>]|$)|\bsilent[\]】])"
    r"|HEARTBEAT[ -]?OK|IDLE[ -]?MARK|NO[ -]?REPLY(?!@| [A-Z])|\[SILENT"
    r"|\b(?:HEART|HB|STATUS|CHECK|PROACTIVE)[A-Z]{0,6}_OK\b"
    r"|[\[【](?:静默|靜默|沉默|[无無不]回[复覆復])[\]】]|心跳_OK",
    re.ASCII,
)
_WRAPPING = " \t\n*_`~\"'“”「」《》()（）[]【】<>\\"
_STOPS = ".。!！?？,，;；:：-–—…"


def is_verdict(text: str) -> bool:
    """Whether the reply means "send nothing"."""
    text = normal(text)
    lines = [line for line in text.split("\n") if line.strip()]
    if _is_stub(text) or any(_is_only_marker(line, alone=len(lines) == 1) for line in lines):
        return True
    found = list(_MARKER.finditer(text))
    return bool(found) and not _talks_about(text, found)


def without_stuck_marker(text: str, ack_max_chars: int) -> str:
    """A marker stuck to an end of a long message is a slip of the model, not a verdict."""
    found = list(_MARKER.finditer(text))
    if not found or any(_is_only_marker(line, alone=False) for line in text.split("\n")):
        return text
    rest = text
    if not text[found[-1].end() :].strip(_WRAPPING + _STOPS):
        rest = text[: found[-1].start()].rstrip(" *_`~([（【-–—")
    if not text[: found[0].start()].strip(_WRAPPING):
        rest = rest[found[0].end() :].lstrip(" *_`~)]）】" + _STOPS)
    return rest if len(rest) > ack_max_chars else text


def _letters(text: str) -> str:
    return "".join(
        char
        for char in fold(re.sub(r"</?(?!silent)[a-z]{1,12}>", "", text, flags=re.I))
        if char.isalnum()
    )


def _is_only_marker(line: str, alone: bool) -> bool:
    if len(line) > 400:
        return False
    letters = _letters(line)
    if re.fullmatch(r"\W*[A-Z]{4,12}_OK\W*", line) or (
        letters and not re.sub("|".join(_NAMES), "", letters)
    ):
        return True
    wrapped = line.strip()[:1] in "[【(*<"
    return bool(letters) and (alone or wrapped) and bool(Screen.TRANSLATED_MARKER.find(letters))


def _is_stub(text: str) -> bool:
    """The first piece of a marker, as a stream that was cut off leaves it."""
    letters = _letters(text[:40]) if len(text) <= 40 else ""
    shouted = text.isupper() or "_" in text or "[" in text
    return len(letters) >= 2 and shouted and any(name.startswith(letters) for name in _NAMES)


def _talks_about(text: str, found: list[re.Match[str]]) -> bool:
    folded = fold(_MARKER.sub(" § ", text))
    if (
        text.lstrip()[:1] == "{"
        or Screen.NO_NEWS.find(folded)
        or not Screen.ABOUT_A_MARKER.find(folded)
    ):
        return False
    # Each must be part of a sentence: not set off by punctuation on both sides.
    for match in found:
        before = text[max(0, match.start() - 20) : match.start()].rstrip(_WRAPPING)
        after = text[match.end() : match.end() + 20].lstrip(_WRAPPING)
        opens, closes = not before or before[-1] in _STOPS, not after or after[0] in _STOPS
        if opens and (closes or not Screen.PREDICATE.find(fold(after)) or after[0].isupper()):
            return False
        if closes and not after.strip(_STOPS) and not Screen.TAKES_AN_OBJECT.find(fold(before)):
            return False
    return True
