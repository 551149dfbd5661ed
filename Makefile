# Each target sets up all that it needs in the virtual environment $(VENV).
PYTHON ?= python3
VENV ?= .venv
# One more than the cores, since many tests wait for a timeout.
TESTERS ?= $(shell $(PYTHON) -c "import os; print(min(os.cpu_count(), 8) + 1)")
BIN = $(VENV)/bin

# Every seat is a new Python process, and starts three times as fast from bytecode.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-slow lint benchmarks tools

demo: $(VENV)/installed
	$(BIN)/arena run connect4 random greedy minimax alphabeta --rounds 10

test: $(VENV)/installed-test
	$(BIN)/pytest -q -n $(TESTERS) -m "not slow"

test-slow: $(VENV)/installed-test
	$(BIN)/pytest -q -n $(TESTERS) -m slow

lint: $(VENV)/installed-test $(VENV)/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	MYPYPATH=plugins/examples/kalah $(BIN)/mypy plugins/examples/*.py plugins/examples/learning/learn.py plugins/examples/kalah/arena_kalah
	$(BIN)/mypy plugins/examples/course
	$(BIN)/lint-imports

# Only the set-up: docs/benchmarks.md has each benchmark's command.
benchmarks: $(VENV)/installed-test $(VENV)/installed-benchmarks

# What the scripts in .ci need.
tools: | $(BIN)/pip
	$(BIN)/pip install --quiet uv

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --no-compile --editable .
	touch $@

$(VENV)/installed-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --no-compile --editable ".[$*]"
	touch $@
