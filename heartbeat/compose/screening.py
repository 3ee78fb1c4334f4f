"""The screen, given what a home knows: its secrets, the hour, the posture and what was said lately."""

from heartbeat.core.clock import DAY, WEEK
from heartbeat.core.outcome import Hold
from heartbeat.language.credentials import mask_credentials
from heartbeat.language.screen import Prompt, screen_reply, screen_supplied
from heartbeat.language.tact import Company
from heartbeat.language.text import without_surrogates
from heartbeat.policy.gates import Situation
from heartbeat.policy.posture import intensity_cap
from heartbeat.policy.retention import HELD_DRAFTS
from heartbeat.store import words
from heartbeat.store.home import Home

LONGEST_KEPT = 2000


def company_of(home: Home, now: Situation) -> Company:
    query = "SELECT text FROM messages WHERE at > ? AND at <= ? AND text != '' ORDER BY at DESC"
    recent = tuple(text for (text,) in home.ledger.run(query, (home.now - WEEK, home.now + DAY)))
    said = [turn.text for turn in words.last_turns(home.ledger, home.now - DAY, home.now, 3) if turn.role == "user"]
    return Company(home.moment.hour, intensity_cap(now.posture, now.state, home.now), said[-1] if said else "", recent)


def check_supplied(home: Home, text: str) -> str:
    return screen_supplied(text, home.settings.secrets, home.settings.screen["ack_max_chars"])


def check_reply(home: Home, reply: str, company: Company, prompt: Prompt | None = None) -> str:
    return screen_reply(reply, home.settings.secrets, home.settings.screen["ack_max_chars"], company, prompt)


def keep_held(home: Home, text: str, hold: Hold) -> None:
    """For `why` to show. The events log gets only the reason, since a draft may quote the user."""
    kept = mask_credentials(home.masked(without_surrogates(text[: 4 * LONGEST_KEPT])))[:LONGEST_KEPT]
    home.show("held draft", f"{kept} ({hold.sentence})")
    with home.ledger.transaction():
        home.ledger.put("held", (home.now, hold.sentence, kept))
        home.ledger.tidy_by(home.now + HELD_DRAFTS)
