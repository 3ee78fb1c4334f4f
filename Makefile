PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/python -m pytest -q

.PHONY: demo test lint e2e e2e-full soak bench docs

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install -q -e '.[dev]'
	touch $@

# A whole day in seconds, in a fresh home whose logs are this folder's logs/.
demo: .venv/installed
	@rm -rf .demo && mkdir -m 700 .demo && ln -s ../logs .demo/logs
	@rm -f logs/heartbeat_*.log
	@sh examples/demo.sh $(BIN)/heartbeat .demo
	@echo && tail -n 1 logs/heartbeat_*.log

test: .venv/installed-dev
	$(PYTEST) -n auto

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Real cron, ntfy and espeak-ng, and installs from a wheel. Needs root on Debian.
e2e: .venv/installed-dev
	.ci/install-programs
	$(PYTEST) -n 2 -m e2e

# Real OpenClaw, Hermes and llama-server: about 2 GB of downloads.
e2e-full: .venv/installed-dev
	.ci/install-programs full
	$(PYTEST) -s -m full

soak: .venv/installed-dev
	HEARTBEAT_SOAK=1 $(PYTEST) -s tests/test_faults.py

bench: .venv/installed-dev
	$(BIN)/pip install -q -e '.[bench]'
	$(BIN)/python -m benchmarks

docs: .venv/installed-dev
	$(BIN)/python -m tests.support.reference > docs/commands.md
