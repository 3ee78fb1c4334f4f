"""A text given to `send` that stands for no open beat. It is exempt from no gate."""

from typing import ClassVar

from heartbeat.subjects.subject import Subject


class OwnText(Subject):
    kind: ClassVar[str] = "text"
    major: str = "manual"
    sub: str = "text"
