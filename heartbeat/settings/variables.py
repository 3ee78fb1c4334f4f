"""The .env file, and "${NAME}" in the settings."""

import io
import os
import re
from pathlib import Path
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
    from dotenv.parser import parse_stream  # It costs a quarter of a silent tick.

    variables = {}
    for binding in parse_stream(io.StringIO(text)):
        if binding.key and binding.key.isidentifier() and binding.value is not None:
            variables[binding.key] = binding.value
        elif binding.key or binding.error:
            statement = binding.original.string
            blank_lines = statement[: -len(statement.lstrip())].count("\n")
            number = binding.original.line + blank_lines
            raise UsageError(f"{path} line {number} is not a variable; write it like NAME=value")
    return variables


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
