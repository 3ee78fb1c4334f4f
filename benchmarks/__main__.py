import compileall
import os
import platform
import sys
import tempfile
from pathlib import Path

import heartbeat
from benchmarks import history, memories, screening, sweeps, ticks, tokens, transcripts

ALL = {
    module.__name__.rpartition(".")[2]: module
    for module in (ticks, history, transcripts, memories, sweeps, tokens, screening)
}

if unknown := set(sys.argv[1:]) - set(ALL):
    sys.exit(f"there is no benchmark {', '.join(unknown)}; use: {', '.join(ALL)}")
# As pip does for an ordinary install, and did for the peer.
compileall.compile_dir(Path(heartbeat.__file__).parent, quiet=1)
print(
    f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}"
)
for name in sys.argv[1:] or ALL:
    print(f"\n## {name}: {ALL[name].__doc__}\n", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        ALL[name].run(Path(folder))
