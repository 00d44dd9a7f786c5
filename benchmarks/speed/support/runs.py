"""The cost of `grade`, and of the same queries on DuckDB alone. Each wants a fresh process."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest.mock import patch

import duckdb

from benchmarks.speed.support.meters import Cost, in_fresh_process, metered
from ledgerbench_adapter import Settings, grade
from ledgerbench_adapter.gold import aggregates
from ledgerbench_adapter.warehouse.engines.duckdb import DuckDBWarehouse


@dataclass(frozen=True)
class Graded:
    cost: Cost
    queries: list[str]
    """All that the run sent to the warehouse."""
    compiles: list[tuple[Any, ...]]
    """The arguments of each call to MetricFlow."""


def graded(settings: Settings) -> Graded:
    queries: list[str] = []
    compiles: list[tuple[Any, ...]] = []
    query, compile_metric = DuckDBWarehouse.query, aggregates.compile_metric

    def noted_query(warehouse: DuckDBWarehouse, sql: str, **limits: Any) -> Any:
        queries.append(sql)
        return query(warehouse, sql, **limits)

    def noted_compile(*arguments: Any) -> str:
        compiles.append(arguments)
        return compile_metric(*arguments)

    with (
        patch.object(DuckDBWarehouse, "query", noted_query),
        patch.object(aggregates, "compile_metric", noted_compile),
        metered() as cost,
    ):
        run = grade(settings)
    if run.exit_status or not any(verdict.ran_fine for verdict in run.verdicts):
        raise RuntimeError(f"The run in {run.folder} did not do the work to be measured.")
    return Graded(cost, queries, compiles)


def executed(company: Path, queries: list[str]) -> Cost:
    with metered() as cost, duckdb.connect(company / "company.duckdb", read_only=True) as engine:
        engine.execute("set timezone = 'UTC'")
        for sql in queries:
            with suppress(duckdb.Error):
                engine.execute(sql).fetchall()
    return cost


def graded_when_compiled(settings: Settings) -> Graded:
    """In a fresh process, and again if the first run had to fill the cache of compiled SQL."""
    run = in_fresh_process(graded, settings)
    return in_fresh_process(graded, settings) if run.compiles else run
