"""The `screen` command: a reply that someone else wrote, and an acknowledgement to take its place."""

from heartbeat.compose.screening import check_reply, company_of
from heartbeat.core.outcome import Go, Hold
from heartbeat.language.phrases import wording
from heartbeat.language.signals import read_signal
from heartbeat.language.text import has_chinese
from heartbeat.store.home import Home
from heartbeat.store.situation import situation


def screen_alone(home: Home, reply: str, reply_to: str | None) -> Go:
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
