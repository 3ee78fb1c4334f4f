"""Taking concerns in, and closing them."""

from heartbeat.core.outcome import Failure
from heartbeat.core.parsing import plain
from heartbeat.policy.concerns import Concern, State, closed, merge
from heartbeat.store import concerns
from heartbeat.store.home import Home
from heartbeat.store.journal import Journal

MOST_WAITING = 5000


def add(home: Home, new: Concern, now: float, has_own_key: bool = True) -> Concern:
    """Raises ValueError for a recurrence that cannot be read."""
    with home.ledger.transaction():
        old = concerns.find(home.ledger, new.key)
        if not old and concerns.count_unsaid(home.ledger) >= MOST_WAITING:
            fix = "close some with `heartbeat concern done`"
            raise Failure("concerns", f"{MOST_WAITING} concerns are waiting already; {fix}")
        concern = merge(old, new, now, home.zone, has_own_key)
        if concern != old:
            concerns.save(home.ledger, concern)
    return concern


def key_for_amount(home: Home, concern: Concern, has_twin: bool) -> str:
    """The key of a concern that was given none: another amount makes it another concern.

    `has_twin` says whether that is to be told apart from a stored one with another amount.
    """
    own = f"{concern.key}-{concern.amount}{concern.currency}".lower()
    if concerns.find(home.ledger, own):
        return own
    twin = concerns.find(home.ledger, concern.key) if has_twin else None
    differs = twin and (twin.amount, twin.currency) != (concern.amount, concern.currency)
    return own if differs else concern.key


def named(home: Home, name: str) -> list[Concern]:
    """The one with that key, or else the open ones with that title."""
    if concern := concerns.find(home.ledger, name):
        return [concern]
    return [one for one in concerns.open_ones(home.ledger) if plain(one.title) == plain(name)]


def close(
    home: Home, journal: Journal, concern: Concern, state: State, now: float, why: str
) -> None:
    concerns.save(home.ledger, closed(concern, state, now))
    journal.event("concern", State.DONE if state is State.GONE else state, why, key=concern.key)
