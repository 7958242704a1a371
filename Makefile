PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

TABLE_3 := cal500 emotions birds medical langlog enron scene yeast
PAPER := $(TABLE_3) extra-baselines as-published dd bridges glass ablation sensitivity convergence

.PHONY: run test reproduce benchmark

run: $(VENV)/installed
	$(BIN)/wrapfs run configs/emotions.yaml

test: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -q -n auto

reproduce: $(VENV)/installed
	$(BIN)/wrapfs run $(PAPER:%=configs/%.yaml) --out results/paper --skip-unavailable
	$(BIN)/wrapfs report results/paper --out results/paper/report
	$(BIN)/python scripts/verdict.py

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
