PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := pip install --quiet --constraint constraints.txt
export AIRFLOW_VENV ?= $(abspath .venv-airflow)
export FAKESNOW_VENV ?= $(abspath .venv-fakesnow)
export TRINO_PREFIX ?= $(abspath .venv-trino)

export DBT_SEND_ANONYMOUS_USAGE_STATS := false
export PATH := $(abspath $(BIN)):$(PATH)

.PHONY: install demo test test-install test-postgres test-spark test-trino test-snowflake test-airflow benchmark lint schemas

install: $(VENV)/.installed

$(VENV)/.installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/$(INSTALL) --editable ".[dev]"
	touch $@

demo: install
	$(BIN)/ledgerbench-dbt demo

test: install
	$(BIN)/pytest --numprocesses auto --dist loadfile

test-postgres test-spark test-trino test-snowflake: test-%: install
	$(BIN)/$(INSTALL) --editable ".[$*]"
	$(BIN)/pytest --with $*

test-trino: $(TRINO_PREFIX)/bin/trino-server
$(TRINO_PREFIX)/bin/trino-server:
	micromamba create --yes --quiet --prefix $(TRINO_PREFIX) --channel conda-forge trino-server=434 openjdk=17

# fakesnow needs an older sqlglot than ours.
test-snowflake: $(FAKESNOW_VENV)/bin/fakesnow
$(FAKESNOW_VENV)/bin/fakesnow:
	$(PYTHON) -m venv $(FAKESNOW_VENV)
	$(FAKESNOW_VENV)/bin/pip install --quiet --no-compile "fakesnow[server]==0.12.1" duckdb==2.0.1 snowflake-connector-python==4.8.1

# Airflow gets a virtualenv of its own, as it does in production.
$(AIRFLOW_VENV)/bin/airflow:
	$(PYTHON) -m venv $(AIRFLOW_VENV)
	$(AIRFLOW_VENV)/bin/pip install --quiet apache-airflow==3.3.2

test-airflow: install $(AIRFLOW_VENV)/bin/airflow
	$(BIN)/pytest --with airflow

test-install: install
	$(BIN)/pytest --with install

benchmark: install
	$(BIN)/python -m benchmarks.speed $(ARGS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

schemas: install
	$(BIN)/python -m ledgerbench_adapter.formats.schemas docs/schemas
