"""Asking a model: its fallback, the daily cap, its remembered quirks and the token count."""

import json
from typing import TYPE_CHECKING

from heartbeat.core import clock
from heartbeat.core.outcome import Failure, Hold
from heartbeat.language.screen import MAX_BYTES, clean
from heartbeat.language.text import estimate_tokens
from heartbeat.settings.schema import Model
from heartbeat.store.home import Home

if TYPE_CHECKING:
    from heartbeat.outside.chat import Answer

LONGEST_REST = clock.DAY


def model_for(home: Home, wanted: str = "") -> str:
    """The name of the model to ask, or "" for none."""
    return wanted or ("default" if "default" in home.settings.models else "")


def ask(
    home: Home, name: str, system: str, user: str, sampling: dict[str, float], fall_back: bool = True
) -> str | None:
    """The reply. A simulation counts the tokens, asks nobody and gets None."""
    tried = [name]
    while True:
        model = home.settings.models[name]
        try:
            return _ask_one(home, name, model, system, user, sampling)
        except Failure as failure:
            name = model.fallback or "fallback"
            if not fall_back or name in tried or name not in home.settings.models:
                raise Failure("model", f"model {tried[-1]}: {failure.sentence}", failure.quoted) from None
            home.event("failed", "model", f"model {tried[-1]}: {failure.sentence}; trying {name}")
            tried.append(name)


def _ask_one(home: Home, name: str, model: Model, system: str, user: str, sampling: dict[str, float]) -> str | None:
    key = f"{name} {model.name}"
    notes = json.loads(home.ledger.notes("models").get(key, "{}"))
    if home.now < notes.get("rests_until", 0) <= home.now + LONGEST_REST:
        raise Failure("model", "it asked not to be called yet")
    _count_call(home)
    asked = estimate_tokens(system + user)
    if home.simulated:
        home.event("model", "call", name=name, prompt_tokens=asked)
        return None
    if model.command:
        text, prompt_tokens, completion_tokens, fault = _run(home, model, f"{system}\n\n{user}"), None, None, ""
    else:
        text, prompt_tokens, completion_tokens, fault = _post(
            home, key, model, set(notes.get("quirks", ())), system, user, sampling
        )
    counts = {"prompt_tokens": prompt_tokens or asked, "completion_tokens": completion_tokens or estimate_tokens(text)}
    home.event("model", "call", "", None, name=name, **counts, counted="" if prompt_tokens else "estimate")
    if fault:
        raise Failure("model", fault)
    if len(text) <= MAX_BYTES and not clean(text):
        raise Failure("model", "its answer held nothing but reasoning" if text.strip() else "its answer was empty")
    return text


def _count_call(home: Home) -> None:
    today, allowed = clock.day_start(home.now, home.zone), home.settings.limits.model_calls_per_day
    with home.ledger.transaction():
        used = home.ledger.state.model_calls_on(today)
        if used >= allowed:
            tomorrow = clock.day_start(home.now, home.zone, 1)
            raise Hold("model_cap", f"{used} of {allowed} model calls were made today", tomorrow)
        home.ledger.update(model_day=today, model_calls=used + 1)


def _run(home: Home, model: Model, prompt: str) -> str:
    from heartbeat.outside import process

    printed = process.output_of(
        "model", model.command, home.place(model.cwd), home.time_left(model.timeout), prompt, 1_000_000
    )
    return printed.decode("utf-8-sig", "replace")


def _post(
    home: Home, key: str, model: Model, quirks: set[str], system: str, user: str, sampling: dict[str, float]
) -> "Answer":
    from heartbeat.outside import chat

    known, rest = set(quirks), 0.0
    try:
        return chat.complete(model, system, user, sampling, quirks, lambda: home.time_left(model.timeout))
    except chat.RateLimited as limited:
        rest = min(limited.seconds, LONGEST_REST)
        raise
    finally:
        if rest or quirks != known:
            home.ledger.note(
                "models", key, json.dumps({"quirks": sorted(quirks), "rests_until": rest and home.now + rest})
            )
