"""Commands that set a home up."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from heartbeat.cli.checkup import check_up
from heartbeat.cli.given import parsed
from heartbeat.cli.interview import interview
from heartbeat.cli.output import report
from heartbeat.cli.registry import READS, command, group
from heartbeat.core.outcome import Go, UsageError
from heartbeat.insight.columns import columns
from heartbeat.language.remarks import Display
from heartbeat.settings import readers
from heartbeat.settings.load import FILE
from heartbeat.setup import crontab, people, starter
from heartbeat.setup.cities import zone_of
from heartbeat.setup.edit import Change, change_settings, remarks, split_key, typed_change
from heartbeat.setup.effective import effective_settings
from heartbeat.setup.hosts import hermes, openclaw
from heartbeat.setup.hosts.integration import Wanted
from heartbeat.setup.modes import import_modes
from heartbeat.setup.replying import with_replies
from heartbeat.setup.schedule import EVERY_MINUTE
from heartbeat.steps.attempt import Result, attempt
from heartbeat.steps.run import Options, open_home

Schedule = Annotated[
    str | None, Option(metavar="CRON", help="When it ticks: every minute, or as installed before.")
]
Chain = Annotated[bool, Option("--chain", help="The seven steps, in place of `run`.")]
Sets = Annotated[
    list[str] | None, Option("--set", metavar="KEY=VALUE", help="Any setting; may be repeated.")
]
Name = Annotated[str, Argument(help="Letters, digits and . _ - @")]


def _assignments(pairs: list[str] | None) -> list[Change]:
    split = [pair.partition("=") for pair in pairs or ()]
    if not all(equals for _, equals, _ in split):
        raise UsageError("--set takes KEY=VALUE, such as --set limits.daily_cap=3")
    return [typed_change(key, value) for key, _, value in split]


@command("init", "heartbeat init --language zh")
def init(
    options: Options,
    language: Annotated[str | None, Option(metavar="en|zh", help="What it writes.")] = None,
    timezone: Annotated[
        str,
        Option(metavar="CITY", help="A city, or a zone such as Asia/Shanghai.", show_default=False),
    ] = "",
    channel: Annotated[
        str | None, Option(metavar="TYPE", help="Give its keys with --set channel.KEY=VALUE.")
    ] = None,
    model_url: Annotated[
        str | None, Option(metavar="URL", help="An OpenAI-compatible base_url.")
    ] = None,
    model_name: Annotated[
        str | None, Option(metavar="NAME", help="The model at that address.")
    ] = None,
    interests: Annotated[
        str, Option(metavar="LIST", help="With commas between them.", show_default=False)
    ] = "",
    feeds: Annotated[
        str,
        Option(
            metavar="URLS", help="News feeds; one with {query} is searched.", show_default=False
        ),
    ] = "",
    persona: Annotated[
        str,
        Option(
            metavar="FILE", help="Copied as its persona, such as a SOUL.md.", show_default=False
        ),
    ] = "",
    sets: Sets = None,
) -> Go | int:
    """Write the starter files; never overwrites.

    On a terminal, with no flags, it asks a few questions and ends with a test message.
    """
    given = {
        "channel.type": channel,
        "models.default.base_url": model_url,
        "models.default.name": model_name,
    }
    changes = [(tuple(key.split(".")), value) for key, value in given.items() if value] + parsed(
        "--feeds", starter.material_changes, feeds
    )
    changes += _assignments(sets)
    has_flags = any(
        (language, timezone, interests, persona, changes, options.json, options.dry_run)
    )
    if has_flags or not sys.stdin.isatty() or (options.folder / FILE).exists():
        chosen = parsed("--language", readers.language, language or "en")
        zone = timezone and parsed("--timezone", zone_of, timezone)
        answers = starter.Answers(chosen, zone, interests, with_replies(changes), {}, persona)
        return starter.init(options, answers)
    answers = interview()
    print(starter.init(options, answers).line)
    if answers.host:
        report(integrate_with(options, answers.host), options)
    return check_up(options, send_test=True)


def integrate_with(options: Options, host: str) -> Result:
    module = hermes if host == hermes.HOST else openclaw
    return attempt(options, "integrate", lambda run: module.integrate(run, options, Wanted()))


group("config", "Show or change the settings.", "heartbeat config set limits.daily_cap 3")


@command("config show", "heartbeat config show", READS)
def config_show(options: Options) -> Go:
    """Print the settings in force, with secrets masked."""
    return effective_settings(open_home(options))


@command("config set", "heartbeat config set channel.type ntfy channel.topic my-topic")
def config_set(
    options: Options,
    words: Annotated[
        list[str],
        Argument(metavar="KEY VALUE...", help="One pair or several; a value may be TOML."),
    ],
) -> Go:
    """Change settings. It checks them first, keeps comments and leaves heartbeat.toml.bak."""
    if len(words) % 2:
        raise UsageError("config set takes pairs of KEY VALUE, such as limits.daily_cap 3")
    options.check_person()
    changes = [typed_change(*pair) for pair in zip(words[::2], words[1::2], strict=True)]
    notes, changed = remarks(options, changes), change_settings(options, changes)
    verdict = "UNCHANGED" if not changed else "WOULD SET" if options.dry_run else "SET"
    return Go(
        "\n".join([f"{verdict}: {', '.join(words[::2])}", *notes]), keys=words[::2], changed=changed
    )


@command("config unset", "heartbeat config unset models.default")
def config_unset(
    options: Options, key: Annotated[str, Argument(help="A key or a whole table.")]
) -> Go:
    """Remove a setting, so that its default applies."""
    options.check_person()
    changed = change_settings(options, [(split_key(key), None)])
    verdict = "UNCHANGED" if not changed else "WOULD UNSET" if options.dry_run else "UNSET"
    return Go(f"{verdict}: {key}", changed=changed)


@command("import", "heartbeat import modes.json")
def import_(
    options: Options,
    file: Annotated[str, Argument(help="A JSON list of {mode_name, time_buckets}.")],
) -> Go:
    """Read emotion modes into the settings."""
    options.check_person()
    return import_modes(options, Path(file))


group("cron", "The crontab line.", "heartbeat cron install")


@command("cron print", "heartbeat cron print --chain", READS)
def cron_print(options: Options, schedule: Schedule = None, chain: Chain = False) -> Go:
    """Print the crontab line, with absolute paths."""
    lines = crontab.lines_for(open_home(options), schedule or EVERY_MINUTE, chain)
    return Go("\n".join(lines), lines=lines)


@command("cron install", "heartbeat cron install --dry-run")
def cron_install(options: Options, schedule: Schedule = None, chain: Chain = False) -> Result:
    """Put the line in the crontab. Other lines stay, and the old crontab is kept as crontab.bak."""
    return attempt(options, "cron", lambda run: crontab.install(run, schedule, chain))


@command("cron remove", "heartbeat cron remove")
def cron_remove(options: Options) -> Go:
    """Take the line out of the crontab."""
    return crontab.remove(options)


@command("doctor", "heartbeat doctor --send-test")
def doctor(
    options: Options,
    send_test: Annotated[
        bool, Option("--send-test", help="Deliver a fixed line too; it uses no budget.")
    ] = False,
) -> int:
    """Check settings, permissions, zone, cron, sources, model and channel."""
    return check_up(options, send_test=send_test)


group("people", "Further recipients.", "heartbeat people add guest")


@command(
    "people add",
    "heartbeat people add guest --set channel.type=ntfy --set channel.topic=guest-topic",
)
def people_add(options: Options, name: Name, sets: Sets = None) -> Go:
    """Give a further recipient a home of their own."""
    return people.add(options._replace(person=name or "."), _assignments(sets))


@command("people list", "heartbeat people list", READS)
def people_list(options: Options) -> Go:
    """List the further recipients."""
    found, say = people.listed(options.root), Display(people.language_of(options.root))
    rows = ((one | {"state": say.term(str(one["state"]))}).values() for one in found)
    return Go(columns(map(list, rows)) or say("list.no_people"), people=found)


@command("people remove", "heartbeat people remove guest")
def people_remove(
    options: Options,
    name: Name,
    delete: Annotated[bool, Option("--delete", help="Erase their files.")] = False,
) -> Go:
    """Stop writing to someone. Their files move to removed/."""
    return people.remove(options._replace(person=name), delete)
