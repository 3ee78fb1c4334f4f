"""The doctor's check for settings that are valid, but have no effect."""

from collections.abc import Iterator

from heartbeat.channels.dispatch import carries_voice
from heartbeat.core.remarks import Remark
from heartbeat.settings.network import network_names
from heartbeat.settings.schema import Policy
from heartbeat.settings.variables import read_dotenv
from heartbeat.setup.findings import Finding
from heartbeat.steps.run import Run


def check_effects(run: Run) -> Iterator[Remark]:
    home, settings = run.home, run.home.settings
    if settings.voice and not carries_voice(settings.channel):
        yield Finding.NO_VOICE(channel=settings.channel.type)
    used = {"default", "fallback", *(sub.model for sub in settings.subs.values())}
    used |= {model.fallback for model in settings.models.values()}
    for name in sorted(settings.models.keys() - used):
        yield Finding.UNUSED_MODEL(name=name)
    if any(settings.timing.working_hours) and settings.timing.policy is not Policy.SCORE:
        yield Finding.UNUSED_WORKING_HOURS()
    if settings.search and not settings.limits.small_talk:
        yield Finding.UNUSED_MATERIAL()
    for name in network_names(read_dotenv(home.folder)) if home.person else ():
        yield Finding.UNUSED_PROXY(name=name)
