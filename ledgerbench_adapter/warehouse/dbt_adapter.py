"""A warehouse reached through the target's own dbt adapter. Each engine fills in its part."""

import logging
import math
import os
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from time import monotonic
from typing import Any, TypeVar

from sqlglot import exp

from ledgerbench_adapter import limits
from ledgerbench_adapter.credentials import secrets_in_fields, without
from ledgerbench_adapter.errors import LedgerbenchError, QueryError, UnreachableError
from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.project.model import Relation
from ledgerbench_adapter.warehouse.base import (
    ColumnType,
    Warehouse,
    past_limit,
    single_query,
    to_table,
)

QUERY_TAG = "ledgerbench-dbt"
Result = TypeVar("Result")
_log = logging.getLogger("ledgerbench_adapter")

_MAX_MESSAGE_CHARACTERS = 1000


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
        self._pool = _Pool(self._connect, self.max_connections)

    @classmethod
    def open(cls, profile: Any, project_dir: Path) -> Warehouse:
        return cls(profile)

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

    def _run(self, sql: str, timeout_s: float, max_rows: int) -> Table:
        sql = single_query(sql, self.dialect)

        def timed(handle: Any) -> Table:
            started = monotonic()
            try:
                return self.fetch(handle, sql, timeout_s, max_rows)
            except Exception as error:
                if monotonic() - started >= timeout_s and not self.is_outage(handle, error):
                    raise past_limit(timeout_s) from None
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


class _Pool:
    """A bounded set of connections, each used by one thread at a time."""

    def __init__(self, open_one: Callable[[], Any], size: int) -> None:
        self._open_one = open_one
        self._places = threading.BoundedSemaphore(size)
        self._lock = threading.Lock()
        self._idle: list[Any] = []
        self._closed = False

    @contextmanager
    def borrow(self, *, fresh: bool = False) -> Iterator[Any]:
        """A connection goes back only if it is known to be sound: after a result or a bad query."""
        with self._places:
            if fresh:
                self._close_idle()
            with self._lock:
                handle = self._idle.pop() if self._idle else None
            if handle is None:
                handle = self._open_one()
            try:
                yield handle
            except QueryError:
                self._give_back(handle)
                raise
            except BaseException:
                close_quietly(handle)
                raise
            self._give_back(handle)

    def close(self) -> None:
        self._closed = True
        self._close_idle()

    def _give_back(self, handle: Any) -> None:
        with self._lock:
            self._idle.append(handle)
        if self._closed:
            self._close_idle()

    def _close_idle(self) -> None:
        with self._lock:
            idle, self._idle = self._idle, []
        for handle in idle:
            close_quietly(handle)


def close_quietly(resource: Any) -> None:
    # Each driver has its own errors for closing what is already broken.
    with suppress(Exception):
        resource.close()


def without_secrets(message: str, credentials: Any) -> str:
    """A driver's message as one line, with no credential in it."""
    from dbt_common.exceptions import env_secrets

    message = without({*secrets_in_fields(vars(credentials)), *env_secrets()}, message, "*****")
    return " ".join(message.split())[:_MAX_MESSAGE_CHARACTERS]
