"""Which reminder the user's words are about."""

from heartbeat.core import clock
from heartbeat.core.clock import DAY, within
from heartbeat.core.values import Origin
from heartbeat.language.acts import Cancel, Change, Done
from heartbeat.language.naming import best_named
from heartbeat.listen.acts.heard import Heard
from heartbeat.policy.concerns import Concern, Kind, State
from heartbeat.policy.dialogue import STILL_IN_MIND, Dialogue
from heartbeat.store import concerns as stored


def meant(act: Change, heard: Heard) -> list[Concern]:
    now = heard.turn.at
    live = [
        one
        for one in stored.open_ones(heard.home.ledger)
        if (one.kind is Kind.DUE and (one.next_at or within(one.said_at, DAY, now)))
        or (one.kind is not Kind.DUE and one.said_times and not isinstance(act, Cancel))
    ]
    if act.takes_every_match and not act.target:
        return live
    # "I paid the rent" counts only in answer to the reminder. After a confirmation, 好了 is "OK".
    is_a_remark = isinstance(act, Done) and not act.names_a_reminder
    spoken_of = just_said(heard) if is_a_remark else _last_spoken_of(heard)
    if not act.target:
        return spoken_of or (live if act.names_a_reminder else [])
    among = spoken_of if is_a_remark else live
    times = [clock.local(one.next_at or one.due or now, heard.tick.zone) for one in among]
    places = best_named(act.target, [one.title for one in among], times)
    return [among[place] for place in places]


def just_said(heard: Heard) -> list[Concern]:
    message = heard.message_answered()
    return stored.said_in(heard.home.ledger, message.id) if message else []


def _last_spoken_of(heard: Heard) -> list[Concern]:
    """Those in the message that the words answer, or the one that was just set."""
    ledger, dialogue = heard.home.ledger, heard.home.ledger.state(Dialogue)
    message = heard.message_answered()
    is_in_mind = within(dialogue.last_key_at, STILL_IN_MIND, heard.turn.at)
    if is_in_mind and (not message or message.at < (dialogue.last_key_at or 0)):
        concern = stored.find(ledger, dialogue.last_key)
        is_ours = Origin.HOST not in heard.turn.origin  # The host's talk has gone on since.
        return [concern] if concern and concern.state is State.OPEN and is_ours else []
    return just_said(heard)


def last_set(heard: Heard) -> list[Concern]:
    """The reminder that was last spoken of, if that was lately."""
    dialogue = heard.home.ledger.state(Dialogue)
    found = stored.find(heard.home.ledger, dialogue.last_key)
    is_in_mind = within(dialogue.last_key_at, STILL_IN_MIND, heard.turn.at)
    return [found] if found and is_in_mind and dialogue.last_key_at != heard.turn.at else []


def speak_of(heard: Heard, reminder: Concern) -> None:
    at = heard.turn.at
    heard.home.ledger.change(Dialogue, lambda dialogue: dialogue.speaking_of(reminder.key, at))
