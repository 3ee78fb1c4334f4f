"""Checking an act that a model proposes against the user's own words. Code works out its time."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime, timedelta

from heartbeat.core.clock import FOREVER
from heartbeat.core.values import EventSort
from heartbeat.language import acts
from heartbeat.language.acts import Act
from heartbeat.language.requests.reminding import LONGEST_TITLE, cue_in
from heartbeat.language.requests.scheduling import Request, acts_for
from heartbeat.language.requests.telling import EVENING, Telling, find_event, is_doubtful, placed
from heartbeat.language.requests.wishing import hours_outside
from heartbeat.language.signals import Signals, own_words
from heartbeat.language.similarity import content
from heartbeat.language.text import fold
from heartbeat.language.times.periods import end_at, end_of
from heartbeat.language.times.phrase import Sense, TimePhrase
from heartbeat.language.times.scanning import find_phrases
from heartbeat.language.words import Stretch, words_of

UNDATED_FALLS_DUE = timedelta(days=2)


def holds_quote(text: str, quote: object) -> bool:
    """Among the user's own words, and not in what they forwarded or quoted."""
    return isinstance(quote, str) and len(fold(quote)) > 1 and fold(quote) in own_words(text)


def acts_from(proposal: Mapping[str, object], text: str, said_at: datetime) -> list[Act]:
    quote, time = proposal.get("quote"), proposal.get("time")
    if not isinstance(quote, str) or not holds_quote(text, quote):
        return []
    time = fold(str(time)) if holds_quote(text, time) else ""
    found = [one for one in find_phrases(time) if not one.error]
    phrase = found[0].phrases[0] if len(found) == 1 else None
    name = _grounded(proposal.get("title"), text)
    match proposal.get("act"):
        case "remind":
            phrases = found[0].phrases if phrase else ()
            request = Request(Stretch(0, 0), name or quote, phrases, cue_in(fold(quote)))
            reminders = acts_for(request, said_at)
            return [reminders] if isinstance(reminders, acts.Unclear) else list(reminders)
        case "quiet":
            return [acts.AskForQuiet(until=_quiet_until(phrase, time, text, said_at))]
        case "hours":
            return list(filter(None, [hours_outside(time)]))
        case "event":
            is_new = name and not find_event(words_of(text), said_at)
            is_likely = is_new and _may_be_an_event(fold(quote), name, bool(time))
            return _event(name, phrase, bool(time), said_at) if is_likely else []
        case "remember":
            return [acts.Remember(text=quote)]
        case other:
            return list(filter(None, [_with_no_time_of_its_own(str(other), name, phrase)]))


def _with_no_time_of_its_own(kind: str, name: str, phrase: TimePhrase | None) -> Act | None:
    return {
        "move": acts.Move(target=name, to=phrase, is_snooze=not phrase),
        "done": acts.Done(target=name),
        "cancel": acts.Cancel(target=name),
        "resume": acts.Resume(),
        "less": acts.SetPace(direction=acts.Direction.LESS),
        "more": acts.SetPace(direction=acts.Direction.MORE),
        "mute": acts.Mute(topic=name) if name else None,
        "unmute": acts.Unmute(topic=name) if name else None,
        "forget": acts.Forget(text=name) if name else None,
    }.get(kind)


def _grounded(title: object, text: str) -> str:
    """Empty unless most of its words are the user's."""
    if not isinstance(title, str) or len(title) > LONGEST_TITLE:
        return ""
    wanted = content(title)
    return " ".join(title.split()) if len(wanted & content(text)) > len(wanted) / 2 else ""


def _quiet_until(phrase: TimePhrase | None, time: str, text: str, now: datetime) -> float | None:
    if phrase and phrase.sense is not Sense.BACK:
        with suppress(ValueError):
            is_the_end = time.startswith(("until", "til", "到")) or time.endswith("前")
            return (end_at if is_the_end else end_of)(phrase, now).timestamp()
    return FOREVER if Signals.FOR_GOOD.find(own_words(text)) else None


def _may_be_an_event(quote: str, title: str, is_dated: bool) -> bool:
    """A weak model takes anything for one."""
    if not is_dated:
        return bool(Telling.MATTER.find(quote)) and not Telling.A_STRANGERS.find(quote)
    return not is_doubtful(quote) and not Telling.PASTIME.find(fold(title))


def _event(title: str, phrase: TimePhrase | None, is_dated: bool, now: datetime) -> list[Act]:
    if not is_dated:
        at = (now + UNDATED_FALLS_DUE).replace(hour=EVENING, minute=0, second=0, microsecond=0)
        matter = acts.TellOfEvent(title=title, at=at.timestamp(), has_time=False)
        return [matter.replace(sort=EventSort.MATTER)]
    when = placed(phrase, now) if phrase and not phrase.recurs else None
    return [acts.TellOfEvent(title=title, at=when[0].timestamp(), has_time=when[1])] if when else []
