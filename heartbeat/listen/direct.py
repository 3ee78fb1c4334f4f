"""What the user tells it by a command, and not through a source."""

from heartbeat.agenda import interests
from heartbeat.core import clock
from heartbeat.core.outcome import Go, UsageError
from heartbeat.core.values import Turn
from heartbeat.policy.roulette import MUTED_AT
from heartbeat.store import messages
from heartbeat.store.home import Home

EVENTS = ("dismissed", "closed", "draft-deleted")
_WHILE_OFF = "; not kept, since it is switched off"


def heard_words(home: Home, text: str, at: float) -> Go:
    from heartbeat.language.signals import read_signal
    from heartbeat.listen.effects import hear_now

    if home.settings.enabled:
        hear_now(home, Turn(at, "user", text))
    signal = read_signal(text)
    line = f"HEARD, signal {signal.name}" + _WHILE_OFF * (not home.settings.enabled)
    return Go(line, signal=signal.name, intensity=signal.intensity, at=clock.iso(at, home.zone))


def heard_event(home: Home, event: str, at: float) -> Go:
    from heartbeat.listen.effects import app_event

    if home.settings.enabled:
        app_event(home, event, at)
    return Go(f"HEARD: {event}" + _WHILE_OFF * (not home.settings.enabled), signal="none", event=event)


def pause(home: Home, seconds: float | None) -> Go:
    until = clock.FOREVER if seconds is None else home.now + seconds
    home.ledger.update(paused_at=home.now, paused_until=until)
    home.event("heard", "pause", "", until)
    ends = "`heartbeat resume`" if seconds is None else clock.short_time(until, home.now, home.zone)
    return Go(f"PAUSED until {ends}", until=clock.iso(until, home.zone))


def resume(home: Home) -> Go:
    home.ledger.update(
        paused_at=None,
        paused_until=0,
        left_alone_at=None,
        left_alone_until=0,
        waits_for_words=False,
        good_night_at=None,
    )
    home.event("heard", "resume")
    return Go("RESUMED")


def feedback(home: Home, reaction: str, name: str | None) -> Go:
    last = messages.latest(home.ledger, home.now + clock.DAY)
    message = messages.find(home.ledger, name) if name else next(iter(last), None)
    if not message:
        raise UsageError(
            f'no message has the id "{name}"; `heartbeat why` shows ids' if name else "nothing was sent yet"
        )
    score = interests.react(home, message, reaction)
    effect = "it has no topic to rate" if score is None else f"interest {score:+}" + ", muted" * (score <= MUTED_AT)
    line = f"NOTED: {message.major} / {message.sub}: {effect}"
    return Go(line, id=message.id, major=message.major, sub=message.sub, interest=score)
