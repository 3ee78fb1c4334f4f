"""Which words get a reply. Hearing only queues it, and the steps send it."""

from heartbeat.core.values import Origin, Rank
from heartbeat.language.understanding import Reading
from heartbeat.listen.acts import Heard, Understood
from heartbeat.listen.acts.heard import UNCLEAR
from heartbeat.policy.dialogue import REPLIES_A_DAY, Dialogue
from heartbeat.policy.posture import ANSWER_WINDOW
from heartbeat.store import concerns, messages, replies, words
from heartbeat.store.replies import Owed

MOST_LISTED = 10
NO_TALK = ("manual", "apology")  # majors whose answers get no reply


def confirm(heard: Heard, understood: list[Understood]) -> None:
    for one in understood:
        if one.reply:
            _owe(heard, Owed(None, heard.turn.at, one.reply, is_stopgap=one.act == UNCLEAR))


def respond(heard: Heard, reading: Reading) -> None:
    """To words that asked for nothing that we could do."""
    ledger, at = heard.home.ledger, heard.turn.at
    if not _is_answered_here(heard):
        return
    if reading.asks_for_the_list:
        coming = concerns.coming_reminders(ledger, heard.tick.now, MOST_LISTED)
        lines = [f"• {heard.bare(one.next_at or 0)}: {one.title}" for one in coming]
        _owe(heard, Owed(None, at, "\n".join(lines) or heard.say("no_reminders")))
    elif reading.is_about_a_reminder:  # Silence would pass for a promise.
        _owe(heard, Owed(None, at, heard.say("not_caught"), is_stopgap=True))
    elif reading.signal.is_annoyed:
        _owe(heard, Owed(None, at, heard.say("sorry"), is_stopgap=True))
    elif _is_first_after_small_talk(heard) and not reading.may_ask:
        _owe(heard, Owed(None, at, "", is_stopgap=True))
    elif (reading.is_a_question or reading.may_ask) and ledger.state(Dialogue).may_explain(at):
        ledger.change(Dialogue, lambda dialogue: dialogue._replace(explained_at=at))
        _owe(heard, Owed(None, at, heard.say("what_i_can_do"), is_stopgap=True))


def _is_first_after_small_talk(heard: Heard) -> bool:
    home, at = heard.home, heard.turn.at
    last = messages.last(home.ledger, at)
    if not last or last.rank not in (Rank.SMALL_TALK, Rank.PERSONAL) or last.major in NO_TALK:
        return False
    can_word_one = "default" in home.settings.models and not home.settings.channel.is_group
    is_first = not words.count_unsettled(home.ledger, last.at, at)
    return can_word_one and is_first and at - last.at <= ANSWER_WINDOW


def _is_answered_here(heard: Heard) -> bool:
    return Origin.ANSWER in heard.turn.origin and Origin.BACKLOG not in heard.turn.origin


def _owe(heard: Heard, reply: Owed) -> None:
    ledger, tick = heard.home.ledger, heard.tick
    if not _is_answered_here(heard):
        return
    today = messages.sendings(ledger, tick.day_start(), tick.day_start(1))
    waiting = replies.owed(ledger)
    if max(sum(one.rank.is_reply for one in today), len(waiting)) >= REPLIES_A_DAY:
        heard.journal.event("note", "replies", "the day's replies are used up")
    elif all(one.text != reply.text for one in waiting):
        replies.owe(ledger, reply)
