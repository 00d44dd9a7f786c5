"""A Spark server, reached by dbt-spark's methods `thrift`, `http` and `odbc`."""

import math
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from functools import partial
from typing import Any

from ledgerbench_adapter import limits
from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.project.model import Relation
from ledgerbench_adapter.warehouse.base import ColumnType
from ledgerbench_adapter.warehouse.cells import to_table
from ledgerbench_adapter.warehouse.dbt_adapter import QUERY_TAG, AdapterWarehouse, cursor_of
from ledgerbench_adapter.warehouse.statement import single_query

# No parquet.`path` in place of a table, and no ${env:NAME} filled in.
GUARD_SETTINGS = {"spark.sql.runSQLOnFiles": "false", "spark.sql.variable.substitute": "false"}
_NOT_BUILT = ("TABLE_OR_VIEW_NOT_FOUND", "SCHEMA_NOT_FOUND", "Table or view not found")


class SparkWarehouse(AdapterWarehouse):
    adapter_type = dialect = "spark"

    def open_handle(self) -> Any:
        # dbt's wrapper can only fetch every row, and polls in steps of seconds.
        handle = super().open_handle().handle
        with cursor_of(handle) as cursor:
            try:
                cursor.execute(f"use {self.quoted(self.credentials.schema)}")
            except Exception as error:
                # Where every model has a custom schema, dbt never creates the target's own.
                if "SCHEMA_NOT_FOUND" not in str(error):
                    raise
        return handle

    def session_statements(self) -> Sequence[str]:
        settings = GUARD_SETTINGS | {"spark.sql.thriftServer.interruptOnCancel": "true"}
        return [f"set {name}={value}" for name, value in settings.items()]

    def limit_statements(self, timeout_s: float, max_rows: int) -> Sequence[str]:
        return [f"set spark.sql.thriftServer.queryTimeout={math.ceil(timeout_s)}s"]

    def fetch(self, handle: Any, sql: str, timeout_s: float, max_rows: int) -> Table:
        # The server collects the whole result before it sends a row.
        capped = f"/* {QUERY_TAG} */ {only_a_query(sql)} limit {max_rows + 1}"
        return self._execute(handle, capped, timeout_s, max_rows)

    def columns(self, relations: Sequence[Relation]) -> dict[str, list[ColumnType]]:
        def rows_of(sql: str) -> Sequence[Sequence[Any]]:
            self.query_count += 1
            seconds, rows = limits.OWN_QUERY_SECONDS, limits.MAX_CATALOGUE_ROWS
            run = partial(self._execute, sql=sql, timeout_s=seconds, max_rows=rows)
            return self.with_connection(run).rows

        return describe_tables(relations, rows_of)

    def _execute(self, handle: Any, sql: str, timeout_s: float, max_rows: int) -> Table:
        with cursor_of(handle) as cursor:
            try:
                for statement in (*self.limit_statements(timeout_s, max_rows), sql):
                    cursor.execute(statement)
                rows = cursor.fetchmany(max_rows + 1)
            except Exception as error:
                # PyHive's message is the server's whole response, Java stack included.
                status = getattr(next(iter(error.args), None), "status", None)
                if message := getattr(status, "errorMessage", None):
                    error.args = (message.strip().partition("\n")[0],)
                raise
            names, types = zip(*(column[:2] for column in cursor.description), strict=True)
            return to_table(names, (_with_dates(row, types) for row in rows), max_rows)


def only_a_query(sql: str) -> str:
    """Spark runs a command as soon as it has parsed it, but only a query may stand in brackets."""
    return f"({single_query(sql, 'spark')}\n)"


def describe_tables(
    relations: Sequence[Relation], rows_of: Callable[[str], Sequence[Sequence[Any]]]
) -> dict[str, list[ColumnType]]:
    """Spark has no information_schema."""
    found = {}
    for relation in relations:
        try:
            found[relation.id] = list(_columns(rows_of(f"describe table {relation.sql_name}")))
        except QueryError as error:
            if not any(sign in str(error) for sign in _NOT_BUILT):
                raise QueryError(f"{relation.sql_name} cannot be described: {error}") from error
    return found


def _columns(rows: Sequence[Sequence[Any]]) -> Iterator[ColumnType]:
    for name, data_type, *_ in rows:
        # A heading, after which the partition columns come again.
        if not data_type:
            return
        yield name, data_type


def _with_dates(row: Sequence[Any], types: Sequence[object]) -> list[object]:
    """PyHive leaves dates as text."""
    return [
        date.fromisoformat(cell) if cell and kind == "DATE_TYPE" else cell
        for cell, kind in zip(row, types, strict=True)
    ]
