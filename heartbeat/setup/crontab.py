"""Our lines in the user's crontab. Every other line stays as it is, byte for byte."""

import os
import re
import shlex
import tempfile

from heartbeat.core.files import read_text, replace_file
from heartbeat.core.outcome import Failure, Go, UsageError
from heartbeat.outside import process
from heartbeat.outside.trouble import NoAnswer, NotSent
from heartbeat.settings.load import FILE
from heartbeat.settings.secrets import REFERENCE
from heartbeat.setup.programs import locate, own_command, programs_of
from heartbeat.setup.schedule import ticks
from heartbeat.steps.chain import STEPS
from heartbeat.steps.sweep import people
from heartbeat.store.home import Home, Options

LONGEST_COMMAND = 998
CRON_PATH = ("/usr/bin", "/bin")


def lines_for(home: Home, schedule: str, chain: bool) -> list[str]:
    """One line for the home's owner, and one for the people if there are any."""
    ticks(schedule, home.moment)
    program, has_people = shlex.join(own_command()), _sweeps(home)
    person = f" --person {shlex.quote(home.options.person)}" * bool(home.options.person)
    own = " && ".join(f"{program} {step}{person}" for step in (STEPS if chain else ["run"]))
    commands = [f"{program} run --all"] if has_people else []
    if home.settings.channel.type != "console" or not has_people:
        commands.insert(0, own)
    given = f"export HEARTBEAT_HOME={shlex.quote(home.root)}{_path(home)}"
    jobs = [f"{given}; {{ {one}; }} >/dev/null {_marker(home.options)}".replace("%", r"\%") for one in commands]
    if any(len(os.fsencode(job)) > LONGEST_COMMAND or not job.isprintable() for job in jobs):
        raise UsageError(f"cron takes one line of at most {LONGEST_COMMAND} bytes; use shorter, plainer paths")
    return [f"{schedule} {job}" for job in jobs]


def install(home: Home, schedule: str, chain: bool) -> Go:
    if home.settings.channel.type == "console" and not _sweeps(home):
        raise UsageError(
            "channel.type is console, which nobody sees under cron; set a real channel first, such as:\n"
            "  heartbeat config set channel.type telegram channel.token TOKEN channel.chat_id ID"
        )
    lines = lines_for(home, schedule, chain)
    if changed := _replace_ours(home.options, lines):
        home.event("note", "installed")
    verdict = "UNCHANGED" if not changed else "WOULD INSTALL" if home.options.dry_run else "INSTALLED"
    unseen = [f"Cron will not see {name}; add a line {name}=... to .env." for name in unsaved_variables(home)]
    return Go("\n".join([f"{verdict}:", *lines, *unseen]), lines=lines, changed=changed)


def remove(options: Options) -> Go:
    changed = _replace_ours(options, [])
    verdict = "WOULD REMOVE" if options.dry_run else "REMOVED"
    return Go(f"{verdict} from the crontab" if changed else "UNCHANGED: it was not installed", changed=changed)


def jobs_of(options: Options) -> list[str]:
    """Our own lines, or else any that run heartbeat's chain, as a person would write them."""
    lines = [line for line in current().split("\n") if not line.lstrip().startswith("#")]
    by_hand = [line for line in lines if re.search(r"heartbeat (run|roll)\b", line) and " # heartbeat:" not in line]
    return [line for line in lines if _is_ours(options, line)] or by_hand


def misses_people(home: Home, jobs: list[str]) -> bool:
    return bool(people(home.root)) and not any(" --all" in job or " --person" in job for job in jobs)


def unsaved_variables(home: Home) -> list[str]:
    """Those that the settings take from this shell alone."""
    text = "\n".join(read_text(os.path.join(folder, FILE), missing="") for folder in {home.root, home.folder})
    names = set(re.findall(REFERENCE, text)) & set(os.environ)
    return sorted(names - set(home.settings.variables) - {"HOME", "LOGNAME", "PATH"})


def current() -> str:
    finished = _crontab("-l")
    # Any other refusal must stop us: taking it for an empty crontab would wipe the real one.
    if finished.code and not re.search("no crontab for|can't open .*No such file", finished.complaint):
        raise Failure("cron", "the crontab cannot be read", finished.complaint)
    return "" if finished.code else os.fsdecode(finished.output)


def _replace_ours(options: Options, lines: list[str]) -> bool:
    old = current()
    all_lines = old.removesuffix("\n").split("\n") if old else []
    if [line for line in all_lines if _is_ours(options, line)] == lines:
        return False
    if not options.dry_run:
        new = "".join(f"{line}\n" for line in [*(line for line in all_lines if not _is_ours(options, line)), *lines])
        replace_file(os.path.join(options.root, "crontab.bak"), os.fsencode(old))
        with tempfile.NamedTemporaryFile() as file:
            file.write(os.fsencode(new))
            file.flush()
            if (finished := _crontab(file.name)).code:
                raise Failure("cron", "the new crontab was refused", finished.complaint)
    return True


def _crontab(argument: str) -> process.Finished:
    try:
        return process.run(("crontab", argument), process.Place(None, dict(os.environ, LC_ALL="C")), 20)
    except (NotSent, NoAnswer) as error:
        raise Failure("cron", f"{error}; install cron, or use a systemd timer") from None


def _sweeps(home: Home) -> bool:
    return not home.options.person and bool(people(home.root))


def _marker(options: Options) -> str:
    return f"# heartbeat:{options.folder}"


def _is_ours(options: Options, line: str) -> bool:
    return line.rstrip().endswith(_marker(options).replace("%", r"\%"))


def _path(home: Home) -> str:
    """Cron's PATH is bare, so the folders of the configured programs are added."""
    programs = [program for program in programs_of(home.settings) if "/" not in program]
    programs += ["node"] * (home.settings.channel.type == "openclaw")
    found = [os.path.dirname(os.path.abspath(path)) for program in programs if (path := locate(program, home.folder))]
    folders = [folder for folder in dict.fromkeys(found) if folder not in CRON_PATH]
    return f" PATH={shlex.quote(':'.join([*folders, *CRON_PATH]))}" if folders else ""
