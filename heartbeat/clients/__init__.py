"""Everything beyond the home: HTTP, child processes, models, feeds and platforms."""
