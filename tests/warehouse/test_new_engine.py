"""An engine takes one class and a line in the registry. This one is made up, over SQLite."""

import sqlite3
from datetime import date
from types import SimpleNamespace

import pytest

from ledgerbench_adapter.errors import InputError, QueryError
from ledgerbench_adapter.gold.expressions import time_bound, with_true_division
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.warehouse.dbt_adapter import AdapterWarehouse
from ledgerbench_adapter.warehouse.engines import ENGINES
from ledgerbench_adapter.warehouse.gate import admit
from ledgerbench_adapter.warehouse.profile import Target, connect

PROFILE = SimpleNamespace(credentials=SimpleNamespace(type="pebble"), target_name="dev")
TARGET = Target(PROFILE, None, None)


class PebbleWarehouse(AdapterWarehouse):
    adapter_type, dialect = "pebble", "sqlite"
    fraction = "CAST({} AS REAL)"
    compares_timestamps_with_dates = False
    refused_functions = ("load_extension",)
    driver_variables = ("GRAVEL_LOGIN",)

    def open_handle(self):
        return sqlite3.connect(":memory:")


@pytest.fixture
def registered():
    ENGINES.append(PebbleWarehouse)
    yield
    ENGINES.remove(PebbleWarehouse)


def test_it_is_unknown_until_it_is_registered():
    with pytest.raises(InputError, match=r"'pebble', which is not supported.*duckdb"):
        connect(TARGET)


def test_gold_is_written_its_way_and_runs_on_it(registered):
    half, day = with_true_division("1 / 2", "sqlite"), time_bound(date(2024, 3, 1), "sqlite")
    warehouse = connect(TARGET)
    assert warehouse.query(f"select {half}, {day}").rows == (("0.5", "2024-03-01"),)
    with pytest.raises(QueryError, match="no such table"):
        warehouse.query("select * from nowhere")
    warehouse.close()


def test_the_gate_refuses_its_functions(registered):
    with pytest.raises(QueryError, match="load_extension is not allowed"):
        admit("select load_extension('x')", Project("quarry", "sqlite"))


def test_its_credentials_are_withheld_from_agents(registered, monkeypatch):
    for name in ("GRAVEL_LOGIN", "PEBBLE_TOKEN", "PEBBLE_REGION"):
        monkeypatch.setenv(name, "some-value")
    withheld = TARGET.credential_variables()
    assert {"GRAVEL_LOGIN", "PEBBLE_TOKEN"} <= withheld
    assert "PEBBLE_REGION" not in withheld
