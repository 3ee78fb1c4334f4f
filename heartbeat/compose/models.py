"""Asking a model: its fallback, the daily cap, its remembered quirks and the token count."""

import json
from collections.abc import Callable, Mapping
from typing import NamedTuple

from heartbeat.clients import chat, process
from heartbeat.clients.chat import Answer
from heartbeat.core.causes import Cause
from heartbeat.core.clock import DAY
from heartbeat.core.outcome import Failure, Hold
from heartbeat.core.tick import Tick
from heartbeat.core.values import NOTHING
from heartbeat.language.screen import MAX_BYTES, clean
from heartbeat.language.text import estimate_tokens
from heartbeat.policy.state import ModelBudget
from heartbeat.store import notes
from heartbeat.store.home import Home
from heartbeat.store.journal import Journal

LONGEST_REST = DAY


class Request(NamedTuple):
    system: str
    user: str
    sampling: Mapping[str, float] = NOTHING


class Known(NamedTuple):
    """What earlier calls found out about a model."""

    quirks: tuple[str, ...] = ()
    rests_until: float = 0


Call = Callable[[Home, Tick, str, Request], Answer | None]
"""One call to the model of that name. A simulation's asks nobody, and gives None."""


class Models(NamedTuple):
    home: Home
    tick: Tick
    journal: Journal
    call: Call

    def chosen(self, wanted: str = "") -> str:
        """The name of the model to ask, or "" for none."""
        return wanted or ("default" if "default" in self.home.settings.models else "")

    def ask(self, name: str, request: Request, fall_back: bool = True) -> str | None:
        configured, tried = self.home.settings.models, [name]
        while True:
            try:
                return self._ask_one(name, request)
            except Failure as failure:
                failed = Failure("model", f"model {name}: {failure.sentence}", failure.quoted)
                name = configured[name].fallback or "fallback"
                if not fall_back or name in tried or name not in configured:
                    raise failed from None
                self.journal.set_back(failed, f"trying {name}")
                tried.append(name)

    def _ask_one(self, name: str, request: Request) -> str | None:
        now = self.tick.now
        if now < _known(self.home, name).rests_until <= now + LONGEST_REST:
            raise Failure("model", "it asked not to be called yet")
        self._count_call()
        answer = self.call(self.home, self.tick, name, request)
        self._log_tokens(name, request, answer or Answer(""))
        if answer is None:
            return None
        if answer.fault:
            raise Failure("model", answer.fault)
        if not answer.text.strip():
            raise Failure("model", "its answer was empty")
        if len(answer.text) <= MAX_BYTES and not clean(answer.text):
            raise Failure("model", "its answer held nothing but reasoning")
        return answer.text

    def _count_call(self) -> None:
        ledger, today = self.home.ledger, self.tick.day_start()
        allowed = self.home.settings.limits.model_calls_per_day
        with ledger.transaction():
            budget = ledger.state(ModelBudget)
            if (used := budget.used_on(today)) >= allowed:
                raise Hold(Cause.MODEL_CAP(used=used, allowed=allowed), self.tick.day_start(1))
            ledger.save(budget.spent_one(today))

    def _log_tokens(self, name: str, request: Request, answer: Answer) -> None:
        self.journal.event(
            "model",
            "call",
            name=name,
            prompt_tokens=answer.prompt_tokens or estimate_tokens(request.system + request.user),
            completion_tokens=answer.completion_tokens or estimate_tokens(answer.text),
            counted="" if answer.prompt_tokens else "estimate",
        )


def call_model(home: Home, tick: Tick, name: str, request: Request) -> Answer:
    model = home.settings.models[name]
    if model.command:
        place, patience = home.place(model.cwd), tick.time_left(model.timeout)
        prompt = f"{request.system}\n\n{request.user}"
        printed = process.output_of("model", model.command, place, patience, prompt, 1_000_000)
        return Answer(printed.decode("utf-8-sig", "replace"))
    known, rests_until = _known(home, name), 0.0
    quirks = set(known.quirks)
    try:
        return chat.complete(
            model,
            request.system,
            request.user,
            dict(request.sampling),
            quirks,
            lambda: tick.time_left(model.timeout),
        )
    except chat.RateLimited as limited:
        rests_until = tick.now + min(limited.seconds, LONGEST_REST)
        raise
    finally:
        if rests_until or quirks != set(known.quirks):
            learned = Known(tuple(sorted(quirks)), rests_until)
            notes.cache(home.ledger, "models", _key(home, name), json.dumps(learned._asdict()))


def _known(home: Home, name: str) -> Known:
    return Known(**json.loads(notes.cached(home.ledger, "models").get(_key(home, name), "{}")))


def _key(home: Home, name: str) -> str:
    return f"{name} {home.settings.models[name].name}"
