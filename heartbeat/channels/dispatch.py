"""Handing a message to the configured channel."""

from importlib import import_module
from typing import Any

from heartbeat.channels.parcel import Parcel, Traits
from heartbeat.core.outcome import Failure
from heartbeat.core.values import DELIVERED, REFUSED, UNKNOWN, Receipt
from heartbeat.language.text import split_to_fit
from heartbeat.outside.speech import Audio, speak
from heartbeat.outside.trouble import NoAnswer, NotSent
from heartbeat.settings.schema import Service
from heartbeat.store.home import Home

LEAST_TIME = 5  # The message is claimed by now, so a deadline must not cut its delivery short.


def voice_for(home: Home, text: str) -> Audio | None:
    voice = home.settings.voice
    if not voice or not _module(home.settings.channel).TRAITS.voice:
        return None
    try:
        return speak(voice, text, home.place(), home.time_left(voice.timeout))
    except Failure as failure:
        home.event("failed", "voice", f"{failure.sentence}; sending text alone")
        return None


def deliver(
    home: Home, name: str, text: str, card: dict[str, Any] | None = None, audio: Audio | None = None
) -> Receipt:
    settings, service = home.settings, home.settings.channel
    traits: Traits = _module(service).TRAITS
    replies = next((source for source in settings.sources if source.type == service.type), None)
    timeout = max(home.time_left(service.timeout), min(service.timeout, LEAST_TIME))
    parcel = Parcel(text, name, home.options.person, settings.language, timeout, home.place(), card, audio, replies)
    parcel = parcel._replace(as_json=home.options.json)
    if (action := parcel.action) and not traits.buttons and action["url"] not in text:
        text = f"{text}\n{action['label']}: {action['url']}"
    first, *rest = split_to_fit(text, traits.limit, traits.encoding)
    receipt = _attempt(service, parcel._replace(text=first))
    for number, piece in enumerate(rest if receipt.status == DELIVERED else (), 2):
        more = _attempt(service, parcel._replace(text=piece, id=f"{name}-{number}", card=None, audio=None))
        if more.status != DELIVERED:
            return receipt._replace(status=UNKNOWN, detail=f"part {number} was {more.status}: {more.detail}")
    return receipt


def _attempt(service: Service, parcel: Parcel) -> Receipt:
    receipt = _once(service, parcel)
    if receipt.status == REFUSED and parcel.audio and not receipt.retry_after:
        return _attempt(service, parcel._replace(audio=None))
    if receipt.status == UNKNOWN and _module(service).TRAITS.idempotent:
        # Only a confirmation settles it: a refusal now says nothing about the first try.
        again = _once(service, parcel)
        return again if again.status == DELIVERED else receipt
    return receipt


def _once(service: Service, parcel: Parcel) -> Receipt:
    try:
        receipt: Receipt = _module(service).deliver(service, parcel)
    except (NotSent, Failure) as error:
        return Receipt(REFUSED, str(error))
    except NoAnswer as error:
        return Receipt(UNKNOWN, str(error))
    return receipt


def _module(service: Service) -> Any:
    return import_module(f"heartbeat.channels.{service.type}")
