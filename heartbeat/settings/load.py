"""From heartbeat.toml, a person's overlay and the built-in defaults to checked settings."""

import os
import tomllib
from typing import Any

from heartbeat.core.files import read_text
from heartbeat.core.outcome import UsageError
from heartbeat.core.typed import plain
from heartbeat.settings import readers
from heartbeat.settings.defaults import built_in, spellings
from heartbeat.settings.schema import Settings
from heartbeat.settings.secrets import expand, read_dotenv, secrets_of
from heartbeat.settings.validate import validate

FILE = "heartbeat.toml"
MAX_DEPTH = 12
MOST_DOTS = 2000
_OFF = ("off", "0", "false", "no")
_INHERITED = ("language", "timezone", "limits", "timing", "modes", "style", "models", "topics")
_MERGED_BY_KEY = ("limits", "timing", "style", "concerns", "questions", "news", "safety", "screen", "logs", "host")

Document = dict[str, Any]


def person_folder(root: str, person: str) -> str:
    if not person:
        return root
    if len(person) > 64 or person[0] in ".-" or not all(char.isalnum() or char in "._-@" for char in person):
        raise UsageError(f'"{person}" cannot be a name; use up to 64 letters, digits and . _ - @')
    return os.path.join(root, "people", person)


def load(root: str, person: str = "", text: str | None = None, parent: Document | None = None) -> Settings:
    """`text` stands in for the file, to check an edit; `parent` for the home's own file, which a sweep reads once."""
    folder = person_folder(root, person)
    shared = read_dotenv(root)
    variables = shared | (read_dotenv(folder) if person else {})
    problems: list[readers.Problem] = []
    given = expand(given_document(root, person, text, parent), variables, problems)
    try:
        settings = validate(with_defaults(given))
    except readers.Problems as invalid:
        unset = {path for path, _ in problems}
        problems += [(path, _belongs_in(path) or fix) for path, fix in invalid.found if path not in unset]
    if problems:
        lines = "".join(f"\n  {'.'.join(path).replace('.[', '[')}: {fix}" for path, fix in problems)
        raise UsageError(f"{os.path.join(folder, FILE)} has {len(problems)} problem{'s' * (len(problems) > 1)}:{lines}")
    switched_off = any(plain(where.get("HEARTBEAT", "")) in _OFF for where in (os.environ, shared, variables))
    return settings._replace(
        enabled=settings.enabled and not switched_off, secrets=secrets_of(settings, variables), variables=variables
    )


def given_document(root: str, person: str = "", text: str | None = None, parent: Document | None = None) -> Document:
    """What the user wrote, with "${NAME}" left as it is."""
    path = os.path.join(person_folder(root, person), FILE)
    own = parse(read_text(path, missing="") if text is None else text, path)
    if not person:
        return own
    parent = given_document(root) if parent is None else parent
    merged = _overlay(_inheritance(parent, root), own)
    # Off beats everything, a person's own switch included.
    switch = parent.get("enabled", True)
    return merged if plain(str(switch)) in ("true", "yes", "on") else merged | {"enabled": switch}


def parse(text: str, path: str) -> Document:
    # tomllib needs quadratic memory for one very long dotted key.
    if any(line.count(".") > MOST_DOTS for line in text.split("\n")):
        raise UsageError(f"{path} is nested too deeply, or has a line with over {MOST_DOTS} dots; simplify it")
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        wide = any(char in text for char in "“”‘’＝［］\u3000\xa0")
        fix = "write quotes, brackets, spaces and = in their ASCII forms" if wide else 'text needs "quotes"'
        fix = "remove the ``` lines" if text.lstrip().startswith("```") else fix
        raise UsageError(f"{path} is not valid TOML: {error}; {fix}") from None
    except (RecursionError, ValueError):
        raise UsageError(f"{path} is nested too deeply or holds a huge number; simplify it") from None
    if _too_deep(document, MAX_DEPTH):
        raise UsageError(f"{path} is nested over {MAX_DEPTH} levels deep; simplify it")
    return _lower_keys(document)


def with_defaults(given: Document) -> Document:
    try:
        language = readers.language(given.get("language", "en"))
    except ValueError:
        language = "en"  # Validation reports it, along with everything else.
    return _overlay(built_in(language), given)


def _belongs_in(path: tuple[str, ...]) -> str:
    """The fix for a known key that stands outside its table."""
    defaults = built_in("en")
    tables = (name for name in _MERGED_BY_KEY if len(path) == 1 and path[0] in defaults[name].keys() - defaults.keys())
    return next((f'unknown key; did you mean "{name}.{path[0]}"?' for name in tables), "")


def _too_deep(value: Any, levels: int) -> bool:
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return levels < 0 or any(_too_deep(item, levels - 1) for item in inner)


def _lower_keys(table: Document) -> Document:
    lowered = {plain(key): value for key, value in table.items()}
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


def _inheritance(parent: Document, root: str) -> Document:
    inherited = {key: parent[key] for key in _INHERITED if key in parent}
    if "topics" in inherited:
        inherited["topics"] = _without_commands(inherited["topics"])
        if "search" in parent:
            inherited["search"] = parent["search"]  # An inherited topic's search needs its engine.
    if isinstance(models := inherited.get("models"), dict):
        inherited["models"] = {
            name: {"cwd": root} | model if isinstance(model, dict) else model for name, model in models.items()
        }
    return inherited


def _without_commands(value: Any) -> Any:
    """A command may print the home owner's own data, which must reach nobody else."""
    if not isinstance(value, dict):
        return value
    return {
        key: _without_commands(item)
        for key, item in value.items()
        if not (plain(key) == "command" and isinstance(item, list))
    }
