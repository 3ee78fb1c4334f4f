"""Declaring a command: its example, and the common options that it gets."""

import inspect
import re
from collections.abc import Callable
from itertools import pairwise
from typing import Annotated, Any, NamedTuple

import typer

from heartbeat.cli.help_pages import PlainCommand
from heartbeat.cli.output import report
from heartbeat.core.outcome import Go, UsageError
from heartbeat.steps.attempt import Result, as_failure
from heartbeat.steps.run import Options

Function = Callable[..., Go | Result | int]
"""It returns what to report, or an exit code if it has printed for itself."""

READS = ("home", "now", "person", "json")
WRITES = (*READS, "dry_run")
STEP = (*WRITES, "seed", "force")
_COMMON: dict[str, tuple[Any, str | None, str]] = {
    "home": (str | None, "DIR", "The home folder (HEARTBEAT_HOME; default ~/.heartbeat)."),
    "now": (str | None, "TIME", "The clock (HEARTBEAT_NOW)."),
    "seed": (int | None, "N", "Repeatable dice (HEARTBEAT_SEED)."),
    "person": (str, "NAME", "One of the further recipients (HEARTBEAT_PERSON)."),
    "dry_run": (bool, None, "Show what would happen; change and deliver nothing."),
    "json": (bool, None, "Print one JSON object."),
    "force": (bool, None, "Skip the dice, quiet, idle, cap, cooldown and a waiting beat."),
}
_FLAGS = {name: f"--{name.replace('_', '-')}" for name in _COMMON}
COMMON_FLAGS = list(_FLAGS.values())
_TAKEN_AS_IS = ("--home", "--now", "--seed", "--person", "--days")
_SHIELD = "\0"  # No real argument can hold one.


class Finished(BaseException):
    def __init__(self, code: int) -> None:
        self.code = code


class Command(NamedTuple):
    words: list[str]
    example: str
    options: tuple[str, ...]
    function: Function

    @property
    def summary(self) -> str:
        """The first line of its help, then its example."""
        first_line = str(self.function.__doc__).partition("\n")[0]
        return with_example(first_line, self.example)

    def add_to(self, app: typer.Typer) -> None:
        def callback(context: typer.Context, **given: Any) -> None:
            if not context.invoked_subcommand:
                raise Finished(
                    self._run(
                        Options(**{name: given.pop(name) for name in _COMMON}).for_caller(), given
                    )
                )

        context, *_ = inspect.signature(callback).parameters.values()
        _, *own = inspect.signature(self.function).parameters.values()
        parameters = [context, *own, *(_common(name, name in self.options) for name in _COMMON)]
        callback.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        callback.__annotations__ = {
            parameter.name: parameter.annotation for parameter in parameters
        }
        if len(self.words) == 1 and self.words[0] in GROUPS:
            app.callback(invoke_without_command=True)(callback)
        else:
            described = f"{inspect.getdoc(self.function)}\n\nExample: {self.example}"
            app.command(self.words[-1], cls=PlainCommand, help=described, short_help=self.summary)(
                callback
            )

    def _run(self, options: Options, given: dict[str, Any]) -> int:
        try:
            result = self.function(
                options, **{name: _unshielded(value) for name, value in given.items()}
            )
        except Exception as error:
            result = Result(error if isinstance(error, UsageError) else as_failure(error, options))
        if isinstance(result, int):
            return result
        return report(Result(result) if isinstance(result, Go) else result, options)


COMMANDS: list[Command] = []
GROUPS: dict[str, str] = {}


def command(
    name: str, example: str, options: tuple[str, ...] = WRITES
) -> Callable[[Function], Function]:
    def register(function: Function) -> Function:
        COMMANDS.append(Command(name.split(), example, options, function))
        return function

    return register


def group(name: str, summary: str, example: str) -> None:
    GROUPS[name] = with_example(summary, example)


def with_example(summary: str, example: str) -> str:
    return f"{summary} [dim]e.g. {example}[/dim]"


def shielded(arguments: list[str]) -> list[str]:
    """Keeps "-100424242" and "-5 degrees tonight" from being read as options, while a misspelt
    option is refused.
    """
    return [
        _SHIELD + word
        if before not in _TAKEN_AS_IS and re.match(r"-[^-a-zA-Z]|-[\w-]*\s", word)
        else word
        for before, word in pairwise(["", *arguments])
    ]


def _unshielded(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_unshielded, value))
    return value.removeprefix(_SHIELD) if isinstance(value, str) else value


def _common(name: str, matters: bool) -> inspect.Parameter:
    """Every command takes them all, so a script can pass the same ones throughout; help lists those
    that matter.
    """
    kind, metavar, meaning = _COMMON[name]
    option = typer.Option(
        _FLAGS[name],
        metavar=metavar,
        help=meaning,
        hidden=not matters,
        rich_help_panel="Common options",
    )
    default = Options._field_defaults[name]
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, option]
    )
