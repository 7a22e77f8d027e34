PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: run test test-quick lint setup environment

run: setup
	$(BIN)/dqi app

test: environment
	$(BIN)/python -m pytest

test-quick: environment
	$(BIN)/python -m pytest -m "not browser and not slow"

lint: environment
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The app works without FrameNet's definitions, and the tests do not read them.
setup: environment
	@$(BIN)/dqi download framenet || echo "Set-up goes on without the definitions of frames."

# An interpreter that the user names replaces the one that made .venv.
environment:
	@$(PYTHON) install.py $(if $(filter file,$(origin PYTHON)),,--this-python)
	@$(MAKE) --silent --no-print-directory $(BIN)/models-ready

# This loads every model, so it runs again only after an install or a change of the models.
$(BIN)/models-ready: $(wildcard .venv/installed assets/parser/* assets/models/*/*)
	@$(BIN)/dqi download models
	@touch $@
