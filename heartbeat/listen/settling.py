"""Words that answer our question about an unclear request."""

from heartbeat.core import clock
from heartbeat.language.acts import Act, Cancel, Forget, Move, Unclear
from heartbeat.language.requests.changing import Changing, time_alone
from heartbeat.language.requests.reminding import whole_request
from heartbeat.language.requests.scheduling import acts_for, with_answer
from heartbeat.language.text import estimate_tokens
from heartbeat.language.understanding import Reading, understand
from heartbeat.language.words import words_of
from heartbeat.listen.acts import Heard
from heartbeat.policy.dialogue import Dialogue

LONGEST_NAME = 12  # tokens


def settle(heard: Heard, reading: Reading) -> tuple[Heard, tuple[Act, ...]]:
    """The request made whole, if these words do that. Otherwise their own acts.

    Either way the question is over, unless the answer leaves it open again.
    """
    ledger, turn = heard.home.ledger, heard.turn
    dialogue = ledger.state(Dialogue)
    if not dialogue.awaits_answer(turn.at) or turn.at < (dialogue.asked_at or 0):
        return heard, reading.acts
    if any(isinstance(act, Cancel) and not act.target for act in reading.acts):  # "Never mind."
        ledger.save(dialogue.settled())
        return heard, ()
    asked_at = clock.local(dialogue.asked_at or 0, heard.tick.zone)
    unclear = understand(dialogue.request, asked_at).acts
    acts = _completed(unclear, dialogue.request, heard, is_another_request=bool(reading.acts))
    if acts or reading.acts:
        ledger.save(dialogue.settled())
    if not acts:
        return heard, reading.acts
    return heard._replace(turn=turn._replace(text=dialogue.request)), acts


def _completed(
    unclear: tuple[Act, ...], request: str, heard: Heard, is_another_request: bool
) -> tuple[Act, ...]:
    answer = words_of(heard.turn.text)
    time = time_alone(answer)
    waiting = next(
        (act for act in unclear if isinstance(act, Unclear | Forget) or hasattr(act, "target")),
        None,
    )
    if time and (waiting is None or isinstance(waiting, Unclear)):
        acts = acts_for(whole_request(words_of(request)), heard.said_at, time)
        return (acts,) if isinstance(acts, Unclear) else tuple(acts)
    if (
        time
        and isinstance(waiting, Move)
        and waiting.to
        and not time.names_a_day
        and time.hour is None
    ):
        return (waiting.replace(to=with_answer(waiting.to, time)),)
    if is_another_request or estimate_tokens(heard.turn.text) > LONGEST_NAME:
        return ()
    is_for_all = bool(Changing.ALL.find(answer.folded))
    name = " ".join(Changing.NO_TARGET.without(answer.folded, " ").split())
    if isinstance(waiting, Forget):
        return (
            (waiting.replace(is_for_all=True) if is_for_all else Forget(text=name),) if name else ()
        )
    if waiting and not isinstance(waiting, Unclear) and name:
        chosen = {"takes_every_match": True} if is_for_all else {"target": name}
        return (waiting.replace(**chosen),)
    return ()
