"""A Hermes plugin: before each private turn, it asks heartbeat what was sent lately.

`heartbeat integrate hermes` copies this file. It runs on Hermes's own Python, 3.11 or later.
"""

import json
import subprocess
from importlib import import_module
from pathlib import Path
from typing import Any

PATIENCE = 10
_AT_THE_MACHINE = ("cli", "tui", "desktop")


def register(ctx: Any) -> None:
    ctx.register_hook("pre_llm_call", what_was_sent)


def what_was_sent(platform: str = "", sender_id: str = "", **_: Any) -> dict[str, str] | None:
    session = import_module("gateway.session_context").get_session_env("HERMES_SESSION_KEY")
    is_direct_chat = bool(sender_id) and "dm" in session.split(":")[:4]
    if not is_direct_chat and (platform not in _AT_THE_MACHINE or sender_id):
        return None
    command = json.loads(Path(__file__).with_name("command.json").read_bytes())
    command += [f"--for={sender_id}"] if sender_id else []
    asked = subprocess.run([*command, "--json"], capture_output=True, timeout=PATIENCE)
    told = json.loads(asked.stdout) if asked.returncode == 0 else {}
    return {"context": told["text"]} if told.get("messages") or told.get("question") else None
