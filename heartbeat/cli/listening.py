"""Commands by which the user is heard."""

from typing import Annotated

from typer import Argument, Option

from heartbeat.cli.given import look, parsed, standard_input
from heartbeat.cli.registry import READS, command, group
from heartbeat.core.outcome import Go, UsageError
from heartbeat.core.typed import parse_duration, parse_time
from heartbeat.settings.readers import choice
from heartbeat.steps.attempt import Result, attempt
from heartbeat.store.home import Home, Options

LISTENING = "Listening"
MAX_WORDS = 5_000_000


@command("heard", LISTENING, 'heartbeat heard "good night"')
def heard(
    options: Options,
    text: Annotated[str | None, Argument(help="The user's words, or - for stdin.")] = None,
    at: Annotated[str | None, Option(metavar="TIME", help="When; now if left out.")] = None,
    event: Annotated[
        str | None, Option(metavar="NAME", help="In place of words: dismissed, closed or draft-deleted.")
    ] = None,
) -> Result:
    """Take the user's words directly."""
    from heartbeat.listen import direct

    words = standard_input(MAX_WORDS) if text == "-" else text or ""
    if bool(words.strip()) == bool(event) or len(words.encode(errors="replace")) > MAX_WORDS:
        raise UsageError("heard takes either the user's words (5 MB at most) or --event")

    def work(home: Home) -> Go:
        when = parsed("--at", parse_time, at, home.zone, home.now) if at else home.now
        if event:
            return direct.heard_event(home, parsed("--event", choice(*direct.EVENTS), event), when)
        return direct.heard_words(home, words.strip(), when)

    return attempt(options, "heard", work)


@command("probe", LISTENING, "heartbeat probe --json")
def probe(options: Options) -> Result:
    """Read the sources, and say where the conversation stands."""
    from heartbeat.insight import status

    return attempt(options, "probe", status.probe)


@command("pause", LISTENING, "heartbeat pause 3d")
def pause(
    options: Options,
    duration: Annotated[str | None, Argument(help="Such as 2h or 3d; until `resume` if left out.")] = None,
) -> Result:
    """Stay silent for a while."""
    from heartbeat.listen import direct

    seconds = None if duration is None else parsed("DURATION", parse_duration, duration)
    return attempt(options, "pause", lambda home: direct.pause(home, seconds))


@command("resume", LISTENING, "heartbeat resume")
def resume(options: Options) -> Result:
    """End a pause, whether it was set or asked for in words."""
    from heartbeat.listen import direct

    return attempt(options, "resume", direct.resume)


@command("feedback", LISTENING, "heartbeat feedback down")
def feedback(
    options: Options,
    reaction: Annotated[str, Argument(metavar="up|down", help="More of this topic, or less.")],
    message: Annotated[str | None, Argument(metavar="ID", help="The message; the last if left out.")] = None,
) -> Result:
    """Rate a message's topic."""
    from heartbeat.listen import direct

    reaction = parsed("feedback", choice("up", "down"), {"👍": "up", "👎": "down"}.get(reaction, reaction))
    return attempt(options, "feedback", lambda home: direct.feedback(home, reaction, message))


group("memory", "What it remembers about the user.", 'heartbeat memory add "I keep bees"')


@command("memory add", LISTENING, 'heartbeat memory add "I keep bees"')
def memory_add(
    options: Options,
    text: Annotated[str, Argument(help="What to remember.")],
    page: Annotated[str | None, Option(metavar="NAME", help="profile, preferences or observations.")] = None,
    private: Annotated[bool, Option("--private", help="Never raise it unprompted.")] = False,
) -> Result:
    """Remember something until it is forgotten."""
    from heartbeat.listen import memories
    from heartbeat.settings.validate import MEMORY_PAGES

    chosen = parsed("--page", choice(*MEMORY_PAGES), page) if page else ""
    if not text.strip() or len(text) > memories.LONGEST:
        raise UsageError(f"a memory takes 1 to {memories.LONGEST} characters")

    def work(home: Home) -> Go:
        memory = memories.remember(home, text, "added by hand", home.now, chosen, private)
        return Go(f"REMEMBERED {memory.id} on {memory.page}: {memory.text}", id=memory.id, page=memory.page)

    return attempt(options, "memory", work)


@command("memory list", LISTENING, "heartbeat memory list", READS)
def memory_list(options: Options) -> Result:
    """List the memories, with their ids."""
    from heartbeat.insight import listings

    return look(options, "memory", listings.memories)


@command("memory forget", LISTENING, "heartbeat memory forget bees")
def memory_forget(
    options: Options, what: Annotated[str, Argument(help="A memory's id, or words that it holds.")]
) -> Result:
    """Erase a memory, down to the bytes."""
    from heartbeat.listen import memories

    def work(home: Home) -> Go:
        gone = memories.forget(home, what)
        lines = [f"FORGOTTEN {memory.id}: {memory.text}" for memory in gone]
        lines.append("The sent logs stay as they are, and may mention it.")
        return Go("\n".join(lines), forgotten=[memory.id for memory in gone])

    return attempt(options, "memory", work)
