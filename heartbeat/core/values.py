"""The values that pass between the folders."""

from typing import Any, NamedTuple

DELIVERED, REFUSED, UNKNOWN = "delivered", "refused", "unknown"


class Subject(NamedTuple):
    """The one thing that a message is about."""

    kind: str  # safety, concern, question, news, topic or text
    major: str
    sub: str
    style: str = "share"
    rank: str = ""  # which gates it passes: a key of policy.gates.EXEMPTIONS
    facts: dict[str, Any] = {}  # noqa: RUF012 - never changed in place


class Draft(NamedTuple):
    text: str
    by_model: str = ""  # the part of the text that a model wrote
    card: dict[str, Any] | None = None
    made_with: dict[str, Any] = {}  # noqa: RUF012 - the settings behind it, kept in case the user objects
    uses_up: list[str] = []  # noqa: RUF012 - the keys of its feed or search item
    retracts: bool = False


class Beat(NamedTuple):
    """One attempt to speak, handed from step to step."""

    id: int
    began: float
    stage: str  # rolled, chosen, composing or composed
    mode: str
    forced: bool = False
    roll_line: str = ""
    subject: Subject | None = None
    draft: Draft | None = None


class Message(NamedTuple):
    id: str
    at: float
    began: float
    kind: str
    rank: str
    major: str
    sub: str
    style: str
    text: str
    status: str  # claimed, delivered or unknown
    platform_id: str = ""
    answered: bool = False
    reaction: str = ""  # up, down, objected or dismissed
    recalled: bool = False


class Receipt(NamedTuple):
    status: str
    detail: str = ""
    platform_id: str = ""
    retry_after: float = 0
    quoted: str = ""  # a command's own complaint: shown, never logged


class Turn(NamedTuple):
    """One row of a conversation."""

    at: float
    role: str  # user, assistant, button, or risk (seen in a row too long to keep)
    text: str
    sender: str = ""


class State(NamedTuple):
    """The small facts that a tick needs, kept up to date so that it never scans the history."""

    paused_at: float | None = None
    paused_until: float = 0
    left_alone_at: float | None = None
    left_alone_until: float = 0
    waits_for_words: bool = False
    good_night_at: float | None = None
    app_event_at: float | None = None
    attentive_at: float | None = None
    low_at: float | None = None
    low_intensity: float = 0
    mood: str = ""
    mood_at: float | None = None
    risk_at: float | None = None
    risk_over: bool = False
    risk_handled_at: float | None = None
    safety_sent_at: float | None = None
    objected_at: float | None = None
    owes_retraction: bool = False
    words_to_read: bool = False
    habits: str = ""
    gathered_at: float | None = None
    concern_trouble: str = ""
    source_trouble: str = ""
    refusals: int = 0
    unknowns: int = 0
    channel_trouble: str = ""
    channel_trouble_at: float | None = None
    channel_rests_until: float = 0
    channel_fingerprint: int = 0
    model_day: float = 0
    model_calls: int = 0
    tidy_at: float = 0
    blanked_until: float = 0

    def model_calls_on(self, day_start: float) -> int:
        return self.model_calls if self.model_day == day_start else 0
