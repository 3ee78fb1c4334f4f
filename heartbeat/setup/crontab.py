"""Our lines in the user's crontab. Every other line stays as it is, byte for byte."""

import os
import re
import shlex
import tempfile
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from heartbeat.clients import process
from heartbeat.clients.trouble import NoAnswer, NotSent
from heartbeat.core.files import replace_file
from heartbeat.core.outcome import Failure, Go, UsageError
from heartbeat.core.tick import TICK_VARIABLE
from heartbeat.core.values import Place
from heartbeat.settings.channels import ConsoleChannel, OpenClawChannel
from heartbeat.settings.load import people
from heartbeat.setup.cron_environment import shell_only
from heartbeat.setup.programs import locate, own_command, programs_of
from heartbeat.setup.schedule import EVERY_MINUTE, longest_gap, of_job
from heartbeat.steps.chain import STEPS
from heartbeat.steps.run import Options, Run
from heartbeat.store.home import Home

LONGEST_COMMAND = 998
CRON_PATH = ("/usr/bin", "/bin")


def lines_for(home: Home, schedule: str, chain: bool) -> list[str]:
    """One line for the home's owner, and one for the people if there are any."""
    program, has_people = shlex.join(own_command()), _sweeps(home)
    person = f" --person {shlex.quote(home.person)}" if home.person else ""
    own = " && ".join(f"{program} {step}{person}" for step in (STEPS if chain else ["run"]))
    commands = [f"{program} run --all"] if has_people else []
    if not isinstance(home.settings.channel, ConsoleChannel) or not has_people:
        commands.insert(0, own)
    given = f"export HEARTBEAT_HOME={shlex.quote(str(home.root))}{_path(home)}"
    if longest_gap(schedule) <= timedelta(minutes=1):
        given += f" {TICK_VARIABLE}=1m"
    jobs = [
        f"{_without_percent(f'{given}; {{ {one}; }}')} >/dev/null {_marker(home.folder)}"
        for one in commands
    ]
    if any(len(os.fsencode(job)) > LONGEST_COMMAND or not job.isprintable() for job in jobs):
        raise UsageError(
            f"cron takes one line of at most {LONGEST_COMMAND} bytes; use shorter, plainer paths"
        )
    return [f"{schedule} {job}" for job in jobs]


def install(run: Run, schedule: str | None, chain: bool) -> Go:
    home = run.home
    if isinstance(home.settings.channel, ConsoleChannel) and not _sweeps(home):
        raise UsageError(
            "channel.type is console, which nobody sees under cron; "
            "set a real channel first, such as:\n"
            "  heartbeat config set channel.type telegram channel.token TOKEN channel.chat_id ID"
        )
    installed = (of_job(line) for line in current().split("\n") if _is_live(home.folder, line))
    lines = lines_for(home, schedule or next(installed, EVERY_MINUTE), chain)
    if changed := _replace_ours(home.root, home.folder, lines, home.keeps):
        run.journal.event("note", "installed")
    verdict = "UNCHANGED" if not changed else "INSTALLED" if home.keeps else "WOULD INSTALL"
    unseen = [
        f"Cron will not see {name}; add a line {name}=... to .env."
        for name in shell_only(home, current())
    ]
    return Go("\n".join([f"{verdict}:", *lines, *unseen]), lines=lines, changed=changed)


def remove(options: Options) -> Go:
    changed = _replace_ours(options.root, options.folder, [], not options.dry_run)
    verdict = "WOULD REMOVE" if options.dry_run else "REMOVED"
    return Go(
        f"{verdict} from the crontab" if changed else "UNCHANGED: it was not installed",
        changed=changed,
    )


def jobs_of(folder: Path) -> list[str]:
    """Our own lines, or else any that run heartbeat's chain, as a person would write them."""
    lines = [line for line in current().split("\n") if not line.lstrip().startswith("#")]
    by_hand = [
        line
        for line in lines
        if re.search(r"heartbeat (run|roll)\b", line) and " # heartbeat:" not in line
    ]
    return [line for line in lines if _is_ours(folder, line)] or by_hand


def misses_people(home: Home, jobs: list[str]) -> bool:
    return bool(people(home.root)) and not any(
        " --all" in job or " --person" in job for job in jobs
    )


def if_readable() -> str:
    with suppress(Failure):
        return current()
    return ""


def current() -> str:
    finished = _crontab("-l")
    # Any other refusal must stop us: taking it for an empty crontab would wipe the real one.
    if finished.code and not re.search(
        "no crontab for|can't open .*No such file", finished.complaint
    ):
        raise Failure("cron", "the crontab cannot be read", finished.complaint)
    return "" if finished.code else os.fsdecode(finished.output)


def _replace_ours(root: Path, folder: Path, lines: list[str], for_real: bool) -> bool:
    old = current()
    all_lines = old.removesuffix("\n").split("\n") if old else []
    if [line for line in all_lines if _is_ours(folder, line)] == lines:
        return False
    if for_real:
        new = "".join(
            f"{line}\n"
            for line in [*(line for line in all_lines if not _is_ours(folder, line)), *lines]
        )
        replace_file(root / "crontab.bak", os.fsencode(old))
        with tempfile.NamedTemporaryFile() as file:
            file.write(os.fsencode(new))
            file.flush()
            if (finished := _crontab(file.name)).code:
                raise Failure("cron", "the new crontab was refused", finished.complaint)
    return True


def _crontab(argument: str) -> process.Finished:
    try:
        return process.run(("crontab", argument), Place(None, dict(os.environ, LC_ALL="C")), 20)
    except (NotSent, NoAnswer) as error:
        raise Failure("cron", f"{error}; install cron, or use a systemd timer") from None


def _sweeps(home: Home) -> bool:
    return not home.person and bool(people(home.root))


def _marker(folder: Path) -> str:
    return f"# heartbeat:{folder}".replace("%", r"\%")


def _without_percent(command: str) -> str:
    """A bare % ends the line for most crons. BusyBox's leaves the backslash of an escaped one in,
    so it stands outside the quotes, where the shell removes it.
    """
    return re.sub(
        r"""\"'\"|'[^']*'|%""",
        lambda part: part[0].replace("%", r"'\%'" if part[0] != "%" else r"\%"),
        command,
    )


def _is_live(folder: Path, line: str) -> bool:
    return _is_ours(folder, line) and not line.lstrip().startswith(("#", "@"))


def _is_ours(folder: Path, line: str) -> bool:
    return line.rstrip().endswith(_marker(folder))


def _path(home: Home) -> str:
    """Cron's PATH is bare, so the folders of the configured programs are added."""
    programs = [program for program in programs_of(home.settings) if "/" not in program]
    if isinstance(home.settings.channel, OpenClawChannel):
        programs.append("node")
    found = [
        os.path.dirname(os.path.abspath(path))
        for program in programs
        if (path := locate(program, home.folder))
    ]
    folders = [folder for folder in dict.fromkeys(found) if folder not in CRON_PATH]
    return f" PATH={shlex.quote(':'.join([*folders, *CRON_PATH]))}" if folders else ""
