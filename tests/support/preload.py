"""What the forked commands would each spend most of their time loading."""

import gc
import importlib
import pkgutil
from datetime import UTC, datetime
from pathlib import Path

import typer

import heartbeat
import tests.support.command  # noqa: F401
from heartbeat.language import phrases
from heartbeat.language.understanding import understand

for module in pkgutil.walk_packages(heartbeat.__path__, "heartbeat."):
    importlib.import_module(module.name)
for library in ("dateutil.parser", "jinja2", "compression.zstd", "tempfile", "gzip", "httpcore"):
    importlib.import_module(library)
for rules in phrases.Phrases.__subclasses__():
    for rule in rules:
        rule.find("预热 a")
for language in ("en", "zh"):
    for path in Path(phrases.__file__).with_name(language).glob("*.toml"):
        phrases.table(language, path.stem)
understand("明天提醒我 call at 5", datetime.now(UTC))
# typer loads its validators only when it first parses an option.
typer_app = typer.Typer()
typer_app.command()(lambda name="": None)
typer_app(["--name", "any"], standalone_mode=False)
gc.freeze()
