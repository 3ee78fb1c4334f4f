"""Credentials and identifying details in text."""

import re
from functools import cache

from heartbeat.core.secrets import MASK
from heartbeat.language.phrases import table
from heartbeat.language.text import has_chinese, normal

_LABEL = (
    r"pass(?:word|code|phrase|wd)|pwd|secret(?:[ _]?key)?|token|(?:api|access|private|app)[ _-]?key|\bpin(?: code)?"
    r"|(?:verification|security|login|2fa) code|密[码碼钥鑰]|口令|令牌|[金秘私][钥鑰]|[权權]杖|[验驗][证證][码碼]"
)
_CREDENTIAL = re.compile(
    r"(?<![A-Za-z0-9])(?:[sr]k[-_][\w-]{16,200}|gh[pousr]_\w{20,100}|github_pat_\w{20,100}|xox[a-z]-[\w-]{10,100}"
    r"|A[KS]IA[A-Z0-9]{12,20}|AIza[\w-]{20,60}|(?:hf|gsk|npm|tk)_[A-Za-z0-9]{20,100}|(?:glpat|tvly|xai)-[\w-]{16,100}"
    r"|LTAI[A-Za-z0-9]{12,30}|\d{6,12}:[\w-]{30,60}|eyJ[\w-]{8,400}\.[\w-]{8,2000}(?:\.[\w-]{1,700})?)"
    r"|-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[^-]{0,4000}"
    r"|(?<=://)[^\s/:@]{0,64}:[^\s/@]{1,128}(?=@)"
    r"|(?i:bearer|authorization: basic) (?=[\w.+/=-]{0,60}[\dA-Z])[\w.+/=-]{12,2000}"
    # After a label, a value that is not an ordinary word, a date or an amount.
    rf"|(?i:{_LABEL})(?: (?:for|to) [\w -]{{1,30}}?)?"
    r"[\"']? ?(?:[:：=]|is:? |was |就?是[:：]?|[为為]|改成了?)(?: ?now)? ?[\"'`“「]?"
    r"(?![\d/-]{8,10}(?<=[/-]\d\d)|\d{1,6} ?(?:days|tokens|天|年|元|位))"
    r"(?=[!-~]{0,40}(?:\d|[#@$%^&*_+]\w|[a-z][A-Z]|[A-Z]{4}|-\w{1,20}-))[!-~]{4,200}",
    re.ASCII,
)


def has_credential(text: str) -> bool:
    return bool(_CREDENTIAL.search(normal(text)))


def mask_credentials(text: str) -> str:
    text = _CREDENTIAL.sub(MASK, text)
    return _CREDENTIAL.sub(MASK, normal(text)) if has_credential(text) else text


def generalise(text: str) -> str:
    """Exact places, numbers and addresses become a general tag."""
    text = mask_credentials(text)
    if "@" in text or any(char.isdigit() for char in text) or "号" in text:
        for pattern, tag in _identifying("zh" if has_chinese(text) else "en"):
            text = pattern.sub(tag, text)
    return text


@cache
def _identifying(language: str) -> list[tuple[re.Pattern[str], str]]:
    tags, patterns = table(language, "personal")["tags"], table("en", "personal")["identifying"]
    own = table(language, "personal")["identifying"] if language != "en" else {}
    return [(re.compile(source, re.I | re.ASCII), tags[kind]) for kind, source in (*own.items(), *patterns.items())]
