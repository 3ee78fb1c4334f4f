"""The entry point. Cron's bare steps skip typer, which costs several times what a silent tick does."""

import gc
import io
import os
import sys
from contextlib import suppress


def main() -> None:
    # Loading modules makes many objects and no garbage.
    gc.set_threshold(50_000)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        code = dispatch(sys.argv[1:])
        sys.stdout.flush()
    except BrokenPipeError:
        code = 3
    except KeyboardInterrupt:
        code = 130
    except Exception as error:  # Python would exit 1, which means a decision to stay silent.
        with suppress(OSError):
            print(f"heartbeat: {type(error).__name__}: {error}", file=sys.stderr)
        code = 3
    # Everything is written and closed; tearing the modules down would add a tenth to a silent tick.
    os._exit(code)


def dispatch(arguments: list[str]) -> int:
    from heartbeat.cli.output import perform
    from heartbeat.steps import chain
    from heartbeat.store.home import Options

    if arguments == ["run"]:
        return perform(Options().for_caller(), "run", chain.run)
    if len(arguments) == 1 and (name := arguments[0]) in chain.STEPS:
        return perform(Options().for_caller(), name, lambda home: chain.alone(home, name))
    from heartbeat.cli.app import invoke

    return invoke(arguments)


if __name__ == "__main__":
    main()
