PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
export VIRTUAL_ENV := $(abspath $(VENV))
export PYO3_PYTHON := $(BIN)/python

.PHONY: run build test test-slow lint

run: $(BIN)/python
	$(BIN)/pip install --quiet .
	$(BIN)/semframe parse --text "The house was bought by my sister."

build: $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[test,lint]'

test: build
	cargo test --locked --workspace --exclude semframe-bindings
	$(BIN)/pytest

test-slow:
	$(BIN)/semframe fetch-framenet
	$(BIN)/pytest -m slow

lint:
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- -D warnings
	$(BIN)/mypy
	$(BIN)/python -m mypy.stubtest semframe._native --allowlist .ci/stub-exceptions

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)
