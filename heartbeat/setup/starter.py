"""init: the first files of a home. It never overwrites one."""

import json
import os
import re
from contextlib import suppress
from typing import NamedTuple

from heartbeat.core.files import absolute, read_text, replace_file
from heartbeat.core.outcome import Go
from heartbeat.language.phrases import table
from heartbeat.language.remarks import Display
from heartbeat.settings import readers
from heartbeat.settings.built_in import INTERESTS_MAJOR
from heartbeat.settings.load import FILE, load
from heartbeat.setup.edit import Change, change_settings
from heartbeat.setup.replying import soul_file
from heartbeat.steps.run import Options

INTERESTS_WEIGHT = 320  # four times the stock topics together


class Answers(NamedTuple):
    language: str
    timezone: str
    interests: str
    changes: list[Change]
    secrets: dict[str, str]
    persona: str = ""  # a file to copy
    host: str = ""  # to integrate with


def init(options: Options, answers: Answers) -> Go:
    written, persona = [], answers.persona and read_text(absolute(answers.persona))
    if answers.secrets:
        lines = "".join(f"{name}={_quoted(value)}\n" for name, value in answers.secrets.items())
        earlier = read_text(dotenv := options.folder / ".env", missing="")
        replace_file(dotenv, f"{earlier.rstrip()}\n{lines}".lstrip())
    if is_new := not os.path.lexists(options.folder / FILE):
        change_settings(options, _changes(answers), table(answers.language, "setup")["starter"])
        written.append(FILE)
    language = answers.language if is_new else load(options.root, options.person).settings.language
    files = {f"{name}.md": table(language, "wording")[name] for name in ("persona", "rules")}
    files |= {"persona.md": persona} if persona else {}
    for name, text in (files | {".env": table(language, "setup")["dotenv"]}).items():
        if not os.path.lexists(path := options.folder / name):
            written.append(name)
            if not options.dry_run:
                replace_file(path, text)
    kept = [name for name in (FILE, *files) if name not in written]
    say, verb = Display(language), "init.would_write" if options.dry_run else "init.wrote"
    account = [say(verb, folder=options.folder, names=say.items(*written) or say("init.nothing"))]
    if kept:
        account.append(say("init.kept", names=say.items(*kept)))
    if is_new and not options.dry_run:
        account += _where_to_reply(options, language)
    if is_new and not persona and not answers.host and (soul := soul_file()):
        account.append(say("init.soul", path=soul, persona=options.folder / "persona.md"))
    return Go(
        "\n".join([*account, table(language, "setup")["next"]]),
        home=str(options.folder),
        written=written,
        kept=kept,
    )


def _where_to_reply(options: Options, language: str) -> list[str]:
    settings, lines = load(options.root, options.person).settings, table(language, "setup")["reply"]
    kind = settings.channel.type
    if kind not in lines or not any(one.type == kind and one.answer for one in settings.sources):
        return []
    return [lines[kind].format(**settings.channel.as_dict())]


def separated(typed: str) -> list[str]:
    parts = typed.translate(str.maketrans("，、;；", ",,,,")).split(",")
    return [part.strip() for part in parts if part.strip()]


def material_changes(typed: str) -> list[Change]:
    """From feeds' addresses, of which one with {query} is a search feed. Raises ValueError."""
    urls = [readers.url(one) for one in re.split(r"[\s，、]+|[,;](?=\s|http)", typed) if one]
    searches = [{"type": "feed", "url": url} for url in urls if "{query}" in url]
    feeds = [url for url in urls if "{query}" not in url]
    changes: list[Change] = [(("search",), search) for search in searches[:1]]
    return [*changes, (("news", "feeds"), feeds)] if feeds else changes


def _quoted(value: str) -> str:
    """As .env needs it."""
    is_plain = not set(value) & set(" #'\"\\")
    return str(value) if is_plain else json.dumps(value, ensure_ascii=False)


def host_zone() -> str:
    """Written into the file, since cron does not see the shell's TZ."""
    with suppress(ValueError):
        return str(readers.zone(str(readers.zone(""))))
    return ""


def _changes(answers: Answers) -> list[Change]:
    changes: list[Change] = [(("timezone",), answers.timezone or host_zone())]
    if interests := separated(answers.interests):
        topic = {"weight": INTERESTS_WEIGHT, "subs": dict.fromkeys(interests, 10)}
        changes += [
            (("topics", INTERESTS_MAJOR[answers.language]), topic),
            (("news", "keywords"), interests),
        ]
    return changes + answers.changes
