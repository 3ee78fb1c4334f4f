"""A shared bot's updates that wait for a broken home to be mended."""

import json
from pathlib import Path

from heartbeat.core.clock import DAY, within
from heartbeat.core.files import replace_file
from heartbeat.listen.sources.telegram import Update

MOST_KEPT = 1000


class WaitingUpdates:
    """Each is kept for a day, which is as long as Telegram itself would keep it."""

    def __init__(self, path: Path, now: float) -> None:
        self._path, self._now = path, now
        stored = json.loads(path.read_bytes()) if path.exists() else []
        self._kept: list[tuple[float, Update]] = [(at, update) for at, update in stored]
        self._save([(at, update) for at, update in self._kept if within(at, DAY, now)])

    def updates(self) -> list[Update]:
        return [update for _, update in self._kept]

    def add(self, updates: list[Update]) -> None:
        new = [(self._now, update) for update in updates if update not in self.updates()]
        self._save([*self._kept, *new][:MOST_KEPT])

    def keep_only(self, updates: list[Update]) -> None:
        self._save([(at, update) for at, update in self._kept if update in updates])

    def _save(self, kept: list[tuple[float, Update]]) -> None:
        if kept != self._kept:
            self._kept = kept
            replace_file(self._path, json.dumps(kept))
