"""The screen, given what a home knows: its secrets, the hour, the posture and what was said lately."""

from heartbeat.core.clock import DAY, WEEK
from heartbeat.core.outcome import Go, Hold
from heartbeat.language.credentials import mask_credentials
from heartbeat.language.phrases import wording
from heartbeat.language.screen import Prompt, screen_reply, screen_supplied
from heartbeat.language.signals import read_signal
from heartbeat.language.tact import Company
from heartbeat.language.text import has_chinese
from heartbeat.policy.gates import Situation
from heartbeat.policy.posture import intensity_cap
from heartbeat.policy.retention import HELD_DRAFTS
from heartbeat.store import words
from heartbeat.store.home import Home
from heartbeat.store.situation import situation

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
    kept = mask_credentials(home.masked(text[: 4 * LONGEST_KEPT].encode(errors="replace").decode()))[:LONGEST_KEPT]
    home.show("held draft", f"{kept} ({hold.sentence})")
    with home.ledger.transaction():
        home.ledger.put("held", (home.now, hold.sentence, kept))
        home.ledger.tidy_by(home.now + HELD_DRAFTS)


def screen_alone(home: Home, reply: str, reply_to: str | None) -> Go:
    """The `screen` command."""
    now = situation(home)
    if reply_to is None:
        text = check_reply(home, reply, company_of(home, now))
        return Go(text, text=text)
    signal = read_signal(reply_to)
    is_low = signal.name in ("low", "risk")
    if is_low:
        now = now._replace(state=now.state._replace(low_at=home.now, low_intensity=signal.intensity))
    try:
        text = check_reply(home, reply, company_of(home, now)._replace(user_words=reply_to))
    except Hold as hold:
        home.event("note", hold.reason, f"a reply was held: {hold.sentence}; an acknowledgement took its place")
        language = "zh" if has_chinese(reply_to) else home.settings.language
        text = wording(language, "acknowledgement_low" if is_low else "acknowledgement")
        return Go(text, text=text, replaced=hold.reason, detail=hold.sentence)
    return Go(text, text=text)
