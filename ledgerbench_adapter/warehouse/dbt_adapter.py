"""A warehouse reached through the target's own dbt adapter. Each engine fills in its part."""

import logging
import math
import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from time import monotonic
from typing import Any, TypeVar

from sqlglot import exp

from ledgerbench_adapter import limits
from ledgerbench_adapter.errors import LedgerbenchError, QueryError, UnreachableError
from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.project.model import Relation
from ledgerbench_adapter.warehouse.base import ColumnType, Warehouse
from ledgerbench_adapter.warehouse.cells import to_table
from ledgerbench_adapter.warehouse.messages import without_secrets
from ledgerbench_adapter.warehouse.pool import Pool, close_quietly
from ledgerbench_adapter.warehouse.statement import single_query

QUERY_TAG = "ledgerbench-dbt"
Result = TypeVar("Result")
_log = logging.getLogger("ledgerbench_adapter")


class AdapterWarehouse(Warehouse):
    """A `handle` is what dbt's connection manager opens: for most engines, a DB-API connection.

    A subclass sets `adapter_type` and `dialect`, and overrides what it needs of the methods from
    `open_handle` to `column_rows`. Those may raise the driver's errors: they are sorted here.
    """

    max_connections = 8
    column_type_sql = "data_type"
    """A column's type, from a row of information_schema.columns."""

    def __init__(self, profile: Any) -> None:
        super().__init__()
        self.profile = profile
        self.credentials = profile.credentials
        self._pool = Pool(self._connect, self.max_connections)

    def open_handle(self) -> Any:
        from dbt.adapters.contracts.connection import Connection
        from dbt.adapters.factory import get_adapter_class_by_name

        manager = get_adapter_class_by_name(self.adapter_type).ConnectionManager
        return manager.open(Connection(self.adapter_type, QUERY_TAG, self.credentials)).handle

    def session_statements(self) -> Sequence[str]:
        """Run once on each new connection: the tag, the time zone, the default schema."""
        return ()

    def limit_statements(self, timeout_s: float, max_rows: int) -> Sequence[str]:
        """Run before each query: its limits."""
        return ()

    def fetch(self, handle: Any, sql: str, timeout_s: float, max_rows: int) -> Table:
        """Run one query. Override this where the driver would buffer the whole result."""
        with cursor_of(handle) as cursor:
            for statement in self.limit_statements(timeout_s, max_rows):
                cursor.execute(statement)
            cursor.execute(sql)
            return read_cursor(cursor, max_rows)

    def is_outage(self, handle: Any, error: Exception) -> bool:
        """Unless an engine knows better: the network failed, or no query at all works now."""
        if any(isinstance(cause, OSError | EOFError) for cause in causes(error)):
            return True
        try:
            self.fetch(handle, "select 1", 60, 1)
        except Exception:
            return True
        return False

    def reason(self, error: Exception) -> str:
        # dbt's errors keep the text in `msg`, and put a heading before it when printed.
        return str(getattr(error, "msg", None) or error) or type(error).__name__

    def column_rows(
        self, database: str | None, relations: Sequence[Relation]
    ) -> Iterator[Sequence[Any]]:
        """Schema, table, column and type, in column order, for relations of one database."""
        # As dbt spells it: whether it is quoted decides its case on some engines.
        catalog = exp.to_table(relations[0].sql_name, dialect=self.dialect).args.get("catalog")
        prefix = f"{catalog.sql(self.dialect)}." if catalog else ""
        yield from self.catalogue(
            f"select table_schema, table_name, column_name, {self.column_type_sql} "
            f"from {prefix}information_schema.columns "
            f"where {self.among(relations, 'table_schema', 'table_name')} order by ordinal_position"
        )

    def columns(self, relations: Sequence[Relation]) -> dict[str, list[ColumnType]]:
        by_database: dict[str | None, list[Relation]] = defaultdict(list)
        for relation in relations:
            by_database[relation.database].append(relation)
        found = {}
        for database, members in by_database.items():
            tables: dict[tuple[str, str], list[ColumnType]] = defaultdict(list)
            for schema, table, column, kind in self._readable_rows(database, members):
                tables[schema, table].append((column, kind))
            any_case = {(s.lower(), t.lower()): columns for (s, t), columns in tables.items()}
            for relation in members:
                schema, table = relation.schema, relation.identifier
                if own := tables.get((schema, table)) or any_case.get(
                    (schema.lower(), table.lower())
                ):
                    found[relation.id] = own
        return found

    def close(self) -> None:
        self._pool.close()

    def with_connection(self, work: Callable[[Any], Result]) -> Result:
        """Call `work` with a handle. After a dropped connection, reconnect and try once more."""
        with suppress(_Dropped):
            return self._attempt(work, fresh=False)
        # Whatever dropped this connection has probably dropped the idle ones too.
        return self._attempt(work, fresh=True)

    def catalogue(self, sql: str) -> Sequence[Sequence[Any]]:
        """The rows of a query of our own about the warehouse's structure."""
        self.query_count += 1
        seconds, rows = limits.OWN_QUERY_SECONDS, limits.MAX_CATALOGUE_ROWS
        table = self.with_connection(partial(self.fetch, sql=sql, timeout_s=seconds, max_rows=rows))
        if table.truncated:
            raise QueryError(f"the warehouse lists more than {rows:,} columns for this project")
        return table.rows

    def among(self, relations: Sequence[Relation], schema_column: str, table_column: str) -> str:
        """A condition that keeps a catalogue's rows for these relations, in any case."""
        schemas = ", ".join(sorted({self.text(each.schema.lower()) for each in relations}))
        tables = ", ".join(sorted({self.text(each.identifier.lower()) for each in relations}))
        return f"lower({schema_column}) in ({schemas}) and lower({table_column}) in ({tables})"

    def is_own_database(self, database: str | None) -> bool:
        return not database or database.lower() == (self.credentials.database or "").lower()

    def text(self, value: str) -> str:
        return exp.Literal.string(value).sql(self.dialect)

    def quoted(self, name: str) -> str:
        return exp.to_identifier(name, quoted=True).sql(self.dialect)

    def _run(self, sql: str, timeout_s: float, max_rows: int) -> Table:
        sql = single_query(sql, self.dialect)

        def timed(handle: Any) -> Table:
            started = monotonic()
            try:
                return self.fetch(handle, sql, timeout_s, max_rows)
            except Exception as error:
                if monotonic() - started >= timeout_s and not self.is_outage(handle, error):
                    raise QueryError(f"the query ran past its limit of {timeout_s:.3g} s") from None
                raise

        return self.with_connection(timed)

    def _readable_rows(
        self, database: str | None, relations: Sequence[Relation]
    ) -> Iterator[Sequence[Any]]:
        try:
            yield from self.column_rows(database, relations)
        except QueryError as error:
            if self.is_own_database(database):
                raise QueryError(f"The warehouse's columns cannot be listed: {error}") from None
            # Sources often lie in a database that the role may not read.
            _log.warning("The database %s is left out: %s", database, error)

    def _attempt(self, work: Callable[[Any], Result], *, fresh: bool) -> Result:
        with self._pool.borrow(fresh=fresh) as handle:
            try:
                return work(handle)
            except LedgerbenchError:
                raise
            except Exception as error:
                if self.is_outage(handle, error):
                    raise _Dropped(self._outage("is not answering", error)) from None
                raise QueryError(self._describe_error(error)) from None

    def _connect(self) -> Any:
        from dbt_common.context import set_invocation_context

        # dbt keeps this for each thread, and some adapters read it as they connect.
        set_invocation_context(os.environ)
        handle = None
        try:
            handle = self.open_handle()
            for statement in self.session_statements():
                with cursor_of(handle) as cursor:
                    cursor.execute(statement)
        except Exception as error:
            close_quietly(handle)
            if isinstance(error, LedgerbenchError):
                raise
            raise UnreachableError(self._outage("cannot be reached", error)) from None
        return handle

    def _describe_error(self, error: Exception) -> str:
        return without_secrets(self.reason(error), self.credentials)

    def _outage(self, what: str, error: Exception) -> str:
        return (
            f"The {self.adapter_type} warehouse of the target '{self.profile.target_name}' {what}: "
            f"{self._describe_error(error).rstrip('.')}. Check it with `dbt debug`."
        )


class _Dropped(UnreachableError):
    """A connection that had worked no longer does."""


@contextmanager
def cursor_of(handle: Any) -> Iterator[Any]:
    cursor = handle.cursor()
    try:
        yield cursor
    finally:
        close_quietly(cursor)


def read_cursor(cursor: Any, max_rows: int) -> Table:
    """Fetch one row more than the cap, at most."""
    rows = cursor.fetchmany(max_rows + 1)
    return to_table([column[0] for column in cursor.description], rows, max_rows)


def whole_seconds(seconds: float) -> int:
    """Never 0, which would mean no limit, nor more than the day that every engine accepts."""
    return max(1, math.ceil(min(seconds, 86_400)))


def causes(error: BaseException | None) -> Iterator[BaseException]:
    """The error, and those that it wraps."""
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__
