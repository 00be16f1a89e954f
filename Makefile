PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test check requirements

run: .venv/ready
	$(BIN)/swarmfit

test: .venv/ready-dev
	$(BIN)/pytest -n 2 --dist loadfile --no-loadscope-reorder

check: .venv/ready-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Pins for every platform and every supported Python, from the dependencies in pyproject.toml.
requirements: .venv/ready-dev
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-annotate --no-header pyproject.toml > .venv/pins
	{ echo "# Generated from pyproject.toml by: make requirements"; cat .venv/pins; echo "-e ."; } > requirements.txt

.venv/ready: requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

.venv/ready-dev: .venv/ready pyproject.toml
	$(BIN)/python -m pip install --quiet -e ".[dev]"
	touch $@
