"""From the user's words and their time to what they mean. Nothing here knows the home."""

from datetime import datetime

from heartbeat.core.tuples import NamedTuple
from heartbeat.core.values import Reaction
from heartbeat.language.acts import (
    Act,
    AskForQuiet,
    Done,
    Forget,
    GoodNight,
    Keep,
    Mute,
    React,
    Remember,
    Resume,
    RetractFact,
    SetHours,
    SetPace,
    StateFact,
    TellOfEvent,
    Unclear,
)
from heartbeat.language.answers import ReplyShape, reply_shape
from heartbeat.language.facts import find_facts
from heartbeat.language.requests.changing import find_change
from heartbeat.language.requests.quieting import find_quiet
from heartbeat.language.requests.reminding import find_requests
from heartbeat.language.requests.scheduling import acts_for
from heartbeat.language.requests.telling import find_event
from heartbeat.language.requests.wishing import find_wish
from heartbeat.language.signals import (
    LONGEST_READ,
    SIGH,
    Signal,
    Signals,
    Tone,
    own_words,
    read_signal,
)
from heartbeat.language.text import ends_of
from heartbeat.language.words import Words, words_of

SHORT = 200
STRONG = 0.75  # an intensity
_REACTIONS = {
    Signals.OBJECTION: Reaction.OBJECTED,
    Signals.DISLIKE: Reaction.DOWN,
    Signals.LIKE: Reaction.UP,
}


class Reading(NamedTuple):
    signal: Signal
    acts: tuple[Act, ...] = ()
    may_ask: bool = False  # it looks like a request, whether or not the rules could settle it
    is_about_a_reminder: bool = False
    is_a_question: bool = False
    asks_for_the_list: bool = False  # of reminders
    says_fine: bool = False
    is_curt: bool = False
    declines: bool = False  # they would rather not be asked that
    shape: ReplyShape = ReplyShape()

    @property
    def is_a_request(self) -> bool:
        """Even one that came to nothing here is no answer to a question."""
        remarks = React | TellOfEvent | StateFact | RetractFact | Keep | GoodNight | Done
        return any(not isinstance(act, remarks) for act in self.acts)


def understand(text: str, said_at: datetime) -> Reading:
    signal, words = read_signal(text), words_of(ends_of(text, LONGEST_READ))
    reminders, rest = _reminders(words, said_at)
    if signal.name is Tone.RISK:  # Only what is asked of reminders counts, and nothing is "done".
        promises = (act for act in reminders if not isinstance(act, Unclear | Done))
        return Reading(signal, tuple(promises))
    own = own_words(text)
    if reminders and signal.name is Tone.LEAVE_ALONE:  # "Remind me to tell Rex to be quiet."
        signal = read_signal(rest.folded)
    acts = [*reminders, *_each_wish(rest, signal, said_at)]
    if signal.name is Tone.LEAVE_ALONE and not any(isinstance(act, AskForQuiet) for act in acts):
        signal = signal._replace(name=Tone.LOW if signal.is_grave else Tone.NONE)
        signal = signal if signal.is_grave else signal._replace(intensity=0)
    is_nerves = signal.name is Tone.LOW and not signal.is_grave and signal.intensity < STRONG
    if is_nerves and any(isinstance(act, TellOfEvent) for act in acts):
        signal = signal._replace(intensity=SIGH)  # The follow-up answers them, and no check-in.
    reacts_badly = any(isinstance(act, React) and act.reaction is not Reaction.UP for act in acts)
    return Reading(
        signal,
        tuple(acts),
        may_ask=bool(Signals.ASKS_OF_US.find(own)),
        is_about_a_reminder=bool(Signals.ABOUT_A_REMINDER.find(own)),
        is_a_question=bool(Signals.QUESTION.find(own)),
        asks_for_the_list=bool(Signals.LIST.find(own)),
        says_fine=signal.name is not Tone.LOW and bool(Signals.FINE.find(own)),
        is_curt=bool(Signals.CURT.find(own)),
        declines=reacts_badly or bool(Signals.REFUSING.find(own)),
        shape=reply_shape(own),
    )


def _reminders(words: Words, said_at: datetime) -> tuple[list[Act], Words]:
    """And the words that are left. "Remind me again in an hour" is a change, and no new one."""
    requests = find_requests(words)
    whole, rest = [one for one in requests if one.title and one.phrases], words
    for request in whole:
        rest = rest.without(*request.where)
    change = find_change(rest)
    if requests and isinstance(change, Done):
        change = None
    acts: list[Act] = [change] if change else []
    for request in whole if change else requests:
        found = acts_for(request, said_at)
        acts += [found] if isinstance(found, Unclear) else found
    for request in requests:
        rest = rest.without(*request.where)
    return acts, rest


def _each_wish(words: Words, signal: Signal, said_at: datetime) -> list[Act]:
    """A topic may be dropped in the same breath as another wish: "text less, and no more films"."""
    parts = Signals.AND_ALSO.without(words.folded, "\0").split("\0")
    if len(parts) == 2 and len(words.folded) <= SHORT and not {"~", ";"} & set(words.folded):
        end = len(words.folded)
        halves = (words.as_typed(0, len(parts[0])), words.as_typed(end - len(parts[1]), end))
        first, second = (_other_acts(words_of(one), read_signal(one), said_at) for one in halves)
        kinds = {type(act) for act in (*first, *second)}
        if first and second and len(kinds) > 1 and Mute in kinds:
            return first + second
    return _other_acts(words, signal, said_at)


def _other_acts(words: Words, signal: Signal, said_at: datetime) -> list[Act]:
    folded, wish = words.folded, find_wish(words)
    acts: list[Act] = [wish] if wish else []
    wants_to_be_alone = signal.name is Tone.LEAVE_ALONE
    if isinstance(wish, SetHours | SetPace | Mute) and getattr(wish, "is_plain", True):
        return acts
    if Signals.WELCOME_BACK.find(folded) and not wants_to_be_alone:
        acts.append(Resume(at_any_hour=bool(Signals.ANY_HOUR.find(folded))))
    elif Signals.AS_BEFORE.find(folded) and not wants_to_be_alone:
        acts.append(Resume(at_usual_pace=True))
    elif quiet := find_quiet(words, said_at, wants_to_be_alone):
        acts = [*(act for act in acts if not isinstance(act, Mute)), quiet]
    elif Signals.BACK.find(folded):
        acts.append(Resume(is_back=True))
    elif Signals.KIDDING.find(folded):
        acts.append(Resume(was_kidding=True))
    if Signals.GOOD_NIGHT.find(folded):
        acts.append(GoodNight())
    reaction = next((one for rule, one in _REACTIONS.items() if rule.find(folded)), None)
    if reaction and not isinstance(wish, Mute):
        acts.append(React(reaction=reaction))
    if not wish and (event := find_event(words, said_at)):
        acts.append(event)
    return acts if isinstance(wish, Remember | Forget) else [*acts, *find_facts(words)]
