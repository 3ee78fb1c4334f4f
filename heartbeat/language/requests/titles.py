"""A reminder's title: what is left of the request, as it was typed."""

from enum import auto

from heartbeat.language.phrases import Phrases
from heartbeat.language.text import has_chinese
from heartbeat.language.times.scanning import Found
from heartbeat.language.words import Stretch, Words

EDGES = " ,:;-–—、!?.。"


class Titles(Phrases):
    BEFORE_TITLE = auto()
    AFTER_TITLE = auto()
    ENDS_IN_ITS_VERB = auto()
    ANOTHER_MATTER = auto()


def title_in(words: Words, body: Stretch, times: list[Found]) -> str:
    """Without the times and the words of asking."""
    pieces, start = [], body.start
    for found in sorted(one for one in times if body.holds(one.start) and one.end > body.start):
        pieces.append(Stretch(start, found.start))
        start = found.end
    pieces.append(Stretch(start, max(start, body.end)))
    typed: list[str] = []
    for piece in pieces:
        typed += filter(None, [words.as_typed(*trimmed(words, piece, at_start=not typed))])
    title = ("" if has_chinese("".join(typed)) else " ").join(typed)
    return " ".join(title.split())


def trimmed(words: Words, piece: Stretch, at_start: bool = True) -> Stretch:
    start, end = piece
    while start < end:
        text = words.folded[start:end]
        if text[0] in EDGES:
            start += 1
        elif text[-1] in EDGES:
            end -= 1
        elif at_start and (opening := Titles.BEFORE_TITLE.find(text)):
            start += opening.end()
        elif (closing := Titles.AFTER_TITLE.find(text)) and not Titles.ENDS_IN_ITS_VERB.find(text):
            end = start + closing.start()
        else:
            break
    return Stretch(start, end)


def up_to_another_matter(words: Words, body: Stretch) -> Stretch:
    other = Titles.ANOTHER_MATTER.find(words.text(body))
    return Stretch(body.start, body.start + other.start()) if other else body
