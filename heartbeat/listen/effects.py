"""What the user's words change."""

from heartbeat.agenda import interests, questions
from heartbeat.core import clock
from heartbeat.core.clock import DAY, FOREVER, HOUR, MINUTE, WEEK
from heartbeat.core.values import Message, Turn
from heartbeat.language.signals import Signal, read_signal, says
from heartbeat.language.spans import quiet_until
from heartbeat.language.text import estimate_tokens, fold
from heartbeat.listen import memories
from heartbeat.listen.intake import take_in
from heartbeat.policy.posture import ANSWER_WINDOW
from heartbeat.store import messages, words
from heartbeat.store.home import Home

SAME_BREATH = 10 * MINUTE
A_LOT_OF_MESSAGES, A_LOT_OF_TOKENS = 5, 75
REPLIES_THAT_COUNT = 3


def act_on_new_words(home: Home) -> None:
    with home.ledger.transaction():
        for turn in words.take_new(home.ledger):
            if turn.role == "button":
                _press(home, turn)
            elif turn.role == "risk":
                _risk(home, turn, Signal("risk", 1))
            else:
                _hear(home, turn)


def hear_now(home: Home, turn: Turn) -> None:
    with home.ledger.transaction():
        take_in(home, [turn])
        act_on_new_words(home)


def app_event(home: Home, event: str, at: float) -> None:
    """Not words, so the user has not spoken; but they are there, and have turned away."""
    with home.ledger.transaction():
        home.ledger.update(app_event_at=at)
        if event == "draft-deleted":
            home.ledger.update(attentive_at=at)
        elif (last := _last_message(home, at)) and not last.answered and not last.reaction:
            messages.react(home.ledger, last, "dismissed")
    home.event("heard", event)


def _hear(home: Home, turn: Turn) -> None:
    signal = read_signal(turn.text)
    home.ledger.update(words_to_read=True)
    for effect in (_risk, _quiet, _mood):
        effect(home, turn, signal)
    if signal.name != "risk":
        _reaction(home, turn)
        _recall(home, turn)
        memories.renew_mentioned(home, turn)
        if not memories.remember_if_asked(home, turn):
            _answer(home, turn, signal)


def _is_latest(home: Home, turn: Turn, earlier: float | None) -> bool:
    """Rows can arrive out of order, and a stored time may come from a wrong clock."""
    return earlier is None or earlier <= turn.at or earlier > home.now + DAY


def _risk(home: Home, turn: Turn, signal: Signal) -> None:
    state = home.ledger.state
    if not _is_latest(home, turn, state.risk_at):
        return
    if signal.name == "risk":
        home.ledger.update(risk_at=turn.at, risk_over=False)
        home.event("heard", "risk")
    elif state.risk_at and not state.risk_over and signal.name != "low" and says("fine", turn.text):
        home.ledger.update(risk_over=True)


def _quiet(home: Home, turn: Turn, signal: Signal) -> None:
    ledger, asked_at = home.ledger, home.ledger.state.left_alone_at
    if not _is_latest(home, turn, asked_at):
        return
    if signal.name == "leave_alone":
        until = quiet_until(turn.text, clock.local(turn.at, home.zone))
        standing = ledger.state.left_alone_until if asked_at and asked_at <= turn.at and until is None else 0
        ledger.update(
            left_alone_at=turn.at, left_alone_until=max(standing, until or turn.at + DAY), waits_for_words=until is None
        )
        home.event("heard", "leave_alone", "for good" if until == FOREVER else "", until or turn.at + DAY)
    elif (asked_at or ledger.state.good_night_at) and _takes_it_back(turn, asked_at or ledger.state.good_night_at or 0):
        ledger.update(left_alone_at=None, left_alone_until=0, waits_for_words=False, good_night_at=None)
        home.event("heard", "welcome_back")
    elif asked_at and turn.at > asked_at + SAME_BREATH:
        ledger.update(waits_for_words=False)
    if signal.name != "risk" and says("good_night", turn.text):
        ledger.update(good_night_at=turn.at)


def _takes_it_back(turn: Turn, asked_at: float) -> bool:
    """Days later, "just kidding" in a longer message is about something else."""
    about_that = turn.at - asked_at < DAY or estimate_tokens(turn.text) <= 8
    return says("welcome_back", turn.text) or (about_that and says("kidding", turn.text))


def _mood(home: Home, turn: Turn, signal: Signal) -> None:
    ledger, at = home.ledger, turn.at
    if not _is_latest(home, turn, ledger.state.mood_at):
        return
    if signal.name in ("low", "risk"):
        ledger.update(mood="calm", mood_at=at, low_at=at, low_intensity=signal.intensity, attentive_at=at)
    elif signal.name == "upbeat":
        ledger.update(mood="warm", mood_at=at, low_at=None)
    # An "ok" that closes a lively talk is not curtness.
    elif signal.name == "leave_alone" or (not clock.within(ledger.state.mood_at, HOUR, at) and says("curt", turn.text)):
        ledger.update(mood="calm", mood_at=at)
    if clock.is_late_night(clock.local(at, home.zone)):
        count = words.count_between(ledger, at - 2 * HOUR, at, A_LOT_OF_MESSAGES)
        if count >= A_LOT_OF_MESSAGES or estimate_tokens(turn.text) >= A_LOT_OF_TOKENS:
            ledger.update(attentive_at=at)


def _last_message(home: Home, at: float) -> Message | None:
    return next((one for one in messages.latest(home.ledger, at) if at - one.at < DAY), None)


def _reaction(home: Home, turn: Turn) -> None:
    last = _last_message(home, turn.at)
    # Further into a conversation, "not interested" is about something that the host said.
    if not last or words.count_between(home.ledger, last.at, turn.at, REPLIES_THAT_COUNT + 1) > REPLIES_THAT_COUNT:
        return
    if says("objection", turn.text):
        if last.reaction != "objected":
            interests.react(home, last, "objected")
            home.ledger.update(objected_at=turn.at, owes_retraction=True)
    elif says("dislike", turn.text):
        _react_once(home, last, "down")
    elif says("like", turn.text):
        _react_once(home, last, "up")


def _react_once(home: Home, message: Message, reaction: str) -> None:
    if message.reaction != reaction:
        interests.react(home, message, reaction)


def _press(home: Home, turn: Turn) -> None:
    button, _, name = turn.text.partition(":")
    message = messages.find(home.ledger, name.partition("-")[0])
    if button == "pause":
        home.ledger.update(paused_at=turn.at, paused_until=max(home.ledger.state.paused_until, turn.at + DAY))
        home.event("heard", "pause", "", turn.at + DAY)
    elif button in ("up", "down") and message:
        _react_once(home, message, button)


def _recall(home: Home, turn: Turn) -> None:
    """A topic that the user brings up again unprompted is the best sign that it was welcome."""
    home.ledger.run(
        """UPDATE messages SET recalled = 1 WHERE at BETWEEN ? AND ?
           AND kind IN ('topic', 'news') AND instr(?, lower(sub))""",
        (turn.at - WEEK, turn.at - ANSWER_WINDOW, fold(turn.text)),
    )


def _answer(home: Home, turn: Turn, signal: Signal) -> None:
    question = questions.awaited(home, turn.at)
    if not question or turn.at < question.asked_at or question.replies_seen >= REPLIES_THAT_COUNT:
        return
    is_prompt = not question.replies_seen and turn.at - question.asked_at <= ANSWER_WINDOW and signal.name == "none"
    answered = signal.name != "leave_alone" and questions.is_answer(home, question, turn.text, is_prompt)
    if any(says(key, turn.text) for key in ("refusing", "dislike", "objection")):
        question = question._replace(times=2)  # As if it had had its second asking.
    home.ledger.put(
        "questions",
        question._replace(replies_seen=question.replies_seen + 1, answered_at=turn.at if answered else None),
    )
    if answered:
        memories.file_answer(home, question, turn)
        home.event("heard", "answer", direction=question.direction)
