"""What is done only now and then under a tick a minute, and when each was last done.

It is a file of its own, since a broken ledger or bad settings are among the things it spaces out.
"""

import json
import re
import zlib
from contextlib import suppress
from pathlib import Path

from heartbeat.core.clock import DAY, MINUTE
from heartbeat.core.files import replace_file

FILE = ".repeats.json"


def gist(sentence: str) -> str:
    """Without the numbers and lengths of time that change while the trouble stays the same."""
    return re.sub(r"\d+(?: (?:min|h|days)\b)?", "", sentence)


def is_time_for(folder: Path, what: str, every: float, now: float) -> bool:
    """If so, it counts as done now. When in doubt it is time."""
    path, name, minute = folder / FILE, f"{zlib.crc32(what.encode()):x}", now // MINUTE * MINUTE
    done: dict[str, float] = {}
    with suppress(OSError, ValueError, TypeError, AttributeError):
        done = {one: at for one, at in json.loads(path.read_bytes()).items() if abs(now - at) < DAY}
    if name in done and 0 <= minute - done[name] < every:
        return False
    with suppress(OSError):
        if folder.is_dir():
            replace_file(path, json.dumps(done | {name: minute}))
    return True
