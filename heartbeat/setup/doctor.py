"""Checking a set-up, each finding with its fix."""

import os
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from typing import NamedTuple
from urllib.parse import urljoin

from heartbeat.compose.models import ask
from heartbeat.core import clock
from heartbeat.core.outcome import Failure, Hold, UsageError
from heartbeat.listen.listening import listen
from heartbeat.outside import http, platforms
from heartbeat.outside.trouble import NoAnswer, NotSent
from heartbeat.settings.load import FILE
from heartbeat.setup import crontab
from heartbeat.setup.programs import locate, programs_of
from heartbeat.setup.schedule import ticks
from heartbeat.steps.chain import is_tick
from heartbeat.store import event_lines, words
from heartbeat.store.home import Home
from heartbeat.store.logs import EVENTS, months_between

OK, WARN, FAIL = "ok", "warn", "fail"
TICK_GRACE = 2 * clock.MINUTE
PATIENCE = 10


class Finding(NamedTuple):
    check: str
    status: str
    detail: str
    fix: str = ""


Check = Callable[[Home], Iterator[Finding]]


def examine(home: Home) -> list[Finding]:
    """Give it a dry-run home, so that looking changes nothing."""
    checks: list[Check] = [_settings, _permissions, _zone, _programs, _cron, _sources, _models, _channel]
    return [finding for check in checks for finding in check(home)]


def _settings(home: Home) -> Iterator[Finding]:
    if not home.settings.enabled:
        yield Finding("settings", WARN, "it is switched off", "set enabled = true, and unset HEARTBEAT")
    elif os.path.exists(path := os.path.join(home.folder, FILE)):
        yield Finding("settings", OK, f"{path} is valid")
    else:
        yield Finding("settings", WARN, f"there is no {path}, so the defaults apply", "run `heartbeat init`")
    for name in crontab.unsaved_variables(home):
        yield Finding("settings", WARN, f"{name} is set in this shell, where cron cannot see it", "add it to .env")


def _permissions(home: Home) -> Iterator[Finding]:
    paths = [os.path.join(home.folder, name) for name in ("", FILE, ".env", "state.db", "logs", "memory")]
    present = list(filter(os.path.exists, paths))
    if locked := [path for path in present if not os.access(path, os.R_OK | os.W_OK)]:
        yield Finding("permissions", FAIL, f"{locked[0]} cannot be written", "chown it to the user whose cron runs it")
    elif shared := [path for path in present if os.stat(path).st_mode & 0o077]:
        yield Finding("permissions", WARN, f"others can open {', '.join(shared)}", f"chmod -R go= {home.folder}")
    else:
        yield Finding("permissions", OK, "private to the owner")


def _zone(home: Home) -> Iterator[Finding]:
    detail = f"{home.zone}, where it is {home.moment:%H:%M}"
    if str(home.zone).endswith(("UTC", "localtime")):
        yield Finding("zone", WARN, detail, "if that is not the user's time: heartbeat config set timezone Area/City")
    else:
        yield Finding("zone", OK, detail)


def _programs(home: Home) -> Iterator[Finding]:
    for program in programs_of(home.settings):
        if not locate(program, home.folder):
            yield Finding("programs", FAIL, f"{program} is missing or not executable", "install it, or give its path")


def _cron(home: Home) -> Iterator[Finding]:
    months = months_between(home.moment - timedelta(days=2), home.moment)
    events = [event for month in months for event in event_lines.parse(home.logs.read(EVENTS, month))]
    last = max((datetime.fromisoformat(one.time).timestamp() for one in events if is_tick(one.step)), default=0)
    began = max((datetime.fromisoformat(one.time).timestamp() for one in events if one.step == "cron"), default=0)
    ticked = f"the last tick was {clock.span_text(home.now - last)} ago" if last else "no tick has been logged"
    try:
        jobs = crontab.jobs_of(home.options) or crontab.jobs_of(home.options._replace(person=""))
    except Failure as failure:
        yield Finding("cron", WARN, f"{failure}; {ticked}", "check whatever runs `heartbeat run`")
        return
    if not jobs:
        yield Finding("cron", WARN, f"not in the crontab; {ticked}", "run `heartbeat cron install`")
    elif crontab.misses_people(home, jobs):
        yield Finding("cron", WARN, "the crontab has no line for the people", "run `heartbeat cron install` again")
    elif max(last, began) < _last_due(jobs[0], home.now):
        fix = "start the cron service, and try the crontab's command by hand"
        yield Finding("cron", FAIL, f"installed but not ticking: {ticked}", fix)
    else:
        yield Finding("cron", OK, f"installed; {ticked}" + " yet" * (not last))


def _last_due(job: str, now: float) -> float:
    """Cron keeps the host's time, not the configured zone's."""
    try:
        earlier = ticks(" ".join(job.split()[:5]), datetime.fromtimestamp(now - TICK_GRACE), backwards=True)
        return next(earlier).timestamp()
    except (UsageError, StopIteration):
        return now - clock.DAY


def _sources(home: Home) -> Iterator[Finding]:
    if failure := listen(home):
        yield Finding("sources", FAIL, str(failure), "mend it in [[sources]]; until then only urgent things go out")
    elif heard := words.last_heard(home.ledger, home.now):
        yield Finding("sources", OK, f"the user was last heard {clock.span_text(home.now - heard)} ago")
    else:
        fix = "write to the assistant once" if home.settings.sources else "add [[sources]], or call `heartbeat heard`"
        yield Finding("sources", WARN, "the user has never been heard, so it cannot tell when they are talking", fix)


def _models(home: Home) -> Iterator[Finding]:
    if not home.settings.models:
        yield Finding("model", OK, "none; messages are worded offline")
    for name in home.settings.models if home.settings.enabled else ():
        try:
            ask(home, name, "This is a connection test.", "Say: ready", {}, fall_back=False)
        except (Failure, Hold) as trouble:
            yield Finding("model", FAIL if isinstance(trouble, Failure) else WARN, str(trouble), f"see [models.{name}]")
        else:
            yield Finding("model", OK, f"{name} answers")


def _channel(home: Home) -> Iterator[Finding]:
    channel, state = home.settings.channel, home.ledger.state
    if channel.type == "console":
        yield Finding("channel", WARN, "console, which nobody sees under cron", "set a real [channel]")
    elif trouble := _unreachable(home) or (state.channel_trouble if state.refusals or state.unknowns else ""):
        yield Finding("channel", FAIL, f"{channel.type}: {trouble}", "mend [channel], then run `doctor --send-test`")
    else:
        yield Finding("channel", OK, f"{channel.type}; `doctor --send-test` proves delivery")


def _unreachable(home: Home) -> str:
    """Any answer from the server's root will do; nothing that could pass for a message is sent."""
    channel = home.settings.channel
    address = channel.url or platforms.base(channel)
    if channel.type not in ("apprise", "openclaw") and address:
        try:
            http.request("HEAD", urljoin(address, "/"), PATIENCE)
        except NotSent as error:
            return str(error)
        except NoAnswer:
            pass
    return ""
