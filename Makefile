PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip install --quiet --constraint constraints.txt
# The tests start hundreds of Pythons, which must not each compile the source again. Two processes
# already fill two cores, so the libraries' own threads would only spin while they wait.
PYTEST := PYTHONDONTWRITEBYTECODE= OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 \
	$(BIN)/pytest --numprocesses 2 --dist loadgroup --no-loadscope-reorder

.PHONY: help run serve test test-fast lint docs format stubs pins keys starter starter-predictor starter-senses benchmarks

help: ## List the tasks
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "%-18s %s\n", $$1, $$2}' Makefile

run: $(VENV)/installed ## Print the prediction for "solution"
	@$(BIN)/polyseme predict solution

serve: $(VENV)/installed ## Run the gateway and the services; ARGS="--http-port 8080" passes options
	@$(BIN)/polyseme download >/dev/null || true
	@exec $(BIN)/polyseme serve $(ARGS)

test: $(VENV)/installed-dev ## Run every test; ARGS="tests/contract -k http" runs some
	$(PYTEST) $(ARGS)

test-fast: $(VENV)/installed-dev ## Run the unit tests, which need no Ray, PyTorch or network
	$(PYTEST) tests/unit $(ARGS)

lint: $(VENV)/installed-dev ## Check style, types, the direction of imports, and the stubs
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python scripts/generate_stubs.py --check

docs: $(VENV)/installed-dev ## Build the manual and the API reference into build/site; a warning fails it
	$(BIN)/mkdocs build

format: $(VENV)/installed-dev ## Format the code, and fix what ruff can
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .

stubs: $(VENV)/installed-dev ## Compile protos/ after a change to the API
	$(BIN)/python scripts/generate_stubs.py

pins: $(VENV)/installed-dev ## Update constraints.txt after a change to the dependencies
	$(BIN)/uv pip compile pyproject.toml --quiet --extra dev --universal --python-version 3.11 \
		--no-annotate --no-header --output-file constraints.txt

keys: docker/.env k8s/base/keys.env ## Make keys for Compose and for Kubernetes, unless they exist

docker/.env k8s/base/keys.env:
	@umask 077; for name in API METRICS; do \
		echo "POLYSEME_$${name}_KEY=$$($(PYTHON) -c 'import secrets; print(secrets.token_hex())')"; \
	done > $@
	@echo "Wrote $@"

starter: $(VENV)/installed-dev ## Rebuild the starter model: DATA=folder, as in scripts/inventory/README.md
	$(BIN)/python -m scripts.build_starter "$(or $(DATA),$(error Set DATA to a folder))"

starter-predictor: $(VENV)/installed-dev ## Refit the starter's predictor, and keep its vectors
	$(BIN)/python -m scripts.build_starter --only predictor

starter-senses: $(VENV)/installed-dev ## Build the starter's inventory again, and keep its vectors: DATA=folder
	$(BIN)/python -m scripts.build_starter --only senses "$(or $(DATA),$(error Set DATA to a folder))"

benchmarks: $(VENV)/installed-dev ## Measure against the peers: DATA=folder, as in docs/benchmarks.md
	$(BIN)/python -m benchmarks "$(or $(DATA),$(error Set DATA to a folder))" $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing into $(VENV), which takes a minute or two." >&2
	@$(PIP) --editable .
	@touch $@

$(VENV)/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) --editable ".[dev]"
	@touch $@ $(VENV)/installed
