"""The screen as a command, for a reply that someone else's model wrote."""

import sys
from typing import Annotated

from typer import Option

from heartbeat.cli.given import standard_input
from heartbeat.cli.output import report
from heartbeat.cli.registry import READS, command
from heartbeat.compose.screening import Screen
from heartbeat.core.outcome import Go, Hold
from heartbeat.core.remarks import in_english
from heartbeat.language.phrases import wording
from heartbeat.language.screen import MAX_BYTES
from heartbeat.language.signals import Signal, Tone, read_signal
from heartbeat.language.text import has_chinese
from heartbeat.steps.attempt import Result, look
from heartbeat.steps.run import Options, Run


@command("screen", "heartbeat screen < reply.txt", READS)
def screen(
    options: Options,
    reply_to: Annotated[
        str | None,
        Option(metavar="TEXT", help="The user's words; a held reply becomes an acknowledgement."),
    ] = None,
) -> Result | int:
    """Screen a model's reply on stdin: print what to deliver, or hold.

    If the words of --reply-to suggest self-harm, it prints the safety message.
    """
    reply = standard_input(MAX_BYTES)

    def work(run: Run) -> Go:
        if reply_to is not None:
            return _answer(run, reply, reply_to)
        text = Screen(run.home, run.journal, run.scene().situation).reply(reply)
        return Go(text, text=text)

    result = look(options, "screen", work)
    if isinstance(hold := result.outcome, Hold) and not options.json:
        if sys.stderr.isatty():
            print(f"HOLD {hold.reason}: {in_english(hold.why)}", file=sys.stderr)
        return 1
    return report(result, options)


def _answer(run: Run, reply: str, user_words: str) -> Go:
    """The reply, or what takes its place: someone is waiting, so silence will not do."""
    settings, situation, signal = run.home.settings, run.scene().situation, read_signal(user_words)
    language = "zh" if has_chinese(user_words) else settings.language
    if signal.name is Tone.RISK:
        text = settings.safety.message or wording(language, "safety")
        return Go(text, text=text, replaced="risk", detail="the user's words suggest self-harm")
    if signal.name is Tone.LOW:
        situation = situation._replace(mood=situation.mood.low(run.tick.now, signal.intensity))
    try:
        text = Screen(run.home, run.journal, situation).reply(reply, user_words=user_words)
    except Hold as hold:
        fault = in_english(hold.why)
        note = f"a reply was held: {fault}; an acknowledgement took its place"
        run.journal.event("note", hold.reason, note)
        text = wording(language, f"acknowledgement.{_occasion(signal)}")
        return Go(text, text=text, replaced=hold.reason, detail=fault)
    return Go(text, text=text)


def _occasion(signal: Signal) -> str:
    if signal.is_grave:
        return "grave"
    return "annoyed" if signal.is_annoyed else signal.name
