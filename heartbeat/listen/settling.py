"""Words that answer our question about an unclear request."""

from heartbeat.core import clock
from heartbeat.language.acts import Act, Cancel, Change, Forget, LetGo, Move, Unclear
from heartbeat.language.requests.changing import Changing, time_alone
from heartbeat.language.requests.reminding import all_requests
from heartbeat.language.requests.scheduling import acts_for, with_answer
from heartbeat.language.text import estimate_tokens
from heartbeat.language.times.phrase import TimePhrase
from heartbeat.language.understanding import Reading, understand
from heartbeat.language.words import words_of
from heartbeat.listen.acts import Heard
from heartbeat.policy.dialogue import Dialogue

LONGEST_NAME = 12  # tokens
_PLACES = (Changing.FIRST, Changing.SECOND, Changing.THIRD)


def settle(heard: Heard, reading: Reading) -> tuple[Heard, tuple[Act, ...]]:
    """The request made whole, if these words do that. Otherwise their own acts."""
    ledger, turn = heard.home.ledger, heard.turn
    dialogue = ledger.state(Dialogue)
    if not dialogue.awaits_answer(turn.at) or turn.at < (dialogue.asked_at or 0):
        return heard, reading.acts
    if any(isinstance(act, Cancel) and not act.target for act in reading.acts):  # "Never mind."
        ledger.save(dialogue.settled())
        return heard, (LetGo(),)
    unclear = understand(
        dialogue.request, clock.local(dialogue.asked_at or 0, heard.tick.zone)
    ).acts
    waiting = next((act for act in unclear if isinstance(act, Unclear | Forget | Change)), None)
    time = time_alone(words_of(turn.text))
    acts = _with_time(waiting, dialogue.request, time, heard) if time else ()
    if not acts and not reading.acts and estimate_tokens(turn.text) <= LONGEST_NAME:
        acts = _with_choice(waiting, words_of(turn.text).folded)
    if not acts:
        return heard, reading.acts
    ledger.save(dialogue.settled())
    return heard._replace(turn=turn._replace(text=dialogue.request)), acts


def _with_time(
    waiting: Act | None, request: str, time: TimePhrase, heard: Heard
) -> tuple[Act, ...]:
    if isinstance(waiting, Move) and waiting.to and not time.names_a_day and time.hour is None:
        return (waiting.replace(to=with_answer(waiting.to, time)),)
    if isinstance(waiting, Forget | Change):
        return ()
    requests = all_requests(words_of(request))
    unclear = (one for one in requests if isinstance(acts_for(one, heard.said_at), Unclear))
    acts = acts_for(next(unclear, requests[0]), heard.said_at, time)
    return (acts,) if isinstance(acts, Unclear) else tuple(acts)


def _with_choice(waiting: Act | None, answer: str) -> tuple[Act, ...]:
    is_for_all = bool(Changing.ALL.find(answer))
    name = " ".join(Changing.NO_TARGET.without(answer, " ").split())
    place = next((place for place, rule in enumerate(_PLACES) if rule.find(answer)), None)
    if not name or not isinstance(waiting, Forget | Change):
        return ()
    if isinstance(waiting, Forget):
        return (waiting.replace(is_for_all=True) if is_for_all else Forget(text=name),)
    if is_for_all or place is not None:
        return (waiting.replace(takes_every_match=is_for_all, place=place),)
    return (waiting.replace(target=name),)
