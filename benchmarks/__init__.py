"""Whole processes, timed side by side in one run. `python -m benchmarks [NAME...]` runs some or all."""
