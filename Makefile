# Needs only Python 3.11 or newer. Everything is installed into .venv.
PYTHON ?= $(shell command -v python3.11 || command -v python3 || echo python)
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALL ?= $(BIN)/python -m pip install --quiet
# More workers than two cores have, since the browser tests mostly wait.
PYTEST := pytest -n 4 --dist loadfile --no-loadscope-reorder $(ARGS)
# The tests' arrays are small, and numpy's idle threads would take the other workers' time.
test test-slow test-browsers test-oldest: export OMP_NUM_THREADS = 1

.PHONY: demo test test-slow test-browsers pictures lint test-oldest

demo: .venv/app-installed
	$(BIN)/annotation demo $(ARGS)

test: .venv/dev-installed
	$(BIN)/$(PYTEST) -m "not slow" --browsers chromium,webkit

test-slow: .venv/cross-encoder-installed
	$(BIN)/$(PYTEST) -m slow --browsers chromium,webkit

# All the desk's tests in the other two engines. Needs Firefox, geckodriver, WebKitWebDriver and Xvfb.
test-browsers: .venv/dev-installed
	$(BIN)/$(PYTEST) tests/browser -m desk --browsers firefox,webkit

# Takes the pictures of the manual anew, or only those of ARGS=rag.md. Needs Chromium.
pictures: .venv/dev-installed
	$(BIN)/python -m tests.pictures $(ARGS)

lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

# The tests, on the oldest version of each dependency that pyproject.toml allows. Needs uv.
test-oldest:
	uv venv --clear --seed --python $(PYTHON) .venv-oldest
	uv pip compile --quiet --resolution lowest-direct --extra postgres --extra assist --no-deps \
		--python .venv-oldest pyproject.toml --output-file .venv-oldest/oldest.txt
	uv pip install --python .venv-oldest --constraint .venv-oldest/oldest.txt --editable ".[dev]"
	.venv-oldest/bin/$(PYTEST)

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/app-installed: pyproject.toml | .venv/pyvenv.cfg
	$(INSTALL) --editable .
	@touch $@

.venv/dev-installed: pyproject.toml | .venv/pyvenv.cfg
	$(INSTALL) --editable ".[dev]"
	@touch $@ .venv/app-installed

# Apart from the dev extra, because torch is large.
.venv/cross-encoder-installed: .venv/dev-installed
	$(INSTALL) --editable ".[cross-encoder]"
	@touch $@
