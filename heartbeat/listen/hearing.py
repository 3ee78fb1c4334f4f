"""Applying a reading: what the user's words change."""

from typing import NamedTuple

from heartbeat.core import clock
from heartbeat.core.clock import HOUR, WEEK
from heartbeat.core.outcome import UsageError
from heartbeat.core.tick import Tick
from heartbeat.core.values import Role, Turn
from heartbeat.language.answers import directions, is_answer
from heartbeat.language.signals import Signal, Tone
from heartbeat.language.text import estimate_tokens, fold
from heartbeat.language.understanding import Reading, Remember, understand
from heartbeat.listen import acts, memories
from heartbeat.listen.acts import Heard
from heartbeat.listen.intake import take_in
from heartbeat.policy.posture import ANSWER_WINDOW
from heartbeat.policy.questions import REPLIES_THAT_COUNT
from heartbeat.policy.state import Intake, Mood, Quiet, Risk, is_latest
from heartbeat.store import messages, topics, words
from heartbeat.store.home import Home
from heartbeat.store.journal import Journal

ROWS_AT_ONCE = 200
A_LOT_OF_MESSAGES, A_LOT_OF_TOKENS = 5, 75


class _Understood(NamedTuple):
    row: words.NewRow
    reading: Reading


def hear_now(home: Home, tick: Tick, journal: Journal, turn: Turn) -> None:
    take_in(home, tick.now, [turn])
    hear_new_words(home, tick, journal)


def hear_new_words(home: Home, tick: Tick, journal: Journal) -> None:
    """Words are understood with the ledger unlocked, and then applied in one transaction."""
    while rows := words.new_rows(home.ledger, ROWS_AT_ONCE):
        understood = [_Understood(row, _reading_of(row.turn, tick)) for row in rows]
        with home.ledger.transaction():
            for row, reading in understood:
                if words.mark_handled(home.ledger, row):
                    apply(Heard(home, tick, journal, row.turn), reading)


def apply(heard: Heard, reading: Reading) -> None:
    ledger, turn = heard.home.ledger, heard.turn
    if turn.role is Role.BUTTON:
        acts.press(heard)
        return
    _note_risk(heard, reading)
    if turn.role is Role.RISK:
        return
    ledger.change(Intake, lambda intake: intake._replace(has_unread_words=True))
    ledger.change(Quiet, lambda quiet: quiet.after_other_words(turn.at))
    _note_mood(heard, reading)
    if reading.signal.name is Tone.RISK:
        return
    # A topic that the user brings up again unprompted is the best sign that it was welcome.
    messages.mark_recalled(ledger, turn.at - WEEK, turn.at - ANSWER_WINDOW, fold(turn.text))
    try:
        for act in reading.acts:
            acts.carry_out(act, heard)
        memories.renew_mentioned(heard.home, turn)
        if not any(isinstance(act, Remember) for act in reading.acts):
            _note_answer(heard, reading)
    except UsageError as error:  # A memory page that cannot be written must stop no tick.
        heard.journal.event("failed", "memory", str(error))


def _reading_of(turn: Turn, tick: Tick) -> Reading:
    if turn.role is Role.USER:
        return understand(turn.text, clock.local(turn.at, tick.zone))
    return Reading(Signal(Tone.RISK, 1) if turn.role is Role.RISK else Signal(Tone.NONE))


def _note_risk(heard: Heard, reading: Reading) -> None:
    ledger, at = heard.home.ledger, heard.turn.at
    risk = ledger.state(Risk)
    if not is_latest(at, risk.heard_at, heard.tick.now):
        return
    if reading.signal.name is Tone.RISK:
        ledger.save(risk.heard(at))
        heard.journal.event("heard", "risk")
    elif risk.heard_at and reading.says_fine:
        ledger.save(risk._replace(is_over=True))


def _note_mood(heard: Heard, reading: Reading) -> None:
    ledger, at, tone = heard.home.ledger, heard.turn.at, reading.signal.name
    mood = ledger.state(Mood)
    if not is_latest(at, mood.at, heard.tick.now):
        return
    if tone in (Tone.LOW, Tone.RISK):
        mood = mood.low(at, reading.signal.intensity)
    elif tone is Tone.UPBEAT:
        mood = mood.upbeat(at)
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
    question = topics.awaited_question(home.ledger, turn.at)
    if not question or turn.at < question.asked_at or question.replies_seen >= REPLIES_THAT_COUNT:
        return
    is_first = not question.replies_seen and turn.at - question.asked_at <= ANSWER_WINDOW
    asked = (question.direction, question.wording, directions(home.settings))
    answered = tone is not Tone.LEAVE_ALONE and is_answer(
        turn.text, reading.shape, *asked, is_prompt=is_first and tone is Tone.NONE
    )
    seen = question._replace(
        replies_seen=question.replies_seen + 1,
        answered_at=turn.at if answered else None,
        is_declined=question.is_declined or reading.declines,
    )
    topics.save_question(home.ledger, seen)
    if answered:
        memories.file_answer(home, question, turn)
        heard.journal.event("heard", "answer", direction=question.direction)
