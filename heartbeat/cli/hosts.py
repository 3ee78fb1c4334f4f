"""`run` under a host's scheduler, which passes whatever is printed on to the user."""

import sys

from heartbeat.cli.output import exit_code, report
from heartbeat.core.outcome import Go
from heartbeat.steps import chain
from heartbeat.steps.attempt import attempt
from heartbeat.store.home import Options


def run_for_host(options: Options, host: str) -> int:
    result = attempt(options, "run", chain.run)
    code = exit_code(result)
    # The console channel has printed the message. After any other, the host has nothing left to deliver.
    printed = isinstance(result.outcome, Go) and result.home and result.home.settings.channel.type == "console"
    if options.json or options.dry_run or (code > 1 and sys.stderr.isatty()):
        report(result, options)
    elif host == "hermes" and not printed:
        print('{"wakeAgent": false}')
    return 0 if code == 1 else code
