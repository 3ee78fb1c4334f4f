"""The screen, given what a home knows: its secrets, the hour, the posture and recent talk."""

from functools import cached_property

from heartbeat.core import clock
from heartbeat.core.clock import DAY, WEEK
from heartbeat.core.findings import Found
from heartbeat.core.outcome import Hold
from heartbeat.core.remarks import in_english
from heartbeat.core.values import Role
from heartbeat.language.credentials import mask_credentials
from heartbeat.language.screen import Prompt, screen_reply, screen_supplied
from heartbeat.language.tact import ScreenContext
from heartbeat.language.text import without_surrogates
from heartbeat.policy.gates import Situation
from heartbeat.policy.posture import intensity_cap
from heartbeat.policy.retention import HELD_DRAFTS
from heartbeat.store import messages, words
from heartbeat.store.home import Home
from heartbeat.store.journal import Journal
from heartbeat.store.retention import tidy_by

LONGEST_KEPT = 2000


class Screen:
    """Each check returns the text to deliver, or holds."""

    def __init__(self, home: Home, journal: Journal, situation: Situation) -> None:
        self._home = home
        self._journal = journal
        self._situation = situation
        self._limits = (home.secrets.in_messages, home.settings.screen.ack_max_chars)

    @cached_property
    def context(self) -> ScreenContext:
        ledger, situation, now = self._home.ledger, self._situation, self._situation.at
        turns = words.last_turns(ledger, now - DAY, now, 3)
        said = [turn.text for turn in turns if turn.role is Role.USER]
        return ScreenContext(
            hour=clock.local(now, self._home.zone).hour,
            intensity_cap=intensity_cap(situation.posture, situation.mood, now),
            user_words=said[-1] if said else "",
            recent=messages.texts(ledger, now - WEEK, now + DAY),
        )

    def supplied(self, text: str) -> str:
        """For text that a person wrote."""
        return screen_supplied(text, *self._limits)

    def reply(
        self,
        reply: str,
        prompt: Prompt | None = None,
        may_repeat: bool = False,
        user_words: str | None = None,
    ) -> str:
        """For a model's reply."""
        context = self.context._replace(may_repeat=may_repeat)
        if user_words is not None:
            context = context._replace(user_words=user_words)
        return screen_reply(reply, *self._limits, context, prompt)

    def keep_held(self, text: str, hold: Hold) -> None:
        """For `why` to show. The events log gets only the reason: a draft may quote the user."""
        home, now = self._home, self._situation.at
        start = without_surrogates(text[: 4 * LONGEST_KEPT])
        kept = mask_credentials(home.masked_for_logs(start))[:LONGEST_KEPT]
        self._journal.show(Found.HELD_DRAFT(text=kept, fault=hold.why))
        with home.ledger.transaction():
            messages.keep_held(home.ledger, messages.HeldDraft(now, in_english(hold.why), kept))
            tidy_by(home.ledger, now + HELD_DRAFTS)
