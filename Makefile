PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test bench animation

run: .venv/.app
	$(BIN)/qlearning app $(ARGS)

test: .venv/.test
	scripts/install-chromium $(BIN)/python
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -q -n 2 --dist worksteal $(ARGS)

bench: .venv/.bench
	scripts/install-chromium $(BIN)/python
	$(BIN)/python -m benchmarks $(ARGS)

animation: .venv/.test
	scripts/install-chromium $(BIN)/python
	$(BIN)/python -m scripts.record_animation

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.app: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.test .venv/.bench: .venv/.%: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	touch $@
