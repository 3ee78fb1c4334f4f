"""Keys, credentials and identifying details in text."""

import re
from enum import auto
from functools import cache

from heartbeat.core.secrets import MASK
from heartbeat.language.phrases import Phrases, table
from heartbeat.language.text import has_chinese, normal

# Strings that can be nothing but a key.
_KEYS = (
    r"(?<![A-Za-z0-9])(?:[sr]k[-_](?=[\w-]{0,60}[\dA-Z])[\w-]{16,200}|gh[pousr]_\w{20,100}"
    r"|github_pat_\w{20,100}|xox[a-z]-[\w-]{10,100}|A[KS]IA[A-Z0-9]{12,20}|AIza[\w-]{20,60}"
    r"|(?:hf|gsk|npm|tk)_[A-Za-z0-9]{20,100}|(?:glpat|tvly|xai)-[\w-]{16,100}"
    r"|LTAI[A-Za-z0-9]{12,30}|\d{6,12}:[\w-]{30,60}"
    r"|eyJ[\w-]{8,400}\.[\w-]{8,2000}(?:\.[\w-]{1,700})?)",
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[^-]{0,4000}",
    r"(?<=://)[^\s/:@]{0,64}:[^\s/@]{1,128}(?=@)",
    r"(?i:bearer|authorization: basic) (?=[\w.+/=-]{0,60}(?:\d|[a-z][A-Z]))[\w.+/=-]{12,2000}",
)
_LABEL = (
    r"pass(?:word|code|phrase|wd)|pwd|secret(?:[ _]?key)?|token|(?:api|access|private|app)[ _-]?key"
    r"|\bpin(?: code)?|(?:verification|security|login|2fa) code"
    r"|密[码碼钥鑰]|口令|令牌|[金秘私][钥鑰]|[权權]杖|[验驗][证證][码碼]"
)
# After a label, a value that is not an ordinary word, a date or an amount.
_LABELLED = (
    rf"(?i:{_LABEL})(?: (?:for|to) [\w -]{{1,30}}?)?"
    r"[\"']? ?(?:[:：=]|is:? |was |就?是[:：]?|[为為]|改成了?)(?: ?now)? ?[\"'`“「]?"
    r"(?![\d/-]{8,10}(?<=[/-]\d\d)|\d{1,6} ?(?:days|tokens|天|年|元|位))"
    r"(?=[!-~]{0,40}(?:\d|[#@$%^&*_+]\w|[a-z][A-Z]|[A-Z]{4}|-\w{1,20}-))[!-~]{4,200}"
)
_KEY = "(?a)" + "|".join(_KEYS)
_CREDENTIAL = f"{_KEY}|{_LABELLED}"


class Personal(Phrases):
    SENSITIVE = auto()
    PREFERENCE = auto()
    WORKING = auto()


def has_key(text: str) -> bool:
    return bool(re.search(_KEY, normal(text)))


def is_safe_link(url: str, secrets: tuple[str, ...]) -> bool:
    """A link's own token is how it works; a login, a key or a configured secret is not."""
    return not has_key(url) and not any(secret in url for secret in secrets)


def mask_keys(text: str) -> str:
    """For text that a person means to send."""
    return _masked(_KEY, text)


def has_credential(text: str) -> bool:
    """A key, or what may be a password or a code. Only a model or a stranger is held to this."""
    return bool(re.search(_CREDENTIAL, normal(text)))


def mask_credentials(text: str) -> str:
    return _masked(_CREDENTIAL, text)


def generalise(text: str) -> str:
    """Exact places, numbers and addresses become a general tag."""
    text = mask_credentials(text)
    if "@" in text or any(char.isdigit() for char in text) or "号" in text:
        for pattern, tag in _identifying("zh" if has_chinese(text) else "en"):
            text = pattern.sub(tag, text)
    return text


def _masked(pattern: str, text: str) -> str:
    """The text keeps its full-width characters, unless a key hides among them."""
    text = re.sub(pattern, MASK, text)
    return re.sub(pattern, MASK, normal(text)) if re.search(pattern, normal(text)) else text


@cache
def _identifying(language: str) -> list[tuple[re.Pattern[str], str]]:
    tags = table(language, "personal")["tags"]
    return [
        (re.compile(source, re.I | re.ASCII), tags[kind])
        for one in dict.fromkeys((language, "en"))
        for kind, source in table(one, "personal")["identifying"].items()
    ]
