"""An item of material, from a feed, a search or a command."""

import hashlib
import html
import re
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlsplit

LONGEST_TITLE, LONGEST_SUMMARY, LONGEST_MARKUP = 200, 280, 20_000
_LINK = r"https?://[\w.:-]+(?:[/?#][^\s<>\"\x00-\x1f\ud800-\udfff]{0,1900})?"
_UNSHOWN = r"(?is)<(style|script)\b.*?(?:</\1>|\Z)|<!--.*?(?:-->|\Z)"
_MODEL_TOKEN = r"<\|[^<>]{0,40}>"
_INLINE = r"(?i)</?(?:a|abbr|b|code|em|font|i|mark|s|small|span|strong|su[bp]|u)(?:\s[^<>]*)?>"
# In lower case or with two capitals, so that Vec<T> is no tag.
_BLOCK = r"</?(?:[a-z!]|[A-Z]{2}|P\b)[^<>]*(?:>|\Z)"


class Item(NamedTuple):
    title: str
    summary: str = ""
    url: str = ""
    at: float | None = None
    feed: str = ""  # its name, if it came from one

    @property
    def text(self) -> str:
        return f"{self.title}\n{self.summary}"

    @property
    def keys(self) -> tuple[str, ...]:
        """Its headline's, and then its link's without tracking tags.

        A command's bare text, such as the weather, has none and is never used up.
        """
        names = [self.title.lower()] if self.url or self.feed else []
        if self.url:
            parts = urlsplit(self.url)
            query = [pair for pair in parse_qsl(parts.query) if not pair[0].startswith("utm_")]
            names.append(f"{parts.netloc}{parts.path.rstrip('/')}{query}{parts.fragment}")
        return tuple(hashlib.sha256(name.encode()).hexdigest()[:16] for name in names)


def make_item(title: str, summary: str = "", url: Any = "", at: float | None = None) -> Item:
    """From plain text. With no title, as on a microblog, the summary stands for it."""
    link = url.strip() if isinstance(url, str) else ""
    title, summary = (title, summary) if title.strip() else (summary, "")
    return Item(
        _one_line(title, LONGEST_TITLE),
        _one_line(summary, LONGEST_SUMMARY),
        link if re.fullmatch(_LINK, link) else "",
        at,
    )


def text_of(markup: Any) -> str:
    """What a browser would show of it."""
    text = re.sub(_UNSHOWN, " ", markup[:LONGEST_MARKUP]) if isinstance(markup, str) else ""
    return html.unescape(re.sub(_BLOCK, " ", re.sub(_INLINE, "", text)))


def _one_line(text: str, most: int) -> str:
    """Shortened at a word."""
    text = re.sub(_MODEL_TOKEN, " ", text[:LONGEST_MARKUP])
    shown = (char if char.isprintable() else " " for char in text)
    text = " ".join("".join(shown).split())
    return text if len(text) <= most else re.sub(r" \S{0,20}$", "", text[:most]) + "…"
