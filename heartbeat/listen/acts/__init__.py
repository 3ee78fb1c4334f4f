"""Carrying out what the user's words ask for: one function for each act.

Importing a module of this folder registers its functions with `carry_out`.
"""

from heartbeat.listen.acts import changes, events, keeping, quiet, reminders, wishes
from heartbeat.listen.acts.heard import Heard, Understood, carry_out

__all__ = [
    "Heard",
    "Understood",
    "carry_out",
    "changes",
    "events",
    "keeping",
    "quiet",
    "reminders",
    "wishes",
]
