PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test benchmark

run: $(VENV)/installed
	$(BIN)/wrapfs run configs/emotions.yaml

test: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -q -n auto

benchmark: $(VENV)/installed-bench
	$(BIN)/python -m benchmarks.wrap_search
	$(BIN)/python -m benchmarks.baselines
	$(BIN)/python -m benchmarks.selectors

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	touch $@

$(VENV)/installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[$*]'
	touch $@ $(VENV)/installed
