"""An item of material, from a feed, a search or a command."""

import hashlib
import html
import re
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlsplit


class Item(NamedTuple):
    title: str
    summary: str = ""
    url: str = ""
    at: float | None = None

    @property
    def keys(self) -> tuple[str, ...]:
        """An item is the same if its link is, tracking tags aside, or if its headline is."""
        names = [self.title.lower()]
        if self.url:
            parts = urlsplit(self.url)
            query = [pair for pair in parse_qsl(parts.query) if not pair[0].startswith("utm_")]
            names.append(f"{parts.netloc}{parts.path.rstrip('/')}{query}{parts.fragment}")
        return (
            tuple(hashlib.sha256(name.encode()).hexdigest()[:16] for name in names)
            if self.url
            else ()
        )


def make_item(title: Any, summary: Any = "", url: Any = "", at: float | None = None) -> Item:
    link = url.strip() if isinstance(url, str) else ""
    usable = re.fullmatch(
        r"https?://[\w.:-]+(?:[/?#][^\s<>\"\x00-\x1f\ud800-\udfff]{0,400})?", link
    )
    return Item(_flat(title, 200), _flat(summary, 280), link if usable else "", at)


def _flat(markup: Any, most: int) -> str:
    """One line of plain text, shortened at a word."""
    text = html.unescape(markup[:4000]) if isinstance(markup, str) else ""
    text = re.sub(r"</?[a-zA-Z!|][^<>]{0,500}>", " ", text)
    text = " ".join("".join(char if char.isprintable() else " " for char in text).split())
    return text if len(text) <= most else re.sub(r" \S{0,20}$", "", text[:most]) + "…"
