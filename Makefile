PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: run test lint check graph

run: $(INSTALLED)
ifdef REPO
	@$(BIN)/loopdiscovery discover "$(REPO)" $(ARGS)
else
# The example is copied out, since inside this checkout it would be read as a part of this repository.
	@example=$$(mktemp -d) && trap 'rm -rf "$$example"' EXIT && cp -R fixtures/repos/orchard "$$example" && \
		git init -q "$$example/orchard" && cd "$$example/orchard" && "$(CURDIR)/$(BIN)/loopdiscovery" discover $(ARGS)
endif

test: $(INSTALLED)
	$(BIN)/pytest -q -n auto

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

check: $(INSTALLED)
	$(BIN)/loopdiscovery check $(ARGS)

graph: $(INSTALLED)
	$(BIN)/loopdiscovery graph --output docs/doc-graph.mmd $(ARGS)

$(INSTALLED): pyproject.toml
	@echo "Installing into .venv" >&2
	@$(PYTHON) -m venv .venv
	@$(BIN)/pip install --quiet --disable-pip-version-check --editable ".[dev]" >&2
	@touch $@
