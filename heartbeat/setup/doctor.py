"""Checking a set-up."""

import os
from collections.abc import Callable, Iterator
from datetime import timedelta
from urllib.parse import urljoin

from heartbeat.clients import http
from heartbeat.clients.trouble import NoAnswer, NotSent
from heartbeat.compose.models import Models, Request
from heartbeat.compose.prompt import system_prompt
from heartbeat.core.outcome import Failure, Hold, UsageError
from heartbeat.core.remarks import Remark
from heartbeat.listen.listening import listen
from heartbeat.policy.state import ChannelHealth, Intake
from heartbeat.settings.channels import ConsoleChannel
from heartbeat.settings.load import FILE
from heartbeat.settings.sources import NtfySource
from heartbeat.setup import cron_environment, crontab
from heartbeat.setup.effects import check_effects
from heartbeat.setup.findings import Finding
from heartbeat.setup.material import check_material
from heartbeat.setup.programs import locate, programs_of
from heartbeat.setup.replying import ANSWERED, random_topic
from heartbeat.setup.ticking import check_ticks
from heartbeat.steps.run import Run
from heartbeat.store import words
from heartbeat.store.home import Home
from heartbeat.subjects.undelivered import undelivered

PATIENCE = 10
MOST_PROMISES = 10


def take_crons_place(home: Home) -> list[Remark]:
    """So that the checks see what a tick sees. It returns what only the shell had."""
    table = crontab.if_readable()
    lost = cron_environment.shell_only(home, table)
    cron_environment.enter(home, table)
    return [Finding.SHELL_VARIABLE(name=name) for name in lost]


def examine(run: Run) -> list[Remark]:
    """Give it a dry run, so that looking changes nothing."""
    checks: list[Callable[[Run], Iterator[Remark]]] = [_settings, check_effects, _permissions]
    checks += [_files, _zone, _programs, check_ticks, _sources, _replies, check_material]
    checks += [_models, _channel, _promises]
    return [finding for check in checks for finding in check(run)]


def _settings(run: Run) -> Iterator[Remark]:
    path = run.home.folder / FILE
    if not run.home.settings.enabled:
        yield Finding.SWITCHED_OFF()
    else:
        yield Finding.SETTINGS_VALID(path=path) if path.exists() else Finding.NO_SETTINGS(path=path)


def _permissions(run: Run) -> Iterator[Remark]:
    paths = [run.home.folder / name for name in ("", FILE, ".env", "state.db", "logs", "memory")]
    present = [path for path in paths if path.exists()]
    if locked := [path for path in present if not os.access(path, os.R_OK | os.W_OK)]:
        yield Finding.LOCKED(path=locked[0])
    elif shared := [str(path) for path in present if path.stat().st_mode & 0o077]:
        yield Finding.SHARED(paths=", ".join(shared), folder=run.home.folder)
    else:
        yield Finding.PRIVATE()


def _files(run: Run) -> Iterator[Remark]:
    """Those that the user may have saved in a form that cannot be read."""
    for read in (run.home.pages.check, lambda: system_prompt(run.home)):
        try:
            read()
        except UsageError as error:
            yield Finding.UNREADABLE_FILE(error=str(error))


def _zone(run: Run) -> Iterator[Remark]:
    zone = str(run.home.zone)
    finding = Finding.DOUBTFUL_ZONE if zone.endswith(("UTC", "localtime")) else Finding.ZONE
    yield finding(zone=zone, time=f"{run.tick.moment:%H:%M}")


def _programs(run: Run) -> Iterator[Remark]:
    for program in programs_of(run.home.settings):
        if not locate(program, run.home.folder):
            yield Finding.NO_PROGRAM(program=program)


def _sources(run: Run) -> Iterator[Remark]:
    if failure := listen(run.home, run.tick, run.journal):
        yield Finding.SOURCE_BROKEN(error=str(failure))
    elif heard := words.last_heard(run.home.ledger, run.tick.now):
        yield Finding.HEARD(ago=timedelta(seconds=run.tick.now - heard))
    else:
        yield Finding.NEVER_HEARD() if run.home.settings.sources else Finding.NO_SOURCE()


def _replies(run: Run) -> Iterator[Remark]:
    for number, source in enumerate(run.home.settings.sources, 1):
        if source.type in ANSWERED and not source.answer and not source.host:
            yield Finding.NOT_ANSWERING(source=source.type, number=number)
        if isinstance(source, NtfySource) and not source.is_private(source.topic):
            yield Finding.OPEN_TOPIC(topic=random_topic())


def _models(run: Run) -> Iterator[Remark]:
    settings, models = (
        run.home.settings,
        Models(run.home, run.tick, run.journal, run.outside.call_model),
    )
    if not settings.models:
        yield Finding.NO_MODEL()
    for name in settings.models if settings.enabled else ():
        try:
            models.ask(name, Request("This is a connection test.", "Say: ready"), fall_back=False)
        except Failure as failure:
            yield Finding.MODEL_BROKEN(name=name, error=str(failure))
        except Hold as hold:
            yield Finding.MODEL_HELD(name=name, error=hold.why)
        else:
            yield Finding.MODEL_ANSWERS(name=name)


def _channel(run: Run) -> Iterator[Remark]:
    channel, health = run.home.settings.channel, run.home.ledger.state(ChannelHealth)
    if isinstance(channel, ConsoleChannel):
        yield Finding.CONSOLE()
    elif trouble := _unreachable(channel.server) or (health.trouble if health.is_troubled else ""):
        yield Finding.CHANNEL_BROKEN(channel=channel.type, error=trouble)
    else:
        yield Finding.CHANNEL(channel=channel.type)


def _unreachable(server: str) -> str:
    """Any answer from the server's root will do; nothing that could pass for a message is sent."""
    try:
        if server:
            http.request("HEAD", urljoin(server, "/"), PATIENCE)
    except NotSent as error:
        return str(error)
    except NoAnswer:
        pass
    return ""


def _promises(run: Run) -> Iterator[Remark]:
    if trouble := run.home.ledger.state(Intake).concern_trouble:
        yield Finding.COMMAND_TROUBLE(error=trouble)
    for one in undelivered(run.scene())[:MOST_PROMISES]:
        finding = Finding.PROMISE_MISSED if one.needs_attention else Finding.PROMISE_WAITS
        yield finding(key=one.concern.key, why=one.why)
