"""The engine for the tables' patterns.

A tick with one new sentence compiles some 100 KB of them. That takes Python's `re` longer than all
the rest of the tick, and PCRE2 a few milliseconds.
"""

import re
from typing import cast

import pcre2


def compiled(source: str) -> re.Pattern[str]:
    """It behaves as `re.compile(source, re.ASCII)` does.

    One pattern may take 64 KB once compiled, so a very long rule must be split.
    """
    return cast(re.Pattern[str], pcre2.compile(source, pcre2.ASCII, jit=False))
