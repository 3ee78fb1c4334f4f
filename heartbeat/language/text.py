"""Text in the one form that the phrase tables are written for."""

import re
import unicodedata
from functools import cache
from typing import Any

_HAN = re.compile("[\u3400-\u9fff]")
_INVISIBLE = re.compile(
    "[\u00ad\u034f\u115f\u1160\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f\u2800\u3164\ufe00-\ufe0f\ufeff]"
)
TYPED_ALIKE = str.maketrans("著妳您", "着你你")
_VARIANTS = TYPED_ALIKE | str.maketrans("", "", "'’‘\r")


def has_chinese(text: str) -> bool:
    return not text.isascii() and bool(_HAN.search(text))


def without_surrogates(text: str) -> str:
    """JSON and the command line can hold halves of characters, which no file or ledger takes."""
    return text.encode(errors="replace").decode()


def without_controls(text: str) -> str:
    """With a space for each control character, so that none reaches a terminal."""
    return re.sub("[\0-\x1f\x7f-\x9f]", " ", without_surrogates(text))


def normal(text: str) -> str:
    """Full-width forms as ASCII, and nothing invisible."""
    return text if text.isascii() else _INVISIBLE.sub("", unicodedata.normalize("NFKC", text))


def fold(text: str) -> str:
    """Normal, in lower case and simplified characters, with single spaces and no apostrophes."""
    text = normal(without_surrogates(text)).replace("\0", " ")
    if has_chinese(text):
        text = simplified(text)
    return re.sub(r"[^\S\n]+", " ", text.lower().translate(_VARIANTS)).strip()


def simplified(text: str) -> str:
    return str(_converter().convert(text))


@cache
def _converter() -> Any:
    from opencc import OpenCC

    return OpenCC("t2s")


def estimate_tokens(text: str) -> int:
    """On the high side: one for each Chinese character, one for four others."""
    wide = (len(text.encode(errors="replace")) - len(text)) // 2
    return wide + (len(text) - wide + 3) // 4


def ends_of(text: str, most: int) -> str:
    """Without its middle, if it is too long. A request stands at the start or at the end."""
    return text if len(text) <= most else f"{text[: most // 2 - 1]}\n{text[-most // 2 :]}"


def shorten(text: str, tokens: int) -> str:
    if estimate_tokens(text) <= tokens:
        return text
    text = text[: tokens * 4]
    while estimate_tokens(text) >= tokens:
        text = text[: len(text) * 9 // 10]
    return text + "…"


def split_to_fit(text: str, limit: int, encoding: str = "") -> list[str]:
    """Pieces of at most `limit` characters (or bytes in `encoding`), cut between sentences wherever
    one ends.
    """
    pieces: list[str] = []
    while True:
        room = (
            len(text[:limit].encode(encoding)[:limit].decode(encoding, "ignore"))
            if encoding
            else limit
        )
        if len(text) <= room:
            return [*pieces, text] if text else pieces
        endings = (r"[。！？…]+[”」）]?|[.!?][\"”)]?(?=\s)|\n", r"[，；、,;:]\s?", r"\s")
        found = (
            [match.end() for match in re.finditer(ending, text[: room + 1]) if match.end() <= room]
            for ending in endings
        )
        cut = next((ends[-1] for ends in found if ends), room)
        pieces.append(text[:cut].rstrip())
        text = text[cut:].lstrip()
