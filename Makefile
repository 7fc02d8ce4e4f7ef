# Each target sets up .venv by itself. To choose the interpreter: make PYTHON=python3.12 test
PYTHON ?= $(shell for python in python3 python3.14 python3.13 python3.12 python3.11; do \
	$$python -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$python && break; done)
BIN = .venv/bin

.PHONY: demo test test-slow test-all test-long test-lowest lint check bench docs

demo: .venv/.app
	$(BIN)/estocade demo

test: .venv/.test
	$(BIN)/pytest -n auto -m 'not slow'

test-slow: .venv/.test
	$(BIN)/pytest -n auto -m slow

test-all: test test-slow

test-long: .venv/.test
	ESTOCADE_LONG_TESTS=1 $(BIN)/pytest -n auto

# The quick tests, and the slow ones that lean most on a dependency, with the oldest versions that we allow.
# OLDEST_PYTHON names the interpreter, which should be 3.11.0.
OLDEST_PYTHON ?= $(BIN)/python
test-lowest: | $(BIN)/pip
	$(OLDEST_PYTHON) -m venv --clear .venv/lowest
	$(BIN)/python tests/lowest_versions.py > .venv/lowest/constraints.txt
	.venv/lowest/bin/pip install --quiet --constraint .venv/lowest/constraints.txt --editable '.[test]'
	.venv/lowest/bin/pytest -n auto -m 'not slow'
	.venv/lowest/bin/pytest -n auto -m slow tests/test_command_line.py tests/test_demo.py tests/stream/test_serve.py

lint: .venv/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

check: lint test

bench: .venv/.test
	$(BIN)/python -m tests.bench

docs: .venv/.test
	$(BIN)/python -m docs.reference
	$(BIN)/python -m docs.examples
	$(BIN)/python -m docs.screenshots

$(BIN)/pip:
	@$(or $(PYTHON),false) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || { \
		echo "Estocade needs Python 3.11 or later. Install it (Debian, Ubuntu: sudo apt install python3 python3-venv;"; \
		echo "macOS: brew install python), or name it: make PYTHON=/path/to/python3.11"; exit 1; }
	@$(PYTHON) -m venv .venv || { rm -rf .venv; \
		echo "This Python cannot make a virtual environment. On Debian or Ubuntu: sudo apt install python3-venv"; exit 1; }

.venv/.app: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/.test .venv/.lint: .venv/.%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[$*]'
	@touch $@
