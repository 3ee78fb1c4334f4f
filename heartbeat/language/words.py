"""A message in folded form, from which any stretch can be had again as it was typed."""

import re

from heartbeat.core.tuples import NamedTuple
from heartbeat.language.text import TYPED_ALIKE, fold, has_chinese, normal, simplified

QUOTED = re.compile(
    r'《[^《》]{1,60}》|「[^「」]{1,80}」|“[^“”]{1,200}”|"[^"\n]{1,200}"|```[^`]{1,2000}```'
)
# Someone else's words: a quoted line, and all that follows the mark of a forwarded message or a
# request to translate.
PASSED_ON = re.compile(
    r"(?m)^ ?>.*|^[- \[【]*(?:fwd?(?=:)|(?:begin )?forwarded(?: message| from|(?=[:\]]))"
    r"|转[发传贴](?:的?[消讯]息|自|(?=[:\]】]))|聊天记录(?=[:\]】]))(?s:.*)"
    r"|(?:翻译|translate )[^:\n]{0,20}:(?s:.*)"
)
_LINK = re.compile(r"https?://[!-~]*[\w/=]", re.ASCII)
_SENTENCE_END = r"[!?;。\n]|(?<![ap]\.m)(?<!\b[dm]r)(?<!\bmrs)(?<!\bst)\.(?= |$)"
_CLAUSE_END = rf"{_SENTENCE_END}|,(?!\d)|(?<=[^ -~]),| - |—|(?<=[^ -~]) (?=[^ -~])|(?<!\d):(?!//)"


class Stretch(NamedTuple):
    start: int
    end: int

    def holds(self, place: int) -> bool:
        return self.start <= place <= self.end


class Words(NamedTuple):
    typed: str
    folded: str  # with ~ over whatever is not the user's own
    places: tuple[int, ...]  # for each folded character, where it stands in `typed`

    def as_typed(self, start: int, end: int) -> str:
        return self.typed[self.places[start] : self.places[end]].strip() if start < end else ""

    def without(self, start: int, end: int) -> Words:
        """With that stretch as a sentence that says nothing."""
        blank = ";" * (end - start)
        return self._replace(folded=self.folded[:start] + blank + self.folded[end:])

    def sentence_at(self, place: int) -> Stretch:
        return self._around(place, _SENTENCE_END)

    def clause_at(self, place: int) -> Stretch:
        return self._around(place, _CLAUSE_END)

    def clauses(self) -> list[Stretch]:
        ends = [(end.start(), end.end()) for end in re.finditer(_CLAUSE_END, self.folded)]
        starts = [0, *(after for _, after in ends)]
        stops = [*(before for before, _ in ends), len(self.folded)]
        found = (self._trimmed(start, stop) for start, stop in zip(starts, stops, strict=True))
        return [clause for clause in found if clause.start < clause.end]

    def text(self, stretch: Stretch) -> str:
        return self.folded[stretch.start : stretch.end]

    def _around(self, place: int, boundary: str) -> Stretch:
        start, stop = 0, len(self.folded)
        for end in re.finditer(boundary, self.folded):
            if end.start() >= place:
                stop = end.start()
                break
            start = min(place, end.end())
        return self._trimmed(start, stop)

    def _trimmed(self, start: int, stop: int) -> Stretch:
        text = self.folded[start:stop]
        start += len(text) - len(text.lstrip())
        return Stretch(start, start + len(text.strip()))


def words_of(typed: str) -> Words:
    """Folded as `fold` does it, but character by character."""
    characters: list[str] = []
    places: list[int] = []
    for place, typed_character in enumerate(typed):
        for character in _folded(typed_character):
            if character != " " or (characters and characters[-1] != " "):
                characters.append(character)
                places.append(place)
    folded = "".join(characters).rstrip()
    if has_chinese(folded) and len(plainer := simplified(folded)) == len(folded):
        folded = plainer
    for borrowed in (PASSED_ON, QUOTED, _LINK):
        folded = borrowed.sub(lambda found: "~" * len(found[0]), folded)
    return Words(typed, folded.translate(TYPED_ALIKE), (*places[: len(folded)], len(typed)))


def _folded(character: str) -> str:
    if character.isspace():
        return {"\n": "\n", "\r": ""}.get(character, " ")
    return normal(character) if has_chinese(character) else fold(character)
