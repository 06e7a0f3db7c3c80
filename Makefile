PYTHON ?= python3
BIN := .venv/bin

.PHONY: audit install check check-tools lint test

audit: install  ## Set up .venv and start the default audit
	$(BIN)/sea audit

install: .venv/.installed  ## Set up .venv, leaving the command at .venv/bin/sea

check: lint test  ## Set up .venv and run every check

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test: .venv/.installed-dev
	$(BIN)/pytest

# Runs the exported tasks in Inspect AI, lm-evaluation-harness and promptfoo (Node 22.22 or later).
check-tools: .venv/.installed-dev .venv-tools/.installed
	PATH="$(CURDIR)/.venv-tools/bin:$(CURDIR)/.venv-tools/node_modules/.bin:$$PATH" \
		$(BIN)/pytest -m tools

.venv-tools/.installed:
	$(PYTHON) -m venv .venv-tools
	.venv-tools/bin/pip install inspect-ai openai pillow 'lm-eval[api]'
	npm install --prefix .venv-tools --ignore-scripts promptfoo
	touch $@

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install -c constraints.txt -e .
	$(BIN)/python -m compileall -q sea_tui
	touch $@

.venv/.installed-dev: .venv/.installed
	$(BIN)/pip install -c constraints.txt -e '.[dev]'
	touch $@
