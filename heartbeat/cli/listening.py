"""Commands by which the user is heard."""

from typing import Annotated

from typer import Argument, Option

from heartbeat.cli.given import parsed, plain_text
from heartbeat.cli.registry import READS, command, group
from heartbeat.core.clock import FOREVER
from heartbeat.core.outcome import Go, UsageError
from heartbeat.core.values import Reaction
from heartbeat.insight import listings
from heartbeat.insight.conversation import conversation
from heartbeat.language.times.periods import read_end
from heartbeat.listen import direct, forgetting, interests, memories
from heartbeat.listen.listening import listen
from heartbeat.policy.roulette import MUTED_AT
from heartbeat.settings.readers import choice, member_of
from heartbeat.settings.schema import Page
from heartbeat.steps.attempt import Result, attempt, look
from heartbeat.steps.delivery import tell_host
from heartbeat.steps.run import Options, Run
from heartbeat.store.sent_lines import one_line


@command("probe", "heartbeat probe --json")
def probe(options: Options) -> Result:
    """Read the sources, and say where the conversation stands."""

    def work(run: Run) -> Go:
        if failure := listen(run.home, run.tick, run.journal):
            raise failure
        found = conversation(run, run.scene().situation)
        line = f"{found.state}: the user last wrote {found.heard_ago or 'never'}"
        return Go(line, **found.as_json(run.tick))

    return attempt(options, "probe", work)


@command("pause", "heartbeat pause 3d")
def pause(
    options: Options,
    duration: Annotated[
        str | None, Argument(help='Such as 2h, 3d or "until monday"; until `resume` if left out.')
    ] = None,
) -> Result:
    """Stay silent for a while."""

    def work(run: Run) -> Go:
        until = (
            FOREVER if duration is None else parsed("DURATION", read_end, duration, run.tick.moment)
        )
        direct.pause(run.home, run.journal, run.tick.now, until)
        ends = "`heartbeat resume`" if until == FOREVER else run.tick.short(until)
        return Go(f"PAUSED until {ends}", until=run.tick.iso(until))

    return attempt(options, "pause", work)


@command("resume", "heartbeat resume")
def resume(
    options: Options,
    everything: Annotated[
        bool, Option("--all", help="Also undo the hours, pace and muted topics that chat has set.")
    ] = False,
) -> Result:
    """End a pause, whether it was set or asked for in words."""

    def work(run: Run) -> Go:
        direct.resume(run.home, run.journal, undoes_wishes=everything)
        return Go("RESUMED")

    return attempt(options, "resume", work)


@command("feedback", "heartbeat feedback down")
def feedback(
    options: Options,
    reaction: Annotated[str, Argument(metavar="up|down", help="More of this topic, or less.")],
    message: Annotated[
        str | None, Argument(metavar="ID", help="The message; the last if left out.")
    ] = None,
) -> Result:
    """Rate a message's topic."""
    word = {"👍": "up", "👎": "down"}.get(reaction, reaction)
    chosen = Reaction(parsed("feedback", choice(Reaction.UP, Reaction.DOWN), word))

    def work(run: Run) -> Go:
        rated = direct.message_named(run.home, run.tick.now, message)
        score = interests.react(run.home, run.journal, rated, chosen)
        effect = "it has no topic to rate" if score is None else f"interest {score:+}"
        muted = ", muted" if score is not None and score <= MUTED_AT else ""
        line = f"NOTED: {rated.major} / {rated.sub}: {effect}{muted}"
        return Go(line, id=rated.id, major=rated.major, sub=rated.sub, interest=score)

    return attempt(options, "feedback", work)


group("memory", "What it remembers about the user.", 'heartbeat memory add "I keep bees"')


@command("memory add", 'heartbeat memory add "I keep bees"')
def memory_add(
    options: Options,
    text: Annotated[str, Argument(help="What to remember.")],
    page: Annotated[
        str | None, Option(metavar="NAME", help="profile, preferences or observations.")
    ] = None,
    private: Annotated[bool, Option("--private", help="Never raise it unprompted.")] = False,
) -> Result:
    """Remember something until it is forgotten."""
    chosen = parsed("--page", member_of(Page), page) if page else ""
    if not plain_text("the memory", text).strip() or len(text) > memories.LONGEST:
        raise UsageError(f"a memory takes 1 to {memories.LONGEST} characters")

    def work(run: Run) -> Go:
        memory = memories.remember(run.home, text, "added by hand", run.tick.now, chosen, private)
        line = f"REMEMBERED {memory.id} on {memory.page}: {memory.text}"
        return Go(line, id=memory.id, page=memory.page)

    return attempt(options, "memory", work)


@command("memory list", "heartbeat memory list", READS)
def memory_list(options: Options) -> Result:
    """List the memories, with their ids."""
    return look(options, "memory", listings.memories)


@command("memory forget", "heartbeat memory forget bees")
def memory_forget(
    options: Options, what: Annotated[str, Argument(help="A memory's id, or words that it holds.")]
) -> Result:
    """Erase a memory, and any reminder about it, down to the bytes."""

    def work(run: Run) -> Go:
        run.home.pages.check()  # It may stand on a page that cannot be read.
        gone = forgetting.forget(run.home, plain_text("the memory", what))
        run.home.ledger.scrub()
        tell_host(run)
        lines = [f"FORGOTTEN {memory.id}: {memory.text}" for memory in gone.memories]
        lines += [f"FORGOTTEN reminder {one.key}: {one.title}" for one in gone.reminders]
        lines += [f"FORGOTTEN {one.key}: {one.title}" for one in gone.events]
        return Go(
            "\n".join(
                [*map(one_line, lines), "The sent logs stay as they are, and may mention it."]
            ),
            forgotten=[*(one.id for one in gone.memories), *(one.key for one in gone.events)],
            reminders=[reminder.key for reminder in gone.reminders],
        )

    return attempt(options, "memory", work)
