"""PostgreSQL: each query is a server-side cursor in a read-only transaction that is rolled back."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from time import monotonic
from typing import Any

from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.project.model import Relation
from ledgerbench_adapter.warehouse.cells import to_table
from ledgerbench_adapter.warehouse.dbt_adapter import QUERY_TAG, AdapterWarehouse, cursor_of

_BATCH_ROWS = 500
# SQLSTATE: a lost connection, a server that is shutting down or full, an I/O error.
_OUTAGES = ("08", "57P", "53300", "58")


class PostgresWarehouse(AdapterWarehouse):
    adapter_type = dialect = "postgres"

    def open_handle(self) -> Any:
        handle = super().open_handle()
        # Keeps the profile's `role`, which dbt sets in a transaction that it leaves open.
        handle.commit()
        handle.set_session(readonly=True, autocommit=False)
        return handle

    def limit_statements(self, timeout_s: float, max_rows: int) -> Sequence[str]:
        # All local to the transaction, so that they hold behind a connection pooler too.
        others = self.credentials.search_path or "public"
        path = self.text(f"{self.quoted(self.credentials.schema)}, {others}")
        return (
            _time_limit(timeout_s),
            f"set local application_name = '{QUERY_TAG}'",
            "set local time zone 'UTC'",
            # The server must end a string where the gate's parser did.
            "set local standard_conforming_strings = on",
            "set local cursor_tuple_fraction = 1",
            f"select pg_catalog.set_config('search_path', {path}, true)",
        )

    def fetch(self, handle: Any, sql: str, timeout_s: float, max_rows: int) -> Table:
        deadline = monotonic() + timeout_s
        try:
            with cursor_of(handle) as cursor:
                cursor.execute("; ".join(self.limit_statements(timeout_s, max_rows)))
                cursor.execute(f"declare result no scroll cursor for\n{sql}")
                cursor.execute("fetch forward 0 from result")
                names = [column[0] for column in cursor.description]
                return to_table(names, _rows(cursor, deadline, max_rows + 1), max_rows)
        finally:
            with suppress(Exception):
                handle.rollback()

    def is_outage(self, handle: Any, error: Exception) -> bool:
        return bool(handle.closed) or (getattr(error, "pgcode", None) or "").startswith(_OUTAGES)

    def column_rows(
        self, database: str | None, relations: Sequence[Relation]
    ) -> Iterator[Sequence[Any]]:
        if database and database.lower() != self.credentials.database.lower():
            return
        # information_schema leaves out materialized views.
        yield from self.catalogue(
            "select n.nspname, c.relname, a.attname, format_type(a.atttypid, a.atttypmod) "
            "from pg_attribute a join pg_class c on c.oid = a.attrelid "
            "join pg_namespace n on n.oid = c.relnamespace "
            "where a.attnum > 0 and not a.attisdropped and c.relkind in ('r', 'p', 'v', 'm', 'f') "
            "and has_schema_privilege(n.oid, 'usage') "
            "and has_column_privilege(c.oid, a.attnum, 'select') "
            f"and {self.among(relations, 'n.nspname', 'c.relname')} order by a.attnum"
        )


def _rows(cursor: Any, deadline: float, wanted: int) -> Iterator[Sequence[object]]:
    while wanted > 0:
        size = min(wanted, _BATCH_ROWS)
        # The server times each fetch apart, so each gets only the time that is left.
        cursor.execute(_time_limit(deadline - monotonic()))
        cursor.execute(f"fetch forward {size} from result")
        batch = cursor.fetchall()
        yield from batch
        wanted = wanted - size if len(batch) == size else 0


def _time_limit(seconds: float) -> str:
    return f"set local statement_timeout = {max(1, math.ceil(seconds * 1000))}"
