"""Child commands: never through a shell, with a deadline and a limit on their output."""

import os
import selectors
import signal
import subprocess
import time
from contextlib import suppress
from typing import NamedTuple

from heartbeat.clients.trouble import NoAnswer, NotSent
from heartbeat.core.outcome import Failure
from heartbeat.core.secrets import excerpt
from heartbeat.core.values import Place

MAX_OUTPUT = 10_000_000


class Finished(NamedTuple):
    code: int  # below zero when a signal ended it
    output: bytes
    complaint: str


def run(
    command: tuple[str, ...], place: Place, timeout: float, text: str = "", limit: int = MAX_OUTPUT
) -> Finished:
    pipe = subprocess.PIPE
    try:
        child = subprocess.Popen(
            [os.path.expanduser(command[0]), *command[1:]],
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            cwd=place.folder,
            env=place.variables,
            start_new_session=True,
        )
    except (OSError, ValueError) as error:
        raise NotSent(
            f"{command[0]} could not be started: {getattr(error, 'strerror', error)}"
        ) from None
    with child:
        try:
            output, errors = _exchange(
                child, text.encode(errors="replace"), time.monotonic() + timeout, limit
            )
        except BaseException as error:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(child.pid, signal.SIGKILL)
            if isinstance(error, NoAnswer):
                raise NoAnswer(f"{command[0]} {error}") from None
            raise
    last_lines = errors.decode(errors="replace").strip().split("\n")[-3:]
    return Finished(child.returncode, output, excerpt("\n".join(last_lines), 400))


def output_of(
    reason: str,
    command: tuple[str, ...],
    place: Place,
    timeout: float,
    text: str = "",
    limit: int = MAX_OUTPUT,
) -> bytes:
    """What the command printed, or a failure with this reason."""
    try:
        finished = run(command, place, timeout, text, limit)
    except (NotSent, NoAnswer) as error:
        raise Failure(reason, str(error)) from None
    if finished.code:
        raise Failure(reason, f"{command[0]} exited with {finished.code}", finished.complaint)
    return finished.output


def _exchange(
    child: subprocess.Popen[bytes], feed: bytes, deadline: float, limit: int
) -> tuple[bytes, bytes]:
    """Popen.communicate has no size limit, and waits for grandchildren that keep the pipes open."""
    assert child.stdin and child.stdout and child.stderr
    received = {child.stdout.fileno(): bytearray(), child.stderr.fileno(): bytearray()}
    os.set_blocking(child.stdin.fileno(), False)
    with selectors.DefaultSelector() as pipes:
        pipes.register(child.stdin, selectors.EVENT_WRITE)
        for handle in received:
            pipes.register(handle, selectors.EVENT_READ)
        while time.monotonic() < deadline:
            ended = child.poll() is not None
            ready = pipes.select(0 if ended else 0.05 if pipes.get_map() else 0.001)
            if ended and not ready:
                output, errors = received.values()
                return bytes(output), bytes(errors)
            for pipe, _ in ready:
                if pipe.fd not in received:
                    feed = _feed(pipe.fd, feed)
                    if not feed:
                        pipes.unregister(pipe.fd)
                        child.stdin.close()
                elif chunk := os.read(pipe.fd, 65536):
                    received[pipe.fd] += chunk
                    if len(received[pipe.fd]) > limit:
                        raise NoAnswer(f"printed over {limit:,} bytes")
                else:
                    pipes.unregister(pipe.fd)
    raise NoAnswer("did not finish in time")


def _feed(handle: int, data: bytes) -> bytes:
    try:
        return data[os.write(handle, data) :]
    except BrokenPipeError:
        return b""
