"""The time zone of a city."""

from zoneinfo import available_timezones

from heartbeat.core.parsing import plain
from heartbeat.language.phrases import table
from heartbeat.settings import readers

_OLD_NAMES = ("Etc/", "US/", "Canada/", "Brazil/", "Mexico/", "Chile/", "SystemV/")


def zone_of(typed: str) -> str:
    """From a city or a zone's own name. Raises ValueError."""
    city = plain(typed).partition(",")[0].strip().removesuffix("时间").removesuffix("市")
    for language in ("en", "zh"):
        for zone, cities in table(language, "setup")["cities"].items():
            if city in cities.split(", "):
                return str(zone)
    ending = "/" + city.replace(" ", "_")
    named = (zone for zone in available_timezones() if not zone.startswith(_OLD_NAMES))
    if found := sorted(zone for zone in named if zone.lower().endswith(ending)):
        return found[0]
    try:
        return str(readers.zone(typed))
    except ValueError:
        fix = 'name a large city near you, or a zone like "Asia/Shanghai" or "Europe/Berlin"'
        raise ValueError(f'"{typed}" is not a time zone or a known city; {fix}') from None
