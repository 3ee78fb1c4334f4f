"""Ways of being tactless."""

import re

from heartbeat.core.remarks import Remark
from heartbeat.core.tuples import NamedTuple
from heartbeat.language.faults import Fault, Screen
from heartbeat.language.similarity import echoed_share, is_near_copy
from heartbeat.language.text import estimate_tokens, fold

MOST_TOKENS = 600
_PHRASED = {
    Screen.NAGGING: Fault.NAGGING,
    Screen.DIAGNOSING: Fault.DIAGNOSING,
    Screen.VENTING: Fault.VENTING,
}
_GREETING_HOURS = {
    Screen.MORNING: range(4, 12),
    Screen.MIDDAY: range(11, 15),
    Screen.AFTERNOON: range(12, 19),
    Screen.EVENING: (*range(17, 24), 0, 1),
    Screen.NIGHT: (*range(20, 24), *range(5)),
}


class ScreenContext(NamedTuple):
    """What a message will arrive among."""

    hour: int | None = None
    intensity_cap: float = 0.6
    user_words: str = ""
    recent: tuple[str, ...] = ()  # the last week's messages, newest first
    may_repeat: bool = False


def find_tactlessness(normal: str, folded: str, context: ScreenContext) -> Remark | None:
    return (
        _shape(normal) or _manner(normal, folded, context) or _repetition(normal, folded, context)
    )


def intensity(normal: str, folded: str) -> float:
    """How loud the text is, from 0 to 1."""
    emoji = len(
        re.findall(
            "[\U0001f525\U0001f600-\U0001f64f\U0001f389\U0001f4a5\U0001f929\U0001f973\u2764]",
            normal,
        )
    )
    shouting = len(re.findall(r"\b[A-Z]{4,20}(?= [A-Z]{2}|!)", normal))
    loud = (
        0.2 * normal.count("!")
        + 0.15 * Screen.INTENSE.count(folded)
        + 0.1 * shouting
        + 0.08 * max(0, emoji - 1)
    )
    return round(min(1, loud), 2)


def _shape(normal: str) -> Remark | None:
    if estimate_tokens(normal) > MOST_TOKENS:
        return Fault.LONG()
    if re.sub(r"https?://\S+", "", normal).count("!") > 2:
        return Fault.EXCLAMATIONS()
    if re.search(r"(?m)^ {0,3}(?:#{1,6} \S|#{2,6}\w|\*\*[^*\n]{1,30}\*\*:?\n|={3,80}$)", normal):
        return Fault.HEADING()
    numbered = re.findall(
        r"(?m)^ {0,6}(?:\(?\d\d?(?:[.)、](?!\d)|\u20e3|"
        r"(?=[\u4e00-\u9fff]{2,12}$))|[一二三四五]、|[-*•] )",
        normal,
    )
    if len(numbered) >= 2 or re.search(
        r"(?<![\w.])1[.)、] ?[^\d\n][^\n]{1,80}(?<![\d.])2[.)、] ?\D", normal
    ):
        return Fault.LIST()
    if sum(bool(part.strip()) for part in re.split(r"\n[ \t]{0,20}\n", normal)) > 2:
        return Fault.PARAGRAPHS()
    return None


def _manner(normal: str, folded: str, context: ScreenContext) -> Remark | None:
    for rule, fault in _PHRASED.items():
        if rule.find(folded):
            return fault()
    if len(set(Screen.PEP_TALK.all(folded))) >= 3:
        return Fault.PEP_TALK()
    for greeting, hours in _GREETING_HOURS.items():
        if context.hour is not None and context.hour not in hours and greeting.find(folded):
            return Fault.GREETING()
    if (loudness := intensity(normal, folded)) > round(context.intensity_cap, 2):
        return Fault.INTENSITY(intensity=loudness, cap=context.intensity_cap)
    return None


def _repetition(normal: str, folded: str, context: ScreenContext) -> Remark | None:
    if context.user_words and echoed_share(context.user_words, normal) > 0.3:
        return Fault.PARROTING()
    comforts = [set(Screen.COMFORT.all(text)) for text in (folded, *map(fold, context.recent[:2]))]
    if len(comforts) == 3 and set.intersection(*comforts):
        return Fault.SAME_COMFORT()
    if not context.may_repeat and any(is_near_copy(earlier, normal) for earlier in context.recent):
        return Fault.NEAR_COPY()
    return None
