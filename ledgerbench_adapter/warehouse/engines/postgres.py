"""PostgreSQL: each query is a server-side cursor in a read-only transaction that is rolled back."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from time import monotonic
from typing import Any

from ledgerbench_adapter import limits
from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.project.model import Project, Relation
from ledgerbench_adapter.warehouse.cells import TOO_LARGE
from ledgerbench_adapter.warehouse.dbt_adapter import QUERY_TAG, AdapterWarehouse, cursor_of
from ledgerbench_adapter.warehouse.engines.postgres_functions import (
    refuse_outside_reads,
    refuse_volatile_calls,
)
from ledgerbench_adapter.warehouse.server_cursor import (
    milliseconds,
    read_server_cursor,
    time_limit,
)

_log = logging.getLogger("ledgerbench_adapter")
# SQLSTATE: a lost connection, a conflict with a writer or with replication, too many connections,
# a table that stays locked, a server that is shutting down, an I/O error.
_OUTAGES = ("08", "40", "53300", "55P03", "57P", "58")
# Opened this way, the server itself refuses a text that holds more than one statement.
_OPEN_CURSOR = (
    "declare result refcursor := 'result'; begin open result no scroll for execute %s; end"
)
# The driver takes in a whole row before we see it, so the server measures each. Plain SQL raises
# an error only by a failed cast. `offset 0` keeps the check behind the query's own filters.
_SIZE_CHECKED = f"""
select * from (select * from ({{sql}}
) as given offset 0) as measured
where (
  case when pg_column_size(measured.*) > {limits.MAX_ROW_BYTES} then '{TOO_LARGE}' else 'true' end
)::boolean
"""
_COULD_WRITE = """
select current_user, has_database_privilege(current_database(), 'create') or exists (
  select from pg_namespace n
  where n.nspname !~ '^(pg_|information_schema$)' and has_schema_privilege(n.oid, 'usage') and (
    n.nspname != 'public' and has_schema_privilege(n.oid, 'create') or exists (
      select from pg_class c
      where c.relnamespace = n.oid and c.relkind in ('r', 'p', 'v', 'f') and (
        has_table_privilege(c.oid, 'delete, truncate')
        or has_any_column_privilege(c.oid, 'insert, update')
      )
    )
  )
)
"""


class PostgresWarehouse(AdapterWarehouse):
    adapter_type = dialect = "postgres"

    def __init__(self, profile: Any) -> None:
        super().__init__(profile)
        [(role, could_write)] = self.catalogue(_COULD_WRITE)
        if could_write == "true":
            _log.warning(
                "The role '%s' could write to this database. Queries run read-only, but a role "
                "that can only read is safer: see docs/warehouses.md for the grants.",
                role,
            )

    def open_handle(self) -> Any:
        handle = super().open_handle()
        # Keeps the profile's `role`, which dbt sets in a transaction that it leaves open.
        handle.commit()
        handle.set_session(readonly=True, autocommit=False)
        handle.set_client_encoding("UTF8")
        return handle

    def limit_statements(self, timeout_s: float, max_rows: int) -> Sequence[str]:
        # All local to the transaction, so that they hold behind a connection pooler too.
        others = self.credentials.search_path or "public"
        path = self.text(f"{self.quoted(self.credentials.schema)}, {others}")
        return (
            time_limit(timeout_s),
            # Sooner than the time limit: waiting for someone else's lock is not the query's fault.
            f"set local lock_timeout = {milliseconds(timeout_s * 0.9)}",
            f"set local application_name = '{QUERY_TAG}'",
            "set local time zone 'UTC'",
            # The server must end a string where the gate's parser did.
            "set local standard_conforming_strings = on",
            "set local cursor_tuple_fraction = 1",
            f"select pg_catalog.set_config('search_path', {path}, true)",
        )

    def check_functions(self, sql: str, project: Project) -> None:
        def check(handle: Any) -> None:
            with self._transaction(handle, limits.OWN_QUERY_SECONDS) as cursor:
                refuse_outside_reads(cursor, sql, project)

        self.with_connection(check)

    def fetch(self, handle: Any, sql: str, timeout_s: float, max_rows: int) -> Table:
        deadline = monotonic() + timeout_s
        with self._transaction(handle, timeout_s) as cursor:
            refuse_volatile_calls(cursor, sql)
            opening = cursor.mogrify(_OPEN_CURSOR, [_SIZE_CHECKED.format(sql=sql)])
            cursor.execute("do %s", [opening.decode()])
            return read_server_cursor(cursor, "result", deadline, max_rows)

    def is_outage(self, handle: Any, error: Exception) -> bool:
        return bool(handle.closed) or (getattr(error, "pgcode", None) or "").startswith(_OUTAGES)

    def reason(self, error: Exception) -> str:
        # The whole message goes on to repeat the query and the cursor around it.
        details = getattr(error, "diag", None)
        if details is None or not details.message_primary:
            return super().reason(error)
        if TOO_LARGE in details.message_primary:
            return TOO_LARGE
        return ". ".join(filter(None, (details.message_primary, details.message_hint)))

    def column_rows(
        self, database: str | None, relations: Sequence[Relation]
    ) -> Iterator[Sequence[Any]]:
        if not self.is_own_database(database):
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

    @contextmanager
    def _transaction(self, handle: Any, timeout_s: float) -> Iterator[Any]:
        try:
            with cursor_of(handle) as cursor:
                cursor.execute("; ".join(self.limit_statements(timeout_s, limits.MAX_RESULT_ROWS)))
                yield cursor
        finally:
            with suppress(Exception):
                handle.rollback()
