"""Commands for what there is to say."""

from typing import Annotated

from typer import Argument, Option

from heartbeat.cli.given import look, parsed
from heartbeat.cli.registry import READS, command, group
from heartbeat.core import clock
from heartbeat.core.outcome import Go
from heartbeat.policy.concerns import KINDS
from heartbeat.steps.attempt import Result, attempt
from heartbeat.store.home import Home, Options

AGENDA = "What to say"

group("concern", "Facts that need no dice.", 'heartbeat concern add due "Dentist" --due 15:00')


@command("concern add", AGENDA, 'heartbeat concern add alert "Disk is full" && heartbeat run')
def concern_add(
    options: Options,
    kind: Annotated[str, Argument(help=f"By priority: {', '.join(KINDS)}.")],
    title: Annotated[str, Argument(help="The fact, in a few words.")],
    key: Annotated[str | None, Option(metavar="NAME", help="Adding the same key again updates it.")] = None,
    detail: Annotated[str | None, Option(metavar="TEXT", help="One more sentence.")] = None,
    amount: Annotated[str | None, Option(metavar="N", help="In minor units: 4400 is 44.00.")] = None,
    currency: Annotated[str | None, Option(metavar="CODE", help="Such as CNY or USD.")] = None,
    action: Annotated[str | None, Option(metavar="LABEL", help="The label of its button or link.")] = None,
    url: Annotated[str | None, Option(metavar="ADDRESS", help="Where the action leads.")] = None,
    due: Annotated[str | None, Option(metavar="TIME", help='Such as 15:00, "tomorrow 9:00" or 2h.')] = None,
    every: Annotated[str | None, Option(metavar="RULE", help="Such as daily, friday, 8h or monthly.")] = None,
    expires: Annotated[str | None, Option(metavar="TIME", help="A time or a duration.")] = None,
    urgent: Annotated[bool, Option("--urgent", help="An alert that also passes quiet hours and a pause.")] = False,
) -> Result:
    """Hand in a fact to be said once."""
    row = {"kind": kind, "title": title, "key": key, "detail": detail, "amount": amount, "currency": currency}
    fields = row | {"action": action, "url": url, "due": due, "every": every, "expires": expires, "urgent": urgent}
    from heartbeat.agenda import concerns
    from heartbeat.agenda.concern_input import read_concern
    from heartbeat.insight import listings

    def work(home: Home) -> Go:
        given = parsed("concern", read_concern, fields, home.zone, home.now)
        concern = parsed("--every", concerns.add, home, given, bool(key))
        home.event("concern", "added", key=concern.key, kind=concern.kind)
        later = concern.next_at if concern.next_at and concern.next_at > home.now else None
        line = f"ADDED: {concern.key}{listings.when_it_goes(home, concern)}"
        return Go(line, key=concern.key, kind=concern.kind, due=clock.iso(later, home.zone))

    return attempt(options, "concern", work)


@command("concern list", AGENDA, "heartbeat concern list --all", READS)
def concern_list(
    options: Options, closed: Annotated[bool, Option("--all", help="Those closed in the last 30 days too.")] = False
) -> Result:
    """List the open concerns."""
    from heartbeat.insight import listings

    return look(options, "concern", lambda home: listings.concerns(home, closed))


@command("concern done", AGENDA, "heartbeat concern done rent")
def concern_done(options: Options, key: Annotated[str, Argument(help="The concern's key, or its title.")]) -> Result:
    """Close a concern."""
    from heartbeat.agenda import concerns

    def work(home: Home) -> Go:
        with home.ledger.transaction():
            concern = concerns.named(home, key)
            if concern.state == "open":
                concerns.close(home, concern, "done", "it was closed by hand")
        return Go(f"DONE: {concern.key}", key=concern.key)

    return attempt(options, "concern", work)


@command("questions", AGENDA, "heartbeat questions", READS)
def questions(options: Options) -> Result:
    """List the questions asked: open, answered and dropped."""
    from heartbeat.insight import listings

    return look(options, "questions", listings.questions)


group("interests", "List how each topic is liked.", "heartbeat interests forget films")


@command("interests", AGENDA, "heartbeat interests", READS)
def interests_list(options: Options) -> Result:
    """List how each topic is liked."""
    from heartbeat.insight import listings

    return look(options, "interests", listings.interests)


@command("interests forget", AGENDA, "heartbeat interests forget films")
def interests_forget(options: Options, topic: Annotated[str, Argument(help="A sub, a major, or MAJOR/SUB.")]) -> Result:
    """Reset a topic's interest, which unmutes it."""
    from heartbeat.agenda import interests

    def work(home: Home) -> Go:
        names = ["/".join(pair) for pair in interests.forget(home, topic)]
        return Go(f"FORGOTTEN: {', '.join(names)}", forgotten=names)

    return attempt(options, "interests", work)


@command("context", AGENDA, "heartbeat context", READS)
def context(options: Options) -> Result:
    """Tell a host assistant what was said lately, and the open question."""
    from heartbeat.agenda.context import context, context_text

    return look(options, "context", lambda home: Go(context_text(found := context(home)), **found))
