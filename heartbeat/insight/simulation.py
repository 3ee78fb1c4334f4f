"""The real steps on a scratch ledger with a fast clock, no network and no model."""

import heapq
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from typing import Any

from heartbeat.core import clock
from heartbeat.core.outcome import Go, UsageError
from heartbeat.core.values import Turn
from heartbeat.insight.personas import User
from heartbeat.listen.effects import hear_now
from heartbeat.settings.schema import Service, Settings
from heartbeat.setup.schedule import tick_instants
from heartbeat.steps import chain
from heartbeat.steps.attempt import logged
from heartbeat.store import messages
from heartbeat.store.home import Home, Options
from heartbeat.store.ledger import scratch_ledger
from heartbeat.store.logs import Logs
from heartbeat.store.pages import Pages

MOST_TICKS = 200_000
WORDS = "something"  # A simulated user's words carry no signal.


class Sandbox(Home):
    """A home that keeps a tally in place of logs."""

    simulated = True

    def __init__(self, options: Options, settings: Settings) -> None:
        super().__init__(options._replace(dry_run=True, force=False), _cut_off(settings))
        self.ledger, self.logs, self.pages = scratch_ledger(), Logs("", keep=False), Pages("", self.zone, keep=False)
        self.silences, self.tokens = Counter[str](), Counter[str]()

    def show(self, name: str, finding: str) -> None:
        pass

    def event(self, outcome: str, reason: str, sentence: str = "", until: float | None = None, **facts: Any) -> None:
        if outcome == "hold":
            self.silences[reason] += 1
        elif outcome == "model":
            self.tokens.update(model_calls=1, prompt_tokens=facts["prompt_tokens"])

    def hear(self, at: float) -> None:
        self.now = self.fixed_now = at
        hear_now(self, Turn(at, "user", WORDS))


def tick_times(schedule: str, user: User, settings: Settings) -> list[float]:
    found = list(islice(tick_instants(schedule, user.first_day, user.days, settings.timezone), MOST_TICKS + 1))
    if len(found) > MOST_TICKS:
        raise UsageError(f"that is over {MOST_TICKS:,} ticks; simulate fewer days or a sparser schedule")
    return found


def simulate(options: Options, settings: Settings, user: User, times: Iterable[float]) -> dict[str, Any]:
    home = Sandbox(options, settings)
    play(home, user, times)
    return _forecast(home, user)


def play(home: Sandbox, user: User, times: Iterable[float]) -> None:
    unheard, hold, hold_in_hours = list(user.writes), None, False
    for at in times:
        while unheard and unheard[0] <= at:
            home.hear(heapq.heappop(unheard))
            hold = None
        home.now = home.fixed_now = at
        home.gathered, moment = False, home.moment
        in_hours = clock.in_windows(home.settings.limits.active_hours, moment.weekday(), clock.minute_of_day(moment))
        # A hold that says when it ends stands until then, unless the user writes or the night begins.
        if hold and at < (hold.until or 0) and in_hours == hold_in_hours:
            home.event("hold", hold.reason, hold.sentence, hold.until)
        elif not isinstance(outcome := logged(home, "run", chain.run), Go):
            hold, hold_in_hours = outcome, in_hours
        elif reply_at := user.reply_to(at, outcome.fields["major"]):
            heapq.heappush(unheard, reply_at)
    for at in sorted(unheard):
        home.hear(at)


def _cut_off(settings: Settings) -> Settings:
    """Without anything that reaches outside. Models stay, since their prompts are counted and not sent."""
    topics = {
        major: topic._replace(
            subs={name: sub._replace(feeds=(), search="", command=()) for name, sub in topic.subs.items()}
        )
        for major, topic in settings.topics.items()
    }
    return settings._replace(
        enabled=True,
        topics=topics,
        channel=Service("console"),
        sources=(),
        concerns={"commands": ()},
        news=settings.news | {"feeds": ()},
        host={"context_file": ""},
    )


def _forecast(home: Sandbox, user: User) -> dict[str, Any]:
    sent = messages.between(home.ledger, 0, clock.FOREVER)
    hours = Counter(clock.local(one.at, home.zone).hour for one in sent)
    return {
        "policy": home.settings.timing.policy,
        "messages": len(sent),
        "messages_per_day": round(len(sent) / user.days, 2),
        "answer_rate": round(sum(one.answered for one in sent) / len(sent), 3) if sent else None,
        "model_calls_per_day": round(home.tokens["model_calls"] / user.days, 2),
        "prompt_tokens_per_day": round(home.tokens["prompt_tokens"] / user.days),
        "hours": [hours[hour] for hour in range(24)],
        "topics": dict(Counter(one.major for one in sent).most_common()),
        "silences": dict(home.silences.most_common()),
        "sends": [
            {"at": clock.iso(one.at, home.zone), "major": one.major, "sub": one.sub}
            | {"style": one.style, "answered": bool(one.answered)}
            for one in sent
        ],
    }
