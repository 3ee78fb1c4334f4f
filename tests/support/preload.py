"""What the forked commands would each spend most of their time loading."""

import httpx  # noqa: F401

import heartbeat.cli.app  # noqa: F401
import tests.support.command  # noqa: F401
from heartbeat.language.phrases import Phrases, table
from heartbeat.language.text import fold

for name in ("signals", "screen"):
    for key, patterns in table("en", name).items():
        if isinstance(patterns, list):
            Phrases(name).find(key, fold("預熱"))
