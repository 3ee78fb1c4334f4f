"""The entry point. Cron's bare steps skip typer, which costs several times a silent tick."""

import gc
import io
import os
import sys
from contextlib import suppress


def main() -> None:
    gc.set_threshold(50_000)  # Loading modules makes many objects and no garbage.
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
    # All is written and closed; tearing the modules down would add a tenth to a silent tick.
    os._exit(code)


def dispatch(arguments: list[str]) -> int:
    """Its imports stand here, so that a broken one is exit 3 too."""
    from heartbeat.cli.output import run_bare

    if (code := run_bare(arguments)) is not None:
        return code
    from heartbeat.cli.app import invoke

    return invoke(arguments)


if __name__ == "__main__":
    main()
