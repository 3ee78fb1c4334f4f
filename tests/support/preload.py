"""What the forked commands would each spend most of their time loading."""

import gc
import importlib
import pkgutil

import heartbeat
import tests.support.command  # noqa: F401
from heartbeat.clients import transport
from heartbeat.language import phrases

for module in pkgutil.walk_packages(heartbeat.__path__, "heartbeat."):
    importlib.import_module(module.name)
for library in ("dateutil.parser", "jinja2", "compression.zstd", "tempfile", "gzip", "httpcore"):
    importlib.import_module(library)
for rules in phrases.Phrases.__subclasses__():
    for rule in rules:
        rule.find("预热")
transport._client("127.0.0.1")
gc.freeze()
