"""The four ways a command ends, one for each exit code."""

from typing import Any

from heartbeat.core.remarks import Remark


class Go:
    """Exit 0: the next step may run. `line` is for the terminal, and `fields` for --json."""

    def __init__(self, line: str, **fields: Any) -> None:
        self.line = line
        self.fields = fields


class Hold(Exception):
    """Exit 1: a decision to stay silent, with its end if that is known."""

    def __init__(self, why: Remark, until: float | None = None, **fields: Any) -> None:
        super().__init__(why.code.name)
        self.why = why
        self.reason = why.code.label
        self.until = until
        self.fields = fields


class UsageError(Exception):
    """Exit 2: wrong usage or settings. The message names the place and the fix."""


class Failure(Exception):
    """Exit 3.

    `quoted` is another program's text. It may echo the user's words, so it is never logged.
    """

    def __init__(self, reason: str, sentence: str, quoted: str = "") -> None:
        super().__init__(f"{sentence}: {quoted}" if quoted else sentence)
        self.reason = reason
        self.sentence = sentence
        self.quoted = quoted
