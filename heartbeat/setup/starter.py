"""init: the first files of a home. It never overwrites one."""

import json
import os
import re
from contextlib import suppress
from typing import NamedTuple

from heartbeat.core.files import read_text, replace_file
from heartbeat.core.outcome import Go
from heartbeat.language.phrases import table
from heartbeat.settings import readers
from heartbeat.settings.built_in import INTERESTS_MAJOR
from heartbeat.settings.load import FILE, load
from heartbeat.setup.edit import Change, change_settings
from heartbeat.steps.run import Options

INTERESTS_WEIGHT = 320  # four times the stock topics together


class Answers(NamedTuple):
    language: str
    timezone: str
    interests: str
    changes: list[Change]
    secrets: dict[str, str]


def init(options: Options, answers: Answers) -> Go:
    written = []
    if answers.secrets:
        lines = "".join(f"{name}={_quoted(value)}\n" for name, value in answers.secrets.items())
        earlier = read_text(dotenv := options.folder / ".env", missing="")
        replace_file(dotenv, f"{earlier.rstrip()}\n{lines}".lstrip())
    if is_new := not os.path.lexists(options.folder / FILE):
        change_settings(options, _changes(answers), table(answers.language, "setup")["starter"])
        written.append(FILE)
    language = answers.language if is_new else load(options.root, options.person).settings.language
    files = {f"{name}.md": table(language, "wording")[name] for name in ("persona", "rules")}
    for name, text in (files | {".env": table(language, "setup")["dotenv"]}).items():
        if not os.path.lexists(path := options.folder / name):
            written.append(name)
            if not options.dry_run:
                replace_file(path, text)
    kept = [name for name in (FILE, *files) if name not in written]
    account = [
        f"{'WOULD WRITE' if options.dry_run else 'WROTE'} in {options.folder}: "
        f"{', '.join(written) or 'nothing'}"
    ]
    if kept:
        account.append(
            f"Kept as they are: {', '.join(kept)}; `heartbeat config set` changes a setting."
        )
    if is_new and not options.dry_run:
        account += _where_to_reply(options, language)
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
