"""What the forked commands would each spend most of their time loading."""

import gc
import importlib
import pkgutil

import heartbeat
import tests.support.command  # noqa: F401
from heartbeat.language import phrases, text
from heartbeat.outside import http

for module in pkgutil.walk_packages(heartbeat.__path__, "heartbeat."):
    importlib.import_module(module.name)
for library in ("dateutil.parser", "pydantic", "zstandard", "tempfile", "gzip", "httpcore"):
    importlib.import_module(library)
for name in ("signals", "screen", "similarity", "personal"):
    for key, patterns in (phrases.table("en", name) | phrases.table("zh", name)).items():
        if isinstance(patterns, list) and key not in ("same", "opposite"):
            phrases.Phrases(name).find(key, text.fold("預熱"))
http._client("127.0.0.1")
gc.freeze()
