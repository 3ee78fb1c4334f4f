"""The real steps on a scratch ledger with a fast clock, no network and no model."""

import heapq
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import islice
from typing import Any

from heartbeat.compose.models import Request
from heartbeat.core import clock
from heartbeat.core.outcome import Go, Hold, UsageError
from heartbeat.core.tick import Tick
from heartbeat.core.values import Role, Turn
from heartbeat.insight.personas import User
from heartbeat.listen.hearing import hear_now
from heartbeat.settings.channels import ConsoleChannel
from heartbeat.settings.schema import Concerns, Host, Settings
from heartbeat.setup.schedule import tick_instants
from heartbeat.steps import chain
from heartbeat.steps.attempt import logged
from heartbeat.steps.outside import NoChannel
from heartbeat.steps.run import Run
from heartbeat.store import messages
from heartbeat.store.home import Home, HomeCopy
from heartbeat.store.journal import Journal
from heartbeat.store.ledger import Ledger, scratch_ledger
from heartbeat.store.logs import Logs
from heartbeat.store.pages import Pages

MOST_TICKS = 200_000
WORDS = "something"  # A simulated user's words carry no signal.


class EmptyHome(HomeCopy):
    """With another home's settings, and none of its past."""

    def __init__(self, like: Home, settings: Settings) -> None:
        super().__init__(like.root, like.person, like.loaded._replace(settings=_cut_off(settings)))
        self.logs = Logs(None, keep=False)
        self.pages = Pages(None, self.zone, keep=False)

    @cached_property
    def ledger(self) -> Ledger:
        return scratch_ledger()


class Nobody(NoChannel):
    def call_model(self, home: Home, tick: Tick, name: str, request: Request) -> None:
        return None


class Tally(Journal):
    """It counts in place of logging."""

    def __init__(self, home: Home, step: str, tick: Tick) -> None:
        super().__init__(home, step, tick)
        self.silences, self.tokens = Counter[str](), Counter[str]()

    def hold(self, hold: Hold) -> None:
        self.silences[hold.reason] += 1

    def event(
        self,
        outcome: str,
        reason: str,
        sentence: str = "",
        until: float | None = None,
        **facts: Any,
    ) -> None:
        if outcome == "model":
            self.tokens.update(model_calls=1, prompt_tokens=facts["prompt_tokens"])


def tick_times(schedule: str, user: User, settings: Settings) -> list[float]:
    instants = tick_instants(schedule, user.first_day, user.days, settings.timezone)
    if len(found := list(islice(instants, MOST_TICKS + 1))) > MOST_TICKS:
        fix = "simulate fewer days or a sparser schedule"
        raise UsageError(f"that is over {MOST_TICKS:,} ticks; {fix}")
    return found


def forecast(
    like: Home, settings: Settings, seed: int, user: User, times: Iterable[float]
) -> dict[str, Any]:
    home = EmptyHome(like, settings)
    tick = Tick(0, home.zone, clock.FOREVER, f"{seed}/{home.person}", is_fixed=True)
    tally = Tally(home, "run", tick)
    play(Run(home, tick, tally, Nobody()), user, times)
    return _figures(home, tally, user)


def play(run: Run, user: User, times: Iterable[float]) -> None:
    unheard, hold, hold_in_hours = list(user.writes), None, False
    hours = run.home.settings.limits.active_hours
    for at in times:
        while unheard and unheard[0] <= at:
            _hear(run, heapq.heappop(unheard))
            hold = None
        tick = run.tick._replace(now=at)
        moment = tick.moment
        in_hours = clock.in_windows(hours, moment.weekday(), clock.minute_of_day(moment))
        # A hold that says when it ends stands until then, unless the user writes or night begins.
        if hold and at < (hold.until or 0) and in_hours == hold_in_hours:
            run.journal.begin("gate", tick)
            run.journal.hold(hold)
        elif not isinstance(outcome := logged(run._replace(tick=tick), "run", chain.all_steps), Go):
            hold, hold_in_hours = outcome, in_hours
        elif reply_at := user.reply_to(at, outcome.fields["major"]):
            heapq.heappush(unheard, reply_at)
    for at in sorted(unheard):
        _hear(run, at)


def _hear(run: Run, at: float) -> None:
    hear_now(run.home, run.tick._replace(now=at), run.journal, Turn(at, Role.USER, WORDS))


def _cut_off(settings: Settings) -> Settings:
    """Without anything that reaches outside. Models stay, since their prompts are counted."""
    topics = {
        major: topic.replace(
            subs={
                name: sub.replace(feeds=(), search=False, command=())
                for name, sub in topic.subs.items()
            }
        )
        for major, topic in settings.topics.items()
    }
    return settings.replace(
        enabled=True,
        topics=topics,
        channel=ConsoleChannel(group=settings.channel.is_group),
        sources=(),
        concerns=Concerns(),
        news=settings.news.replace(feeds=()),
        host=Host(),
        search=None,
    )


def _figures(home: Home, tally: Tally, user: User) -> dict[str, Any]:
    sent = messages.between(home.ledger, 0, clock.FOREVER)
    hours = Counter(clock.local(one.at, home.zone).hour for one in sent)
    return {
        "policy": home.settings.timing.policy,
        "messages": len(sent),
        "messages_per_day": round(len(sent) / user.days, 2),
        "answer_rate": round(sum(one.answered for one in sent) / len(sent), 3) if sent else None,
        "model_calls_per_day": round(tally.tokens["model_calls"] / user.days, 2),
        "prompt_tokens_per_day": round(tally.tokens["prompt_tokens"] / user.days),
        "hours": [hours[hour] for hour in range(24)],
        "topics": dict(Counter(one.major for one in sent).most_common()),
        "silences": dict(tally.silences.most_common()),
        "sends": [
            {"at": clock.iso(one.at, home.zone), "major": one.major, "sub": one.sub}
            | {"style": one.style, "answered": one.answered}
            for one in sent
        ],
    }
