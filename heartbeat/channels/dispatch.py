"""Handing a message to the configured channel."""

from typing import Any, Protocol

from heartbeat.channels import (
    command,
    console,
    feishu,
    ntfy,
    onebot,
    openclaw,
    qq,
    telegram,
    webhook,
)
from heartbeat.channels.parcel import Parcel, Traits
from heartbeat.clients.speech import speak
from heartbeat.clients.trouble import NoAnswer, NotSent
from heartbeat.core.outcome import Failure
from heartbeat.core.tick import Tick
from heartbeat.core.values import Audio, Delivery, Letter, Receipt
from heartbeat.language.text import split_to_fit
from heartbeat.settings import channels
from heartbeat.settings.channels import Channel
from heartbeat.store.home import Home
from heartbeat.store.journal import Journal

LEAST_TIME = 5  # The message is claimed by now, so a deadline must not cut its delivery short.


class Carrier(Protocol):
    """A channel's module."""

    TRAITS: Traits

    def deliver(self, channel: Any, parcel: Parcel) -> Receipt:
        """It may raise NotSent, NoAnswer or Failure."""


_CARRIERS: dict[type[Channel], Carrier] = {
    channels.ConsoleChannel: console,
    channels.CommandChannel: command,
    channels.WebhookChannel: webhook,
    channels.TelegramChannel: telegram,
    channels.FeishuChannel: feishu,
    channels.QQChannel: qq,
    channels.OneBotChannel: onebot,
    channels.NtfyChannel: ntfy,
    channels.OpenClawChannel: openclaw,
}


def carries_voice(channel: Channel) -> bool:
    return _carrier(channel).TRAITS.voice


def voice_for(home: Home, tick: Tick, journal: Journal, text: str) -> Audio | None:
    voice = home.settings.voice
    if not carries_voice(home.settings.channel) or not voice:
        return None
    try:
        return speak(voice, text, home.place(), tick.time_left(voice.timeout))
    except Failure as failure:
        journal.set_back(failure, "sending text alone")
        return None


def deliver(home: Home, tick: Tick, letter: Letter, prints_json: bool = False) -> Receipt:
    settings, channel = home.settings, home.settings.channel
    traits, text = _carrier(channel).TRAITS, letter.text
    parcel = Parcel(
        id=letter.id,
        text=text,
        card=letter.card,
        audio=letter.audio,
        person=home.person,
        language=settings.language,
        timeout=max(tick.time_left(channel.timeout), min(channel.timeout, LEAST_TIME)),
        place=home.place(),
        replies=next((one for one in settings.sources if one.type == channel.type), None),
        buttons=letter.buttons,
        prints_json=prints_json,
    )
    if (link := parcel.link) and not traits.buttons and link.url not in text:
        text = f"{text}\n{link.label}: {link.url}"
    first, *rest = split_to_fit(text, traits.limit, traits.encoding)
    receipt = _attempt(channel, parcel._replace(text=first))
    for number, piece in enumerate(rest if receipt.status is Delivery.DELIVERED else (), 2):
        part = parcel._replace(text=piece, id=f"{letter.id}-{number}", card=None, audio=None)
        if (more := _attempt(channel, part)).status is not Delivery.DELIVERED:
            detail = f"part {number} was {more.status}: {more.detail}"
            return receipt._replace(status=Delivery.UNKNOWN, detail=detail)
    return receipt


def _attempt(channel: Channel, parcel: Parcel) -> Receipt:
    receipt = _once(channel, parcel)
    if receipt.status is Delivery.REFUSED and parcel.audio and not receipt.retry_after:
        return _attempt(channel, parcel._replace(audio=None))
    if receipt.status is Delivery.UNKNOWN and _carrier(channel).TRAITS.idempotent:
        # Only a confirmation settles it: a refusal now says nothing about the first try.
        again = _once(channel, parcel)
        return again if again.status is Delivery.DELIVERED else receipt
    return receipt


def _once(channel: Channel, parcel: Parcel) -> Receipt:
    try:
        return _carrier(channel).deliver(channel, parcel)
    except (NotSent, Failure) as error:
        return Receipt(Delivery.REFUSED, str(error), is_outage=True)
    except NoAnswer as error:
        return Receipt(Delivery.UNKNOWN, str(error))


def _carrier(channel: Channel) -> Carrier:
    if isinstance(channel, channels.AppriseChannel):
        from heartbeat.channels import apprise  # Its library takes longer to load than all of ours.

        return apprise
    return _CARRIERS[type(channel)]
