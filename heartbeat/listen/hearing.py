"""Applying a reading: what the user's words change."""

from heartbeat.core import clock
from heartbeat.core.clock import HOUR, WEEK
from heartbeat.core.outcome import UsageError
from heartbeat.core.tick import Tick
from heartbeat.core.tuples import NamedTuple
from heartbeat.core.values import Origin, Rank, Role, Turn
from heartbeat.language.acts import (
    Act,
    AskForQuiet,
    Change,
    GoodNight,
    Move,
    Remind,
    Resume,
    TellOfEvent,
)
from heartbeat.language.answers import directions, is_answer
from heartbeat.language.credentials import generalise
from heartbeat.language.outcomes import names
from heartbeat.language.signals import Signal, Tone, read_signal
from heartbeat.language.text import estimate_tokens, fold
from heartbeat.language.understanding import Reading, understand
from heartbeat.listen import answering, buttons, memories
from heartbeat.listen.acts import Heard, Understood, carry_out, events
from heartbeat.listen.acts.heard import UNCLEAR
from heartbeat.listen.intake import take_in
from heartbeat.listen.settling import settle
from heartbeat.policy.posture import ANSWER_WINDOW
from heartbeat.policy.questions import REPLIES_THAT_COUNT
from heartbeat.policy.state import Intake, Mood, Quiet, Risk, is_latest
from heartbeat.store import messages, topics, words
from heartbeat.store.home import Home
from heartbeat.store.host_context import update_host
from heartbeat.store.journal import Journal
from heartbeat.store.words import Progress
from heartbeat.subjects.followup import Followup

ROWS_AT_ONCE = 200
A_LOT_OF_MESSAGES, A_LOT_OF_TOKENS = 5, 75
# The only acts that words of such an origin can have.
_ALLOWED = {
    Origin.STRANGER: (AskForQuiet, GoodNight),
    Origin.BACKLOG: (AskForQuiet, GoodNight, Resume, Remind, Change),
}


class _Read(NamedTuple):
    row: words.NewRow
    reading: Reading


def hear_now(home: Home, tick: Tick, journal: Journal, turn: Turn) -> list[Understood]:
    take_in(home, tick.now, [turn])
    done = hear_new_words(home, tick, journal)
    if turn.at in done or not words.has_any_at(home.ledger, turn.at):
        return done.get(turn.at, [])
    # The same words at the same time change nothing, but their reminder is confirmed again.
    reminders = (
        act
        for act in _reading_of(turn, tick, journal).acts
        if isinstance(act, Remind) and act.title
    )
    with home.ledger.transaction():
        return carry_out_all(Heard(home, tick, journal, turn), tuple(reminders))


def hear_new_words(home: Home, tick: Tick, journal: Journal) -> dict[float, list[Understood]]:
    """Words are understood with the ledger unlocked, and then applied in one transaction.

    Returns what was done, by the time of the words.
    """
    done: dict[float, list[Understood]] = {}
    while rows := words.new_rows(home.ledger, ROWS_AT_ONCE):
        read = [_Read(row, _reading_of(row.turn, tick, journal)) for row in rows]
        with home.ledger.transaction():
            for row, reading in read:
                if words.claim(home.ledger, row):
                    heard = Heard(home, tick, journal, row.turn)
                    understood = apply(heard, reading)
                    _leave_for_the_model(heard, row, reading, understood)
                    done.setdefault(row.turn.at, []).extend(understood)
            _renew_memories(home, journal, read)
    scrub_if_forgotten(home, tick, journal, [one for each in done.values() for one in each])
    return done


def scrub_if_forgotten(home: Home, tick: Tick, journal: Journal, done: list[Understood]) -> None:
    if any(one.act == "forget" for one in done):
        home.ledger.scrub()
        update_host(home, tick, journal)


def apply(heard: Heard, reading: Reading) -> list[Understood]:
    ledger, turn = heard.home.ledger, heard.turn
    if turn.role is Role.BUTTON:
        pressed = list(filter(None, [buttons.press(heard)]))
        answering.confirm(heard, pressed)
        return pressed
    note_risk(heard, reading.signal, reading.says_fine and Origin.STRANGER not in turn.origin)
    if turn.role is Role.RISK:
        return []
    if Origin.STRANGER in turn.origin:
        return carry_out_all(heard, reading.acts)
    ledger.change(Quiet, lambda quiet: quiet.after_other_words(turn.at))
    _note_mood(heard, reading)
    if reading.signal.name is Tone.RISK:
        return carry_out_all(heard, reading.acts)
    # A topic that the user brings up again unprompted is the best sign that it was welcome.
    messages.mark_recalled(ledger, turn.at - WEEK, turn.at - ANSWER_WINDOW, fold(turn.text))
    heard_whole, acts = settle(heard, reading)
    asks_for_notice = any(isinstance(act, Move) and act.may_be_new for act in acts)
    if moves := [] if asks_for_notice else events.follow_events(heard):
        acts = tuple(act for act in acts if not isinstance(act, TellOfEvent))
    understood = [*carry_out_all(heard_whole, acts), *moves]
    if not any(one.reply for one in understood):  # A request is never the answer to a question.
        _as_conversation(heard, reading)
    return understood


def carry_out_all(heard: Heard, acts: tuple[Act, ...]) -> list[Understood]:
    understood: list[Understood] = []
    for act in acts:
        if all(isinstance(act, _ALLOWED[one]) for one in _ALLOWED if one in heard.turn.origin):
            try:
                understood += filter(None, [carry_out(act, heard)])
            except UsageError as error:  # A memory page that cannot be written must stop no tick.
                heard.journal.event("failed", "memory", str(error))
                understood.append(Understood(UNCLEAR, reply=heard.say("not_kept")))
    answering.confirm(heard, understood)
    return understood


def note_risk(heard: Heard, signal: Signal, says_fine: bool = False) -> None:
    ledger, at = heard.home.ledger, heard.turn.at
    risk = ledger.state(Risk)
    if not is_latest(at, risk.heard_at, heard.tick.now):
        return
    if signal.name is Tone.RISK:
        ledger.save(risk.heard(at))
        heard.journal.event("heard", "risk")
    elif risk.heard_at and says_fine:
        ledger.save(risk._replace(is_over=True))


def _renew_memories(home: Home, journal: Journal, read: list[_Read]) -> None:
    """For all the turns at once, since it goes through every memory."""
    own = (row.turn for row, reading in read if reading.signal.name is not Tone.RISK)
    turns = [one for one in own if one.role is Role.USER and Origin.STRANGER not in one.origin]
    try:
        memories.renew_mentioned(home, turns)
    except UsageError as error:
        journal.event("failed", "memory", str(error))


def _reading_of(turn: Turn, tick: Tick, journal: Journal) -> Reading:
    if turn.role is not Role.USER:
        return Reading(Signal(Tone.RISK, 1) if turn.role is Role.RISK else Signal(Tone.NONE))
    try:
        return understand(turn.text, clock.local(turn.at, tick.zone))
    except Exception as error:  # Words that stayed unread would stop every later tick.
        journal.event("failed", "reading", f"the rules broke on a message: {type(error).__name__}")
        return Reading(read_signal(turn.text), may_ask=True)


def _as_conversation(heard: Heard, reading: Reading) -> None:
    heard = heard._replace(turn=heard.turn._replace(text=generalise(heard.turn.text)))
    try:
        if not reading.is_a_request:
            _note_answer(heard, reading)
    except UsageError as error:
        heard.journal.event("failed", "memory", str(error))
    answering.respond(heard, reading)


def _leave_for_the_model(
    heard: Heard, row: words.NewRow, reading: Reading, understood: list[Understood]
) -> None:
    ledger, turn = heard.home.ledger, heard.turn
    if Origin.STRANGER in turn.origin:
        words.blank(ledger, turn.at)
    if turn.role is not Role.USER or Origin.STRANGER in turn.origin:
        return
    is_open = all(one.act == UNCLEAR for one in understood) and (
        reading.may_ask or bool(understood)
    )
    asks = is_open and not turn.origin & (Origin.HOST | Origin.BACKLOG)
    is_settled = any(one.reply for one in understood) and not is_open
    progress = Progress.ASKS if asks else Progress.SETTLED if is_settled else Progress.HANDLED
    words.mark(ledger, row, progress)
    ledger.change(Intake, lambda intake: intake.after_words(turn.at, asks))


def _note_mood(heard: Heard, reading: Reading) -> None:
    ledger, at, tone = heard.home.ledger, heard.turn.at, reading.signal.name
    if reading.signal.is_grave:
        memories.drop_stated(heard.home, heard.turn.text, only_pets=True)
    mood = ledger.state(Mood)
    if not is_latest(at, mood.at, heard.tick.now):
        return
    if tone in (Tone.LOW, Tone.RISK) or reading.signal.is_grave:
        mood = mood.low(at, reading.signal.intensity, reading.signal.is_grave)
    elif reading.signal.is_annoyed:
        mood = mood.annoyed(at)
    elif tone is Tone.UPBEAT:
        mood = mood.upbeat(at)
    elif reading.says_fine:
        mood = mood.better()
    # An "ok" that closes a lively talk is not curtness.
    elif tone is Tone.LEAVE_ALONE or (reading.is_curt and not clock.within(mood.at, HOUR, at)):
        mood = mood.in_mode("calm", at)
    if clock.is_late_night(clock.local(at, heard.tick.zone)):
        count = words.count_between(ledger, at - 2 * HOUR, at, A_LOT_OF_MESSAGES)
        if count >= A_LOT_OF_MESSAGES or estimate_tokens(heard.turn.text) >= A_LOT_OF_TOKENS:
            mood = mood._replace(attentive_at=at)
    ledger.save(mood)


def _note_answer(heard: Heard, reading: Reading) -> None:
    home, turn, tone = heard.home, heard.turn, reading.signal.name
    last = messages.last(home.ledger, turn.at)
    if last and last.rank is Rank.PERSONAL and heard.message_answered():
        is_first = words.count_between(home.ledger, last.at, turn.at, 2) < 2
        is_other_news = reading.signal.is_grave and not names(turn.text, last.text)
        can_answer = is_first and reading.shape.can_answer and not is_other_news
        if last.kind == Followup.kind and last.text and can_answer:
            memories.file_outcome(home, heard.journal, last.text, turn)
        return  # They answer that, and no earlier question.
    question = topics.awaited_question(home.ledger, turn.at)
    if not question or turn.at < question.asked_at or question.replies_seen >= REPLIES_THAT_COUNT:
        return
    is_first = not question.replies_seen and turn.at - question.asked_at <= ANSWER_WINDOW
    asked = (question.direction, question.wording, directions(home.settings))
    seen = question._replace(
        replies_seen=question.replies_seen + 1, is_declined=question.is_declined or reading.declines
    )
    topics.save_question(home.ledger, seen)
    is_calm = tone is Tone.NONE or (reading.shape.tells_a_habit and tone is Tone.UPBEAT)
    if is_answer(turn.text, reading.shape, *asked, is_prompt=is_first and is_calm):
        memories.file_answer(home, heard.journal, seen, turn)
