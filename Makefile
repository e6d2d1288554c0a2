PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench pictures

run: .venv/app-installed
	$(BIN)/qball app $(ARGS)

test: .venv/dev-installed
	$(BIN)/pytest -n 2 --dist loadgroup $(ARGS)

lint: .venv/dev-installed node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx tsc -p jsconfig.json

bench: .venv/dev-installed
	$(BIN)/python -m benchmarks $(ARGS)

pictures: .venv/dev-installed
	$(BIN)/python -m tests.browser.pictures

$(BIN)/python:
	@$(PYTHON) .ci/check_platform.py
	$(PYTHON) -m venv .venv

.venv/app-installed: pyproject.toml constraints.txt | $(BIN)/python
	@$(BIN)/python .ci/check_platform.py
	$(BIN)/pip install -c constraints.txt -e .
	touch $@

.venv/dev-installed: .venv/app-installed
	$(BIN)/pip install -c constraints.txt -e ".[dev]"
	touch $@

node_modules/.package-lock.json: package.json
	npm install --no-audit --no-fund
