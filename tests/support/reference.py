"""docs/commands.md, from the same declarations that --help shows. `make docs` writes it."""

from itertools import groupby

from typer.main import get_command

from heartbeat.cli.app import PURPOSE_OF, build, commands
from heartbeat.cli.registry import COMMON_FLAGS

HEAD = """\
# Commands

Generated from `--help` by `make docs`. Options go after the command's name.

| Exit | Meaning | Output |
|---|---|---|
| 0 | go on | the result on stdout |
| 1 | hold: a decision to stay silent | `HOLD reason: sentence` on stdout; stderr stays empty, so cron mails nothing |
| 2 | wrong usage or settings | stderr: the place and the fix |
| 3 | failure: model, channel, disk or a crash | stderr, and the events log |

With `--json`, the object has `outcome` (`go`, `hold` or `failed`), `reason` and the command's own fields. A hold has
`until` where that is known. Times are ISO 8601 with an offset. For a command that writes, a later `--now` lets old
words expire and starts a cooldown, so add `--dry-run` to look ahead.

## Common options
"""


def rows(parameters):
    def shown(one):
        if one.param_type_name == "argument":
            name = (one.metavar or one.name.upper()).replace("|", "\\|")
            return name if one.required else f"[{name}]"
        return f"{one.opts[0]} {one.metavar or ''}".strip().replace("|", "\\|")

    lines = [f"| `{shown(one)}` | {one.help} |" for one in parameters]
    return ["| Argument | Meaning |", "|---|---|", *lines, ""] if lines else []


def reference():
    root = get_command(build())
    lines = [HEAD, *rows(one for one in root.commands["run"].params if one.opts[0] in COMMON_FLAGS)]
    for purpose, group in groupby(commands(), lambda command: PURPOSE_OF[command.words[0]]):
        lines += [f"## {purpose}", ""]
        for command in group:
            built = root
            for word in command.words:
                built = built.commands[word]
            described = " ".join(command.function.__doc__.split())
            lines += [f"### {' '.join(command.words)}", "", described, "", f"```sh\n{command.example}\n```", ""]
            lines += rows(one for one in built.params if one.opts[0] not in COMMON_FLAGS)
    return "\n".join(lines)


if __name__ == "__main__":
    print(reference(), end="")
