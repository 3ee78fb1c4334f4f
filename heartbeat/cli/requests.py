"""Commands that take the user's own words."""

from typing import Annotated

from typer import Argument, Option

from heartbeat.cli.given import parsed, plain_text, standard_input
from heartbeat.cli.registry import command
from heartbeat.core.outcome import Failure, Go, UsageError
from heartbeat.core.values import Role, Turn
from heartbeat.language.acts import Gap, Remind, Unclear
from heartbeat.language.requests.reminding import all_requests
from heartbeat.language.requests.scheduling import acts_for
from heartbeat.language.signals import LONGEST_READ
from heartbeat.language.understanding import understand
from heartbeat.language.words import words_of
from heartbeat.listen import direct
from heartbeat.listen.acts import Heard, Understood, reminders
from heartbeat.listen.acts.heard import UNCLEAR
from heartbeat.listen.hearing import hear_now
from heartbeat.policy.state import Intake
from heartbeat.settings.readers import member_of
from heartbeat.steps.attempt import Result, attempt
from heartbeat.steps.run import Options, Run, time_given
from heartbeat.store.sent_lines import one_line

MAX_WORDS = 5_000_000
_COMPLAINTS = {
    Gap.NO_TIME: 'no usable time is named; write it like "tomorrow at 9 call the bank"',
    Gap.WHICH_HALF: "that hour may be morning or evening; add am or pm",
    Gap.PAST: "that time has passed",
    Gap.TOO_OFTEN: "a reminder recurs every 10 minutes at most",
}


@command("remind", 'heartbeat remind "tomorrow at 9 call the bank"')
def remind(
    options: Options,
    text: Annotated[list[str], Argument(help="When and what, in English or Chinese.")],
) -> Result:
    """Set a reminder, in the same words as in chat."""
    words = plain_text("the reminder", " ".join(text))
    if len(words) > LONGEST_READ:
        raise UsageError(f"a reminder takes at most {LONGEST_READ} characters")

    def work(run: Run) -> Go:
        acts: list[Remind] = []
        for request in all_requests(words_of(words)):
            if isinstance(found := acts_for(request, run.tick.moment), Unclear):
                raise UsageError(f"remind: {_COMPLAINTS[found.gap]}")
            acts += found
        heard = Heard(run.home, run.tick, run.journal, Turn(run.tick.now, Role.USER, words))
        with run.home.ledger.transaction():
            made = [reminders.set_reminder(act, heard) for act in acts]
        if made[0].act == UNCLEAR:
            raise Failure("concerns", made[0].reply)
        also = {"also": [dict(one.fields) for one in made[1:]]} if made[1:] else {}
        return Go("\n".join(one.reply for one in made), **made[0].fields, **also)

    return attempt(options, "remind", work)


@command("heard", 'heartbeat heard "leave me alone until 5"')
def heard(
    options: Options,
    text: Annotated[str | None, Argument(help="The user's words, or - for stdin.")] = None,
    at: Annotated[str | None, Option(metavar="TIME", help="When; now if left out.")] = None,
    event: Annotated[
        str | None,
        Option(metavar="NAME", help="In place of words: dismissed, closed or draft-deleted."),
    ] = None,
) -> Result:
    """Take the user's words directly, and print what it understood and did."""
    words = standard_input(MAX_WORDS) if text == "-" else text or ""
    if bool(words.strip()) == bool(event) or len(words.encode(errors="replace")) > MAX_WORDS:
        raise UsageError("heard takes either the user's words (5 MB at most) or --event")

    def work(run: Run) -> Go:
        home, tick, is_on = run.home, run.tick, run.home.settings.enabled
        when = parsed("--at", time_given, at, home.zone, tick.now) if at else tick.now
        note = "" if is_on else "; not kept, since it is switched off"
        if event:
            happened = parsed("--event", member_of(direct.AppEvent), event)
            if is_on:
                direct.app_event(home, run.journal, happened, when)
            return Go(f"HEARD: {happened}{note}", signal="none", event=happened)
        understood = _hear(run, Turn(when, Role.USER, words.strip())) if is_on else []
        signal = understand(words.strip(), tick._replace(now=when).moment).signal
        replies = [one.reply for one in understood if one.reply]
        account = "; ".join(map(_account, understood)) or "no request"
        tone = "" if signal.name == "none" else f", signal {signal.name}"
        return Go(
            "\n".join(map(one_line, [f"HEARD{tone}: {account}{note}", *replies])),
            signal=signal.name,
            intensity=signal.intensity,
            at=tick.iso(when),
            reply="\n".join(replies) or None,
            understood=[one.as_json() for one in understood],
        )

    return attempt(options, "heard", work)


def _hear(run: Run, turn: Turn) -> list[Understood]:
    home, tick = run.home, run.tick
    understood, intake = hear_now(home, tick, run.journal, turn), home.ledger.state(Intake)
    if "default" in home.settings.models and intake.has_request and intake.wants_reading(tick.now):
        from heartbeat.listen.model_reading import read_conversation  # It loads the HTTP client.

        if by_model := read_conversation(home, tick, run.journal, run.outside.call_model):
            return [*(one for one in understood if one.act != UNCLEAR), *by_model]
    return understood


def _account(understood: Understood) -> str:
    fields = (f"{name}={value}" for name, value in understood.fields.items() if value)
    return " ".join((understood.act, *fields))
