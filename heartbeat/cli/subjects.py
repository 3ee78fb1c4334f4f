"""Commands for what there is to say."""

from typing import Annotated

from typer import Argument, Option

from heartbeat.cli.given import parsed, plain_text
from heartbeat.cli.registry import READS, command, group
from heartbeat.core.outcome import Go, UsageError
from heartbeat.insight import listings
from heartbeat.listen import concerns, interests
from heartbeat.listen.concern_input import read_concern
from heartbeat.listen.source_reading import is_the_user
from heartbeat.policy.concerns import Kind, State
from heartbeat.steps.attempt import Result, attempt, look
from heartbeat.steps.beat import LONGEST_NAME
from heartbeat.steps.run import Options, Run
from heartbeat.store import host_context

Topic = Annotated[str, Argument(help="A sub, a major, or any word for a topic.")]


def _option(metavar: str, meaning: str) -> object:
    return Option(metavar=metavar, help=meaning)


group(
    "concern",
    "Hand in a fact that must be told, such as an alert or a bill.",
    'heartbeat concern add due "Dentist" --due 15:00',
)


@command("concern add", 'heartbeat concern add alert "Disk is full" && heartbeat run')
def concern_add(
    options: Options,
    kind: Annotated[str, Argument(help=f"By priority: {', '.join(Kind)}.")],
    title: Annotated[str, Argument(help="The fact, in a few words.")],
    key: Annotated[str | None, _option("NAME", "Adding the same key again updates it.")] = None,
    detail: Annotated[str | None, _option("TEXT", "One more sentence.")] = None,
    amount: Annotated[str | None, _option("N", "In minor units: 4400 is 44.00.")] = None,
    currency: Annotated[str | None, _option("CODE", "Such as CNY or USD.")] = None,
    action: Annotated[str | None, _option("LABEL", "The label of its button or link.")] = None,
    url: Annotated[str | None, _option("ADDRESS", "Where the action leads.")] = None,
    due: Annotated[str | None, _option("TIME", 'Such as 15:00, "friday at 5" or 2h.')] = None,
    every: Annotated[str | None, _option("RULE", "Such as daily, friday, 8h or monthly.")] = None,
    expires: Annotated[str | None, _option("TIME", "A time or a duration.")] = None,
    urgent: Annotated[
        bool, Option("--urgent", help="An alert that also passes quiet hours and a pause.")
    ] = False,
) -> Result:
    """Hand in a fact to be said once."""
    row: dict[str, object] = {"kind": kind, "title": title, "key": key, "detail": detail}
    row |= {"amount": amount, "currency": currency, "action": action, "url": url}
    row |= {"due": due, "every": every, "expires": expires, "urgent": urgent}

    def work(run: Run) -> Go:
        home, now = run.home, run.tick.now
        given = parsed("concern", read_concern, home, row, now)
        with home.ledger.transaction():
            if not key:
                given = given._replace(key=concerns.key_for_amount(home, given, has_twin=True))
            concern = parsed("--every", concerns.add, home, given, now, bool(key))
        run.journal.event("concern", "added", key=concern.key, kind=concern.kind)
        later = concern.next_at if concern.next_at and concern.next_at > now else None
        line = f"ADDED: {concern.key}{listings.when_it_goes(run, concern)}"
        return Go(line, key=concern.key, kind=concern.kind, due=run.tick.iso(later))

    return attempt(options, "concern", work)


@command("concern list", "heartbeat concern list --all", READS)
def concern_list(
    options: Options,
    closed: Annotated[bool, Option("--all", help="Those closed in the last 30 days too.")] = False,
) -> Result:
    """List the open concerns."""
    return look(options, "concern", lambda run: listings.concerns(run, closed))


@command("concern done", "heartbeat concern done rent")
def concern_done(
    options: Options,
    key: Annotated[str, Argument(help="The concern's key, or its title.")],
    if_open: Annotated[bool, Option("--if-open", help="Exit 0 if there is none, too.")] = False,
) -> Result:
    """Close a concern."""

    def work(run: Run) -> Go:
        with run.home.ledger.transaction():
            found = concerns.named(run.home, key)
            if not found and if_open:
                return Go("UNCHANGED: no such concern is open", key=None)
            if len(found) != 1:
                fix = "`heartbeat concern list` shows them"
                raise UsageError(f'no single concern has the key or title "{key}"; {fix}')
            (concern,) = found
            if concern.state is State.OPEN or concern.tries.miss:
                why = "it was closed by hand"
                concerns.close(run.home, run.journal, concern, State.DONE, run.tick.now, why)
        return Go(f"DONE: {concern.key}", key=concern.key)

    return attempt(options, "concern", work)


@command("questions", "heartbeat questions", READS)
def questions(options: Options) -> Result:
    """List the questions asked: open, answered and dropped."""
    return look(options, "questions", listings.questions)


group(
    "interests",
    "List your interests, and how each topic is liked.",
    "heartbeat interests forget films",
)


@command("interests", "heartbeat interests", READS)
def interests_list(options: Options) -> Result:
    """List your interests, and how each topic is liked."""
    return look(options, "interests", listings.interests)


@command("interests forget", "heartbeat interests forget films")
def interests_forget(
    options: Options, topic: Annotated[str, Argument(help="A sub, a major, or MAJOR/SUB.")]
) -> Result:
    """Reset a topic's interest, which unmutes it."""

    def work(run: Run) -> Go:
        names = ["/".join(pair) for pair in interests.forget(run.home, topic)]
        return Go(f"FORGOTTEN: {', '.join(names)}", forgotten=names)

    return attempt(options, "interests", work)


@command("interests mute", "heartbeat interests mute films")
def interests_mute(options: Options, name: Topic) -> Result:
    """Say nothing more on a topic, in small talk or in news."""

    def work(run: Run) -> Go:
        interests.mute(run.home, run.journal, topic := _topic_name(name))
        return Go(f"MUTED: {topic}", topic=topic)

    return attempt(options, "interests", work)


@command("interests unmute", "heartbeat interests unmute films")
def interests_unmute(options: Options, name: Topic) -> Result:
    """Let a muted topic come back."""

    def work(run: Run) -> Go:
        names = interests.unmute(run.home, run.journal, topic := _topic_name(name))
        line = f"UNMUTED: {', '.join(names)}" if names else f"UNCHANGED: {topic} was not muted"
        return Go(line, topic=topic, unmuted=names)

    return attempt(options, "interests", work)


def _topic_name(given: str) -> str:
    name = " ".join(plain_text("NAME", given).split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise UsageError(f"NAME takes 1 to {LONGEST_NAME} characters")
    return name


@command("context", "heartbeat context", READS)
def context(
    options: Options,
    sender: Annotated[
        str | None,
        Option(
            "--for", metavar="ID", help="Tell nothing, unless Hermes knows the user by this id."
        ),
    ] = None,
) -> Result:
    """Tell a host assistant what was said lately, and the open question."""

    def work(run: Run) -> Go:
        if sender is not None and not is_the_user(run.home, sender):
            return Go("", messages=[], question=None, text="")
        sent, question = host_context.context(run.home, run.tick.now)
        listed = [
            {"id": one.id, "at": run.tick.iso(one.at)}
            | {"major": one.major, "sub": one.sub, "text": one.text}
            for one in sent
        ]
        text = host_context.context_text(run.home, run.tick)
        return Go(text, messages=listed, question=question, text=text)

    return look(options, "context", work)
