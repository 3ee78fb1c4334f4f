"""One recipient's home: its folder, its settings and what it keeps."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from heartbeat.core.secrets import mask
from heartbeat.core.tick import TICK_VARIABLE
from heartbeat.core.values import Place
from heartbeat.settings.load import Loaded, person_folder
from heartbeat.store.ledger import Ledger, open_ledger, scratch_ledger
from heartbeat.store.locks import folder_lock
from heartbeat.store.logs import Logs
from heartbeat.store.pages import Pages


class Home:
    """The ledger is opened on first use, so that a home can be read without being made."""

    keeps = True

    def __init__(self, root: Path, person: str, loaded: Loaded) -> None:
        self.root = root
        self.person = person
        self.folder = person_folder(root, person)
        self.loaded = loaded
        self.settings = loaded.settings
        self.secrets = loaded.secrets
        self.zone = loaded.settings.timezone
        self.logs = Logs(self.folder / "logs", self.keeps)
        self.pages = Pages(self.folder / "memory", self.zone, self.keeps)

    @cached_property
    def ledger(self) -> Ledger:
        return open_ledger(self.folder)

    def close(self) -> None:
        if "ledger" in vars(self):
            self.ledger.close()

    def path(self, given: str) -> Path:
        """A path of the settings."""
        return self.folder / os.path.expanduser(given)

    def place(self, folder: str = "") -> Place:
        """Where a child command runs, and what it is told."""
        told = {"HEARTBEAT_HOME": str(self.root), "HEARTBEAT_PERSON": self.person}
        path = self.path(folder)
        variables = {**self.loaded.variables, **os.environ, **told}
        variables.pop(TICK_VARIABLE, None)  # A child that calls us back is no tick.
        return Place(path if path.is_dir() else None, variables)

    def masked(self, text: str) -> str:
        """For a message, a memory or a prompt."""
        return mask(text, self.secrets.in_messages)

    def masked_for_logs(self, text: str) -> str:
        return mask(text, self.secrets.in_logs)

    @contextmanager
    def sending_lock(self, patience: float) -> Iterator[bool]:
        """Held from claim to receipt, so a claim whose lock is free is known to be orphaned."""
        with folder_lock(self.folder, patience) as held:
            yield held


class HomeCopy(Home):
    """For a dry run: it reads what the home holds, and keeps nothing."""

    keeps = False

    @cached_property
    def ledger(self) -> Ledger:
        return scratch_ledger(self.folder)

    @contextmanager
    def sending_lock(self, patience: float) -> Iterator[bool]:
        yield True
