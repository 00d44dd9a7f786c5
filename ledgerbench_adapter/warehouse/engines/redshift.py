"""Redshift: each query is a server-side cursor in a read-only transaction that is rolled back."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from time import monotonic
from typing import Any
from uuid import uuid4

from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.project.model import Relation
from ledgerbench_adapter.warehouse.dbt_adapter import QUERY_TAG, AdapterWarehouse, cursor_of
from ledgerbench_adapter.warehouse.engines.postgres import read_server_cursor, time_limit


class RedshiftWarehouse(AdapterWarehouse):
    adapter_type = dialect = "redshift"
    metricflow = ("REDSHIFT", "redshift.RedshiftSqlPlanRenderer")
    # A decimal would keep too few places.
    fraction = "CAST({} AS DOUBLE PRECISION)"
    to_local_time = ("CONVERT_TIMEZONE('UTC', :zone, :at)", ":at AT TIME ZONE :zone")
    shared_variables = ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN")
    creates_schema_in_database = False

    def open_handle(self) -> Any:
        handle = super().open_handle()
        handle.commit()
        # Otherwise the driver begins each transaction itself, and not as read-only.
        handle.autocommit = True
        self._use_schema(handle)
        return handle

    def session_statements(self) -> Sequence[str]:
        # A group in the profile chooses a queue, so it stays.
        group = getattr(self.credentials, "query_group", None) or QUERY_TAG
        return (f"set query_group to {self.text(group)}", "set timezone to 'UTC'")

    def fetch(self, handle: Any, sql: str, timeout_s: float, max_rows: int) -> Table:
        deadline = monotonic() + timeout_s
        # The driver remembers a statement's columns by its text, so no two fetches may read alike.
        name = f"result_{uuid4().hex}"
        with cursor_of(handle) as cursor:
            try:
                cursor.execute("begin read only")
                cursor.execute(time_limit(timeout_s))
                cursor.execute(f"declare {name} cursor for\n{sql}")
                return read_server_cursor(cursor, name, deadline, max_rows)
            finally:
                with suppress(Exception):
                    cursor.execute("rollback")

    def reason(self, error: Exception) -> str:
        # The driver passes on the fields of the server's error, of which M is the message.
        fields = error.args[0] if error.args else None
        return str(fields["M"]) if isinstance(fields, dict) and "M" in fields else str(error)

    def column_rows(
        self, database: str | None, relations: Sequence[Relation]
    ) -> Iterator[Sequence[Any]]:
        # Unlike information_schema, both have late-binding views and external tables.
        if database is None or self.is_own_database(database):
            schema, source = "table_schema", "svv_columns where"
        else:
            name = self.text(database.lower())
            schema, source = "schema_name", f"svv_all_columns where database_name = {name} and"
        yield from self.catalogue(
            f"select {schema}, table_name, column_name, data_type from {source} "
            f"{self.among(relations, schema, 'table_name')} order by ordinal_position"
        )

    def _use_schema(self, handle: Any) -> None:
        # Where every model has a custom schema, dbt never creates the target's own.
        with suppress(Exception), cursor_of(handle) as cursor:
            cursor.execute(f"set search_path to {self.quoted(self.credentials.schema)}, public")
