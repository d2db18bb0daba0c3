PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable

.PHONY: demo test lint install

demo: install
	$(BIN)/trseceval demo

test: .venv/dev
	$(BIN)/pytest --numprocesses 2

lint: .venv/dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

install: .venv/product

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or newer is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/product: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing into .venv (about a minute the first time)"
	@$(INSTALL) . && touch $@

.venv/dev: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing into .venv, with the test tools (about two minutes the first time)"
	@$(INSTALL) '.[dev]' && touch $@ .venv/product
