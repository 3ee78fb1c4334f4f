"""Ways of being tactless."""

import re
from typing import NamedTuple

from heartbeat.language.phrases import Phrases
from heartbeat.language.similarity import echoed_share, is_near_copy
from heartbeat.language.text import estimate_tokens, fold

_PHRASES = Phrases("screen")
MOST_TOKENS = 600
_PHRASED = {
    "nagging": "it nags about silence",
    "diagnosing": "it diagnoses the user",
    "venting": "it vents the assistant's own misery",
}
_GREETING_HOURS = {
    "morning": range(4, 12),
    "midday": range(11, 15),
    "afternoon": range(12, 19),
    "evening": (*range(17, 24), 0, 1),
    "night": (*range(20, 24), *range(5)),
}


class Company(NamedTuple):
    """What a message will arrive among."""

    hour: int | None = None
    intensity_cap: float = 0.6
    user_words: str = ""
    recent: tuple[str, ...] = ()  # the last week's messages, newest first
    may_repeat: bool = False


def find_tactlessness(normal: str, folded: str, company: Company) -> str | None:
    return _shape(normal) or _manner(normal, folded, company) or _repetition(normal, folded, company)


def intensity(normal: str, folded: str) -> float:
    """How loud the text is, from 0 to 1."""
    emoji = len(re.findall("[\U0001f525\U0001f600-\U0001f64f\U0001f389\U0001f4a5\U0001f929\U0001f973\u2764]", normal))
    shouting = len(re.findall(r"\b[A-Z]{4,20}(?= [A-Z]{2}|!)", normal))
    loud = (
        0.2 * normal.count("!") + 0.15 * _PHRASES.count("intense", folded) + 0.1 * shouting + 0.08 * max(0, emoji - 1)
    )
    return round(min(1, loud), 2)


def _shape(normal: str) -> str | None:
    if estimate_tokens(normal) > MOST_TOKENS:
        return "it is far too long for a chat"
    if re.sub(r"https?://\S+", "", normal).count("!") > 2:
        return "it has over two exclamation marks"
    if re.search(r"(?m)^ {0,3}(?:#{1,6} \S|#{2,6}\w|\*\*[^*\n]{1,30}\*\*:?\n|={3,80}$)", normal):
        return "it has a heading"
    numbered = re.findall(
        r"(?m)^ {0,6}(?:\(?\d\d?(?:[.)、](?!\d)|\u20e3|(?=[\u4e00-\u9fff]{2,12}$))|[一二三四五]、|[-*•] )", normal
    )
    if len(numbered) >= 2 or re.search(r"(?<![\w.])1[.)、] ?[^\d\n][^\n]{1,80}(?<![\d.])2[.)、] ?\D", normal):
        return "it is a list"
    if sum(bool(part.strip()) for part in re.split(r"\n[ \t]{0,20}\n", normal)) > 2:
        return "it has over two paragraphs"
    return None


def _manner(normal: str, folded: str, company: Company) -> str | None:
    for key, fault in _PHRASED.items():
        if _PHRASES.find(key, folded):
            return fault
    if len(set(_PHRASES.all("pep_talk", folded))) >= 3:
        return "it stacks pep talk"
    for time_of_day, hours in _GREETING_HOURS.items():
        if company.hour is not None and company.hour not in hours and _PHRASES.find(time_of_day, folded):
            return "its greeting is for another time of day"
    if (loudness := intensity(normal, folded)) > round(company.intensity_cap, 2):
        return f"its intensity of {loudness} is above the cap of {company.intensity_cap:.2f}"
    return None


def _repetition(normal: str, folded: str, company: Company) -> str | None:
    if company.user_words and echoed_share(company.user_words, normal) > 0.3:
        return "it repeats the user's own words back"
    comforts = [set(_PHRASES.all("comfort", text)) for text in (folded, *map(fold, company.recent[:2]))]
    if len(comforts) == 3 and set.intersection(*comforts):
        return "it uses the same comfort phrase as the last two messages"
    if not company.may_repeat and any(is_near_copy(earlier, normal) for earlier in company.recent):
        return "it is a near copy of a message of the last 7 days"
    return None
