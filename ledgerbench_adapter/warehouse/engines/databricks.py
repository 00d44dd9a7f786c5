"""Databricks: a tagged session, and a time limit that also holds on all-purpose clusters."""

import json
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import copy
from importlib import import_module
from itertools import takewhile
from typing import Any

from ledgerbench_adapter import limits
from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.project.model import Relation
from ledgerbench_adapter.warehouse.dbt_adapter import (
    QUERY_TAG,
    AdapterWarehouse,
    cursor_of,
    read_cursor,
    whole_seconds,
)
from ledgerbench_adapter.warehouse.engines.spark import SparkWarehouse


class DatabricksWarehouse(AdapterWarehouse):
    adapter_type = dialect = "databricks"
    metricflow = SparkWarehouse.metricflow
    to_local_time = SparkWarehouse.to_local_time
    refused_functions = ("(try_)?secret|remote_query",)
    driver_variables = ("DATABRICKS_CONFIG_FILE",)
    escape_string_prefix = ""
    column_type_sql = "full_data_type"

    @classmethod
    def check_text(cls, sql: str) -> None:
        SparkWarehouse.check_text(sql)

    def open_handle(self) -> Any:
        adapter = import_module("dbt.adapters.databricks.connections")
        own = copy(self.credentials)
        tags = json.loads(getattr(own, "query_tags", None) or "{}")
        own.query_tags = json.dumps(tags | {"tool": QUERY_TAG})
        connection = adapter.DatabricksDBTConnection(self.adapter_type, QUERY_TAG, own)
        connection.http_path = own.http_path
        # The adapter sends tags only for a connection that has a context.
        connection._query_header_context = adapter.QueryContextWrapper()
        return adapter.DatabricksConnectionManager.open(connection).handle

    def limit_statements(self, timeout_s: float, max_rows: int) -> Sequence[str]:
        return ("set time zone 'UTC'", f"set statement_timeout = {whole_seconds(timeout_s)}")

    def fetch(self, handle: Any, sql: str, timeout_s: float, max_rows: int) -> Table:
        # dbt's wrapper has no cursor to cancel until the query has ended, so go to the driver's.
        with cursor_of(handle._conn) as cursor:
            for statement in self.limit_statements(timeout_s, max_rows):
                cursor.execute(statement)
            # Only a SQL warehouse obeys `statement_timeout`.
            watchdog = threading.Timer(timeout_s, _cancel, [cursor])
            watchdog.start()
            try:
                # The driver downloads ahead, so the cap goes in the query. No command can stand
                # in brackets, either.
                cursor.execute(f"({sql}\n) limit {max_rows + 1}")
                return read_cursor(cursor, max_rows)
            finally:
                watchdog.cancel()

    def column_rows(
        self, database: str | None, relations: Sequence[Relation]
    ) -> Iterator[Sequence[Any]]:
        if database and database.lower() != "hive_metastore":
            yield from super().column_rows(database, relations)
            return
        # Only Unity Catalog has an information_schema.
        for relation in relations:
            with suppress(QueryError):
                for name, data_type, *_ in self._describe(relation):
                    yield relation.schema, relation.identifier, name, data_type

    def _describe(self, relation: Relation) -> Iterator[Sequence[Any]]:
        def describe(handle: Any) -> Table:
            with cursor_of(handle._conn) as cursor:
                cursor.execute(f"describe table {relation.sql_name}")
                return read_cursor(cursor, limits.MAX_RESULT_ROWS)

        self.query_count += 1
        # After a heading, the partition columns are listed again.
        return takewhile(lambda row: row[0] and row[1], self.with_connection(describe).rows)


def _cancel(cursor: Any) -> None:
    with suppress(Exception):
        cursor.cancel()
