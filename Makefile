PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

# The newest Python that the dependencies have wheels for.
NEWEST_PYTHON ?= python3.14

# What leans most on the libraries: video, cameras, TLS, the networks, each method's saved models, and the command line.
QUICK_TESTS = tests/video tests/test_threads.py tests/storage/test_saved_models.py \
	tests/tracking/test_conditioning.py tests/cli/test_track.py tests/cli/test_bad_input.py::test_a_repeated_option_is_refused

.PHONY: demo test test-lowest test-newest lint benchmarks

demo: $(VENV)/.installed
	$(BIN)/handcue demo

test: $(VENV)/.installed-dev
	$(BIN)/pytest -n 3 --dist loadfile

test-lowest: $(VENV)/.installed-dev
	$(call quick_tests,$(VENV)-lowest,$(BIN)/python,lowest-direct)

test-newest: $(VENV)/.installed-dev
	$(call quick_tests,$(VENV)-newest,$(NEWEST_PYTHON),highest)

# In a fresh environment $(1) of the Python $(2), with uv's resolution $(3). Nothing may need a compiler.
define quick_tests
$(BIN)/uv venv --quiet --clear --python $(2) $(1)
$(BIN)/uv pip install --quiet --python $(1) --resolution $(3) --only-binary :all: --requirements pyproject.toml --extra all
$(BIN)/uv pip install --quiet --python $(1) hypothesis psutil pytest
PYTHONPATH=$(CURDIR)/src $(1)/bin/pytest --quiet $(QUICK_TESTS)
endef

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmarks: $(VENV)/.installed
	$(BIN)/python -m benchmarks

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@ $(VENV)/.installed
