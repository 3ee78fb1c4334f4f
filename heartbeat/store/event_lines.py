"""The events log's line format, written and read."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime

from heartbeat.core.tuples import NamedTuple
from heartbeat.store.sent_lines import one_line

_LINE = r"(\d{4}-\d\d-\d\dT\d\d:\d\d\S*) (\S+) (\S+) (\S+)((?: [a-z_]+=\S*)*+) ?(.*)"


class Event(NamedTuple):
    time: str
    step: str
    outcome: str
    reason: str
    facts: dict[str, str]
    sentence: str

    @property
    def at(self) -> float:
        return datetime.fromisoformat(self.time).timestamp()

    @property
    def pairs(self) -> str:
        return " ".join(f"{name}={value}" for name, value in self.facts.items())

    def line(self) -> str:
        pairs = (f"{name}={value.replace(' ', '_')}" for name, value in self.facts.items())
        fields = (self.time, self.step, self.outcome, self.reason, *pairs, self.sentence)
        return one_line(" ".join(filter(None, fields)))


def parse(lines: Iterable[str]) -> Iterator[Event]:
    """Torn lines and other programs' are passed over."""
    for match in filter(None, map(re.compile(_LINE).fullmatch, lines)):
        facts = dict(pair.split("=", 1) for pair in match[5].split())
        yield Event(match[1], match[2], match[3], match[4], facts, match[6])
