"""topic: pick the one thing to say."""

from heartbeat.agenda.small_talk import choose
from heartbeat.core.outcome import Go
from heartbeat.steps.gate import hold_if_off
from heartbeat.steps.handover import advance, beat_at, closing_on_trouble
from heartbeat.store.home import Home
from heartbeat.store.situation import situation

_INTERNAL = ("version", "uses_up", "late")


def topic(home: Home) -> Go:
    hold_if_off(home)
    beat = beat_at(home, "rolled", "chosen", "composing", "composed")
    subject = beat.subject
    if not subject:
        with closing_on_trouble(home, beat):
            subject = choose(home, situation(home))
            advance(home, beat, beat._replace(stage="chosen", subject=subject))
        chances = {name: value for name, value in subject.facts.items() if name.endswith("probability")}
        home.event("chose", subject.kind, f"{subject.major} / {subject.sub} ({subject.style})", **chances)
    facts = {name: value for name, value in subject.facts.items() if name not in _INTERNAL}
    names = {"major": subject.major, "sub": subject.sub, "style": subject.style}
    return Go("\t".join(names.values()), **{"kind": subject.kind} | facts | names)
