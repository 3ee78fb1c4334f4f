"""Which values are secret. They are declared by the settings, and never guessed from a text."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from heartbeat.core.secrets import Secret, is_ordinary_word, names_a_secret, secrets_in_url
from heartbeat.core.tuples import NamedTuple
from heartbeat.settings.channels import WebhookChannel
from heartbeat.settings.schema import Settings
from heartbeat.settings.services import SearchFeed

SHORTEST = 4
SHORTEST_VARIABLE = 8


class Secrets(NamedTuple):
    """Each longest first, so that masking one never leaves a piece of another."""

    in_messages: tuple[str, ...] = ()  # and in memories, prompts and listings
    in_logs: tuple[str, ...] = ()  # and in errors


def secrets_of(settings: Settings, variables: dict[str, str]) -> Secrets:
    declared = set(_declared(settings))
    # A child's complaint may echo its arguments or its environment.
    echoed = {value for command in settings.commands for value in _in_command(command)}
    echoed |= {value for value in variables.values() if len(value) >= SHORTEST_VARIABLE}
    unmistakable = (secret for secret in declared if not is_ordinary_word(secret))
    return Secrets(_longest_first(unmistakable), _longest_first(declared | echoed))


def _longest_first(secrets: Iterable[str]) -> tuple[str, ...]:
    long_enough = (str(secret) for secret in secrets if len(secret) >= SHORTEST)
    return tuple(sorted(long_enough, key=len, reverse=True))


def _declared(settings: Settings) -> Iterator[str]:
    services = (settings.channel, settings.search, settings.voice, *settings.sources)
    for section in filter(None, (*services, *settings.models.values())):
        for value in vars(section).values():
            items = value if isinstance(value, tuple) else (value,)
            yield from (item for item in items if isinstance(item, Secret))
        yield from secrets_in_url(getattr(section, "base_url", ""))
    if isinstance(webhook := settings.channel, WebhookChannel):
        yield from secrets_in_url(webhook.url)
        for name, value in webhook.headers.items():
            if value and names_a_secret(name):
                yield value.split()[-1]
    topic_feeds = (feed for sub in settings.subs.values() for feed in sub.feeds)
    search_feed = [settings.search.url] if isinstance(settings.search, SearchFeed) else []
    for feed in (*settings.news.feeds, *topic_feeds, *search_feed):
        yield from secrets_in_url(feed)


def _in_command(command: tuple[str, ...]) -> Iterator[str]:
    """What follows a flag, a variable or a header that names a secret, and the tokens of URLs."""
    for before, word in pairwise(command):
        name, separator, value = word.replace(":", "=", 1).partition("=")
        if "://" in word:
            yield from secrets_in_url(word)
        elif before.startswith("-") and "=" not in before and names_a_secret(before):
            yield word
        elif separator and value.strip() and names_a_secret(name):
            yield word[len(name) + 1 :].split()[-1]
