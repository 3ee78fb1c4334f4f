"""The steps that follow a triggered roll."""

from collections.abc import Callable

from heartbeat.core.outcome import Go
from heartbeat.steps.compose import compose
from heartbeat.steps.dedup import dedup
from heartbeat.steps.record import record
from heartbeat.steps.send import send
from heartbeat.steps.topic import topic

SPEAKING: tuple[Callable[..., Go], ...] = (topic, dedup, compose, send, record)
