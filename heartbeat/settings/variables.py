"""The .env file, and "${NAME}" in the settings."""

import io
import os
import re
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

from heartbeat.core.files import read_text
from heartbeat.core.outcome import UsageError
from heartbeat.settings.readers import Problem

REFERENCE = r"\$\{(\w+)\}"


def read_dotenv(folder: Path) -> dict[str, str]:
    path = folder / ".env"
    text = read_text(path, missing="")
    if "=" not in text and all(line.strip()[:1] in ("", "#") for line in text.split("\n")):
        return {}
    variables = {}
    for binding in _parser().parse_stream(io.StringIO(text)):
        if binding.key and binding.key.isidentifier() and binding.value is not None:
            variables[binding.key] = binding.value
        elif binding.key or binding.error:
            statement = binding.original.string
            blank_lines = statement[: -len(statement.lstrip())].count("\n")
            number = binding.original.line + blank_lines
            raise UsageError(f"{path} line {number} is not a variable; write it like NAME=value")
    return variables


@cache
def _parser() -> ModuleType:
    """`dotenv.parser` alone. The package around it takes a quarter of a silent tick to import."""
    package = PathFinder.find_spec("dotenv")
    spec = package and PathFinder.find_spec("dotenv.parser", package.submodule_search_locations)
    assert spec and spec.loader, "python-dotenv is not installed"
    parser = ModuleType(spec.name)
    spec.loader.exec_module(parser)
    return parser


def expand(value: Any, variables: dict[str, str], unset: list[Problem], *path: str) -> Any:
    """Fill in each "${NAME}". Names that are set nowhere are added to `unset`."""

    def look_up(match: re.Match[str]) -> str:
        found = os.environ.get(match[1], variables.get(match[1]))
        if found is None:
            unset.append(Problem(path, f"{match[0]} is not set; add a line {match[1]}=... to .env"))
        return match[0] if found is None else found

    if isinstance(value, dict):
        return {key: expand(item, variables, unset, *path, key) for key, item in value.items()}
    if isinstance(value, list):
        numbered = enumerate(value, 1)
        return [expand(item, variables, unset, *path, f"[{place}]") for place, item in numbered]
    return re.sub(REFERENCE, look_up, value) if isinstance(value, str) and "${" in value else value
