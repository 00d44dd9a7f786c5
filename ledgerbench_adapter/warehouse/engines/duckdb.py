"""A DuckDB file, attached read-only to an engine that is then locked down."""

import glob
import os
import re
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import Any

import duckdb

from ledgerbench_adapter import limits
from ledgerbench_adapter.errors import InputError, QueryError, UnreachableError
from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.project.model import Relation
from ledgerbench_adapter.warehouse.base import (
    TOO_LARGE,
    ColumnType,
    Warehouse,
    past_limit,
    single_query,
    to_table,
)

_DATA_FILE = re.compile(r"""['"]([^'"]+\.(?:parquet|[ct]sv|(?:nd)?jsonl?)(?:\.\w+)?)['"]""", re.I)
# Settings that change what a query returns. The rest of a profile's are about access or size.
_MEANINGFUL_SETTINGS = ("timezone", "integer_division", "default_null_order", "default_collation")
# One more column, which fails on a huge row before Python is handed a copy.
_SIZE_CHECK = (
    "case when list_sum(list_value(unpack(strlen(columns(*)::varchar)))) "
    f"> {limits.MAX_ROW_BYTES} then error('{TOO_LARGE}') end"
)

_BARE_SELECT = re.compile(r"select\s[^;\0]*", re.IGNORECASE)
_POLL_SECONDS = 0.05


class DuckDBWarehouse(Warehouse):
    adapter_type = dialect = "duckdb"
    metricflow = ("DUCKDB", "duckdb_renderer.DuckDbSqlPlanRenderer")
    refused_functions = (
        "getenv|getvariable|current_setting|write_log|sleep_ms|json_serialize_plan",
        "prompt(_sql|_query|_schema)?|open_prompt",
    )
    variable_prefixes = ("MOTHERDUCK_",)
    is_local = True

    def __init__(self, credentials: Any, project_dir: Path) -> None:
        super().__init__()
        self._spill = tempfile.TemporaryDirectory(prefix="ledgerbench-")
        self._engine = duckdb.connect(
            config={
                "autoinstall_known_extensions": False,
                "autoload_known_extensions": False,
                "python_enable_replacements": False,
                "threads": min(4, os.cpu_count() or 1),
                "memory_limit": limits.DUCKDB_MEMORY,
                "temp_directory": self._spill.name,
                "max_temp_directory_size": limits.DUCKDB_TEMPORARY_SPACE,
            }
        )
        self._watchdog = _Watchdog()
        self._idle: list[duckdb.DuckDBPyConnection] = []
        try:
            self._attach(credentials.path, credentials.database, project_dir)
            for other in credentials.attach or ():
                self._attach(other.path, other.alias or Path(other.path).stem, project_dir)
            self._use = self._default_place(credentials.database, credentials.schema)
            self._lock_down(credentials, project_dir)
        except BaseException:
            self.close()
            raise

    @classmethod
    def open(cls, profile: Any, project_dir: Path) -> Warehouse:
        return cls(profile.credentials, project_dir)

    @classmethod
    @contextmanager
    def publishing(cls, profile: Any, project_dir: Path) -> Iterator[Any]:
        def located(path: str) -> str:
            return str(locate(path, project_dir) or path)

        own = copy(profile.credentials)
        if own.path == ":memory:":
            raise InputError(
                f"The target '{profile.target_name}' is in memory, so it would keep nothing. "
                "Set its `path` in profiles.yml."
            )
        own.keep_open = False
        own.path = located(own.path)
        own.attach = own.attach and [replace(each, path=located(each.path)) for each in own.attach]
        yield own

    def columns(self, relations: Sequence[Relation]) -> dict[str, list[ColumnType]]:
        self.query_count += 1
        tables: dict[tuple[str, ...], list[ColumnType]] = defaultdict(list)
        with self._engine.cursor() as cursor:
            for database, schema, table, *column in cursor.execute(
                "select lower(database_name), lower(schema_name), lower(table_name), column_name, "
                "data_type from duckdb_columns() where not internal order by column_index"
            ).fetchall():
                tables[database, schema, table].append((column[0], column[1]))
        places = {r.id: (r.database or "", r.schema, r.identifier) for r in relations}
        found = {name: tables.get(tuple(map(str.lower, place))) for name, place in places.items()}
        return {name: columns for name, columns in found.items() if columns}

    def close(self) -> None:
        self._engine.close()
        self._watchdog.close()
        self._spill.cleanup()

    def _run(self, sql: str, timeout_s: float, max_rows: int) -> Table:
        try:
            with ExitStack() as closing:
                cursor = closing.enter_context(self._take_cursor())
                query = _one_query(cursor.extract_statements(sql), sql)
                with self._watchdog.limit(timeout_s, cursor.interrupt):
                    cursor.execute(f"select *, {_SIZE_CHECK} from ({_inner(sql)}\n)")
                    names = [name for name, *_ in cursor.description[:-1]]
                    table = to_table(names, _rows(cursor), max_rows)
                    if _may_be_renamed(names):
                        # Bound but not run.
                        own = tuple(cursor.sql(query).columns)
                        table = table.model_copy(update={"columns": own})
                # A cursor would hold on to unfetched rows, and to the types that a PIVOT makes.
                if not table.truncated and isinstance(query, duckdb.Statement):
                    closing.pop_all()
                    self._idle.append(cursor)
                return table
        except duckdb.InterruptException as error:
            raise past_limit(timeout_s) from error
        except (duckdb.FatalException, duckdb.ConnectionException) as error:
            raise UnreachableError(f"DuckDB stopped working: {error}") from error
        except (duckdb.Error, ValueError, OverflowError) as error:
            raise QueryError(str(error).split("\n\n")[0]) from error

    def _take_cursor(self) -> duckdb.DuckDBPyConnection:
        try:
            return self._idle.pop()
        except IndexError:
            return self._engine.cursor().execute(self._use)

    def _attach(self, given: str, name: str, project_dir: Path) -> None:
        path = _find_file(given, project_dir)
        try:
            self._engine.execute(
                f"attach {self.text(str(path))} as {self.quoted(name)} (read_only)"
            )
        except duckdb.Error as error:
            if "lock" in str(error).lower().replace("block", ""):
                raise UnreachableError(
                    f"{path} is locked by another process that is writing to it, such as dbt or "
                    "a SQL client. Let that finish or close it, then try again."
                ) from error
            raise InputError(f"{path} cannot be opened: {error}. Run `dbt build`.") from error

    def _default_place(self, database: str, schema: str) -> str:
        statement = f"use {self.quoted(database)}.{self.quoted(schema)}"
        try:
            self._engine.execute(statement)
        except duckdb.Error:
            # Where every model has a custom schema, dbt never creates the target's own.
            return f"use {self.quoted(database)}"
        return statement

    def _lock_down(self, credentials: Any, project_dir: Path) -> None:
        settings = {"timezone": "UTC", "file_search_path": str(project_dir)}
        for name, value in credentials.settings.items():
            if name.lower() in _MEANINGFUL_SETTINGS:
                settings[name.lower()] = str(value)
        for name, value in settings.items():
            self._engine.execute(f"set global {name} = {self.text(value)}")
        for extension in credentials.extensions or ():
            name = extension if isinstance(extension, str) else extension["name"]
            try:
                self._engine.load_extension(name)
            except duckdb.Error as error:
                raise InputError(
                    f"The profile's extension '{name}' cannot be loaded. `dbt build` installs it."
                ) from error
        views = self._engine.execute("select sql from duckdb_views() where not internal").fetchall()
        files = {path for (sql,) in views for path in _files_read(sql or "", project_dir)}
        self._engine.execute(f"set allowed_paths = [{', '.join(map(self.text, sorted(files)))}]")
        self._engine.execute("set enable_external_access = false")
        self._engine.execute("set lock_configuration = true")


def locate(given: str, project_dir: Path) -> Path | None:
    """Where a profile's `path` points, or None for a database that is not a local file."""
    if re.match(r"\w{2,}:|:memory:", given):
        return None
    # dbt reads a relative path from wherever it was started: take the file that it wrote last.
    places = [folder / Path(given).expanduser() for folder in (project_dir, Path.cwd())]
    found = filter(Path.is_file, places)
    return max(found, key=lambda place: place.stat().st_mtime, default=places[0])


def _find_file(given: str, project_dir: Path) -> Path:
    if (path := locate(given, project_dir)) is None:
        raise InputError(
            "The DuckDB target must keep its tables in a local file. "
            "Set `path` in profiles.yml, then run `dbt build`."
        )
    if not path.is_file():
        raise InputError(f"{path} does not exist: the models are not built. Run `dbt build`.")
    return path


def _files_read(view_sql: str, project_dir: Path) -> Iterator[str]:
    """The files behind an external model, as its view spells them and as they are on disk."""
    for pattern in _DATA_FILE.findall(view_sql):
        yield pattern
        yield str(project_dir / pattern)
        yield from glob.glob(str(Path(glob.escape(str(project_dir)), pattern)), recursive=True)


def _one_query(statements: list[duckdb.Statement], sql: str) -> duckdb.Statement | str:
    kinds = [statement.type.name for statement in statements]
    if kinds == ["SELECT"]:
        return statements[0]
    # DuckDB expands a PIVOT into temporary types, which have no text, followed by the query.
    written = [statement for statement in statements if statement.query.strip()]
    if "pivot" in sql.lower() and len(written) <= 1 and kinds[-1:] in (["SELECT"], ["MULTI"]):
        return sql
    raise QueryError("only a single SELECT is allowed")


def _may_be_renamed(names: list[str]) -> bool:
    """In a subquery, the second column called `n` becomes `n_1`."""
    folded = {name.lower() for name in names}
    return any(name.rpartition("_")[0] in folded for name in folded if name[-1:].isdigit())


def _inner(sql: str) -> str:
    """DuckDB has found it to be one statement, so a bare SELECT needs no second reading."""
    return sql if _BARE_SELECT.fullmatch(sql) else single_query(sql, "duckdb")


def _rows(cursor: duckdb.DuckDBPyConnection) -> Iterator[Sequence[object]]:
    while row := cursor.fetchone():
        yield row[:-1]


class _Watchdog:
    """One thread that interrupts every query that runs past its time."""

    def __init__(self) -> None:
        self._deadlines: dict[Callable[[], object], float] = {}
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()

    @contextmanager
    def limit(self, seconds: float, interrupt: Callable[[], object]) -> Iterator[None]:
        """`interrupt` is never called once the block has ended."""
        with self._lock:
            self._deadlines[interrupt] = time.monotonic() + seconds
        try:
            yield
        finally:
            with self._lock:
                del self._deadlines[interrupt]

    def close(self) -> None:
        self._closed.set()
        self._thread.join()

    def _watch(self) -> None:
        # An interrupt that arrives before the query starts is lost, so keep sending it.
        while not self._closed.wait(_POLL_SECONDS):
            with self._lock:
                for interrupt, deadline in self._deadlines.items():
                    if deadline <= time.monotonic():
                        # A connection that has died must not end the watch over the others.
                        with suppress(Exception):
                            interrupt()
