"""From heartbeat.toml, a person's overlay and the defaults to checked settings."""

import os
import tomllib
from pathlib import Path
from typing import Any

from heartbeat.core.files import read_text
from heartbeat.core.outcome import UsageError
from heartbeat.core.parsing import plain
from heartbeat.core.tuples import NamedTuple
from heartbeat.settings import readers
from heartbeat.settings.built_in import INTERESTS_MAJOR, modes_and_topics, spellings
from heartbeat.settings.network import network_of
from heartbeat.settings.readers import Problem
from heartbeat.settings.schema import Settings
from heartbeat.settings.secrets import Secrets, secrets_of
from heartbeat.settings.section import Section
from heartbeat.settings.validate import validate
from heartbeat.settings.variables import expand, read_dotenv

FILE = "heartbeat.toml"
MAX_DEPTH = 12
MOST_DOTS = 2000
_OFF = ("off", "0", "false", "no")
_INHERITED = ("language", "timezone", "limits", "timing", "modes", "style", "models", "topics")
_DEFAULTS = {key: value for key, value in Settings.defaults().items() if value is not None}
_MERGED_BY_KEY = [key for key in _DEFAULTS if isinstance(getattr(Settings, key), Section)]

Document = dict[str, Any]


class Loaded(NamedTuple):
    settings: Settings
    variables: dict[str, str]  # from .env, for child commands
    secrets: Secrets
    network: dict[str, str]  # the machine's, so from the home's own .env alone


class InvalidSettings(UsageError):
    def __init__(self, path: Path, problems: list[Problem]) -> None:
        self.problems = problems
        count = "1 problem" if len(problems) == 1 else f"{len(problems)} problems"
        lines = "".join(f"\n  {problem.key}: {problem.fix}" for problem in problems)
        super().__init__(f"{path} has {count}:{lines}")


def person_folder(root: Path, person: str) -> Path:
    if not person:
        return root
    is_plain = all(char.isalnum() or char in "._-@" for char in person)
    if len(person) > 64 or person[0] in ".-" or not is_plain:
        raise UsageError(f'"{person}" cannot be a name; use up to 64 letters, digits and . _ - @')
    return root / "people" / person


def people(root: Path) -> list[str]:
    """The names of the further recipients."""
    folder = root / "people"
    entries = list(os.scandir(folder)) if folder.is_dir() else []
    return sorted(entry.name for entry in entries if entry.is_dir() and entry.name[0] != ".")


def load(
    root: Path, person: str = "", text: str | None = None, parent: Document | None = None
) -> Loaded:
    """`text` stands in for the file, to check an edit.

    `parent` stands in for the home's own file, which a sweep reads once.
    """
    folder = person_folder(root, person)
    shared = read_dotenv(root)
    variables = shared | (read_dotenv(folder) if person else {})
    problems: list[Problem] = []
    given = expand(given_document(root, person, text, parent), variables, problems)
    try:
        settings = validate(with_defaults(given))
    except readers.Problems as invalid:
        unset = {problem.path for problem in problems}
        problems += [_with_its_table(one) for one in invalid.found if one.path not in unset]
    if problems:
        raise InvalidSettings(folder / FILE, problems)
    if any(plain(where.get("HEARTBEAT", "")) in _OFF for where in (os.environ, shared, variables)):
        settings = settings.replace(enabled=False)
    return Loaded(settings, variables, secrets_of(settings, variables), network_of(shared, root))


def given_document(
    root: Path, person: str = "", text: str | None = None, parent: Document | None = None
) -> Document:
    """What the user wrote, with "${NAME}" left as it is."""
    path = person_folder(root, person) / FILE
    own = parse(read_text(path, missing="") if text is None else text, path)
    if not person:
        return own
    parent = given_document(root) if parent is None else parent
    merged = _overlay(_inheritance(parent, root), own)
    # Off beats everything, a person's own switch included.
    switch = parent.get("enabled", True)
    return merged if plain(str(switch)) in ("true", "yes", "on") else merged | {"enabled": switch}


def parse(text: str, path: Path) -> Document:
    # tomllib needs quadratic memory for one very long dotted key.
    if any(line.count(".") > MOST_DOTS for line in text.split("\n")):
        raise UsageError(
            f"{path} is nested too deeply, or has a line with over {MOST_DOTS} dots; simplify it"
        )
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{path} is not valid TOML: {error}; {_toml_fix(text)}") from None
    except RecursionError, ValueError:
        fault = "is nested too deeply or holds a huge number"
        raise UsageError(f"{path} {fault}; simplify it") from None
    if _too_deep(document, MAX_DEPTH):
        raise UsageError(f"{path} is nested over {MAX_DEPTH} levels deep; simplify it")
    return _lower_keys(document)


def with_defaults(given: Document) -> Document:
    try:
        language = readers.language(given.get("language", Settings.language))
    except ValueError:
        language = Settings.language  # Validation reports it, along with everything else.
    return _overlay(_DEFAULTS | modes_and_topics(language), given)


def _toml_fix(text: str) -> str:
    if text.lstrip().startswith("```"):
        return "remove the ``` lines"
    if any(char in text for char in "“”‘’＝［］\u3000\xa0"):
        return "write quotes, brackets, spaces and = in their ASCII forms"
    return 'text needs "quotes"'


def _with_its_table(problem: Problem) -> Problem:
    """A known key that stands outside its table gets that as its fix."""
    key, *deeper = problem.path
    for name in () if deeper or key in _DEFAULTS else _MERGED_BY_KEY:
        if key in _DEFAULTS[name]:
            return problem._replace(fix=f'unknown key; did you mean "{name}.{key}"?')
    return problem


def _too_deep(value: Any, levels: int) -> bool:
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return levels < 0 or any(_too_deep(item, levels - 1) for item in inner)


def _lower_keys(table: Document) -> Document:
    """A table with a key twice is left for validation to report."""
    lowered = readers.lowered(table)
    return lowered if len(lowered) == len(table) else table


def _overlay(under: Document, over: Document) -> Document:
    merged = under | over
    for key, given in over.items():
        if not isinstance(given, dict) or not isinstance(under.get(key), dict):
            continue
        if key in _MERGED_BY_KEY or (key == "channel" and "type" not in _lower_keys(given)):
            merged[key] = _lower_keys(under[key]) | _lower_keys(given)
        elif key == "models":
            merged[key] = under[key] | given
        elif key == "modes":
            merged[key] = _overlay_modes(under[key], given)
    return merged


def _overlay_modes(under: Document, over: Document) -> Document:
    modes = dict(under)
    for name, mode in over.items():
        twins = spellings(name)
        name = next((known for known in modes if plain(known) in twins), name)
        both_tables = isinstance(mode, dict) and isinstance(modes.get(name), dict)
        modes[name] = _lower_keys(modes[name]) | _lower_keys(mode) if both_tables else mode
    return modes


def _inheritance(parent: Document, root: Path) -> Document:
    inherited = {key: parent[key] for key in _INHERITED if key in parent and key != "topics"}
    if topics := _shared_topics(parent.get("topics")):
        inherited["topics"] = topics
        if "search" in parent:
            inherited["search"] = parent["search"]  # An inherited topic's search needs its engine.
    if isinstance(models := inherited.get("models"), dict):
        inherited["models"] = {
            name: {"cwd": str(root)} | model if isinstance(model, dict) else model
            for name, model in models.items()
        }
    return inherited


def _shared_topics(topics: Any) -> Any:
    """Without the owner's own interests."""
    if not isinstance(topics, dict):
        return topics
    private = INTERESTS_MAJOR.values()
    shared = {name: topic for name, topic in topics.items() if plain(name) not in private}
    return _without_commands(shared)


def _without_commands(value: Any) -> Any:
    """A command may print the home owner's own data, which must reach nobody else."""
    if not isinstance(value, dict):
        return value
    return {
        key: _without_commands(item)
        for key, item in value.items()
        if not (plain(key) == "command" and isinstance(item, list))
    }
