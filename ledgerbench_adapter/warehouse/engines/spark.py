"""Spark: a server (dbt-spark's `thrift`, `http` and `odbc`), or a `session` in this process."""

import logging
import math
import os
import re
import signal
import subprocess
import tempfile
import threading
import uuid
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, wait
from contextlib import ExitStack, contextmanager, suppress
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from ledgerbench_adapter import limits
from ledgerbench_adapter.errors import InputError, LedgerbenchError, QueryError, UnreachableError
from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.project.model import Relation
from ledgerbench_adapter.warehouse.base import (
    ColumnType,
    Warehouse,
    past_limit,
    single_query,
    to_table,
)
from ledgerbench_adapter.warehouse.dbt_adapter import QUERY_TAG, AdapterWarehouse, cursor_of

# No parquet.`path` in place of a table, and no ${env:NAME} filled in.
GUARD_SETTINGS = {"spark.sql.runSQLOnFiles": "false", "spark.sql.variable.substitute": "false"}
_NOT_BUILT = ("TABLE_OR_VIEW_NOT_FOUND", "SCHEMA_NOT_FOUND", "Table or view not found")

_JAVA_CALLS = ("reflect", "try_reflect", "java_method")
_SCRIPT_IN_PLAN = re.compile(r"^[\s:+|'!-]*ScriptTransformation ", re.M)
# Matched at the start, since a query can put any text further on.
_OUTAGE = re.compile(
    r"\[FAILED_READ_FILE|org\.apache\.hadoop\.hive\.|org\.apache\.thrift\.|java\.net\."
    r"|Job aborted due to stage failure: (Master removed|[^:]*: [^:]*: ExecutorLostFailure)"
)
_CANCEL_SECONDS = 5.0
_Result = TypeVar("_Result")

_DEFAULTS = {"spark.app.name": QUERY_TAG, "spark.sql.catalogImplementation": "hive"}
# They print errors that are also raised.
_NOISY_LOGGERS = ("SQLQueryContextLogger", "DataFrameQueryContextLogger")
_EXIT_SECONDS = 20


class SparkWarehouse(AdapterWarehouse):
    adapter_type = dialect = "spark"
    metricflow = ("DATABRICKS", "databricks.DatabricksSqlPlanRenderer")
    to_local_time = (
        "CONVERT_TIMEZONE('UTC', :zone, :at)",
        "CONVERT_TIMEZONE(CURRENT_TIMEZONE(), :zone, CAST(:at AS TIMESTAMP_NTZ))",
    )
    refused_functions = (
        *_JAVA_CALLS,
        "identifier|input_file_name|(from|to)_protobuf|from_xml|schema_of_xml",
    )
    # Plain Spark cannot delete rows, but it can drop a partition.
    table_layout = " using parquet partitioned by ({column})"
    row_removal = "alter table {table} drop if exists partition ({condition})"
    escape_string_prefix = ""

    @classmethod
    def open(cls, profile: Any, project_dir: Path) -> Warehouse:
        if profile.credentials.method == "session":
            return SparkSessionWarehouse(profile.credentials, project_dir)
        return cls(profile)

    @classmethod
    @contextmanager
    def publishing(cls, profile: Any, project_dir: Path) -> Iterator[Any]:
        own = profile.credentials
        with ExitStack() as stack:
            if own.method == "session":
                # dbt-spark joins this session, which has the catalog of the project's folder.
                stack.callback(SparkDriver(own.server_side_parameters, project_dir).close)
            yield own

    @classmethod
    def check_text(cls, sql: str) -> None:
        # Spark carries such a comment on to the next line, and so would run what was not checked.
        if any("--" in line and line.endswith("\\") for line in sql.split("\n")[:-1]):
            raise QueryError("a comment may not end with a backslash")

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


class SparkSessionWarehouse(Warehouse):
    adapter_type = dialect = "spark"

    def __init__(self, credentials: Any, project_dir: Path) -> None:
        super().__init__()
        self._driver = SparkDriver(credentials.server_side_parameters, project_dir)
        self._session = self._driver.session
        try:
            self._lock_down(credentials.server_side_parameters)
            self._use(credentials.schema)
        except BaseException:
            self.close()
            raise

    def columns(self, relations: Sequence[Relation]) -> dict[str, list[ColumnType]]:
        def rows_of(sql: str) -> Any:
            self.query_count += 1
            with self._explained():
                return self._session.sql(sql).collect()

        return describe_tables(relations, rows_of)

    def close(self) -> None:
        self._driver.close()

    def _run(self, sql: str, timeout_s: float, max_rows: int) -> Table:
        with self._explained():
            return self._within(timeout_s, lambda: self._fetch(sql, max_rows))

    def _fetch(self, sql: str, max_rows: int) -> Table:
        frame = self._session.sql(only_a_query(sql))
        if _SCRIPT_IN_PLAN.search(frame._jdf.queryExecution().analyzed().treeString()):
            raise QueryError("a query may not run a script")
        rows = _in_session_time(frame).limit(max_rows + 1).collect()
        return to_table(frame.columns, rows, max_rows)

    def _within(self, timeout_s: float, work: Callable[[], _Result]) -> _Result:
        """In a thread of its own, because planning, unlike a job, cannot be cancelled."""
        context, group = self._session.sparkContext, f"{QUERY_TAG}-{uuid.uuid4().hex}"
        outcome: Future[_Result] = Future()

        def run() -> None:
            try:
                context.setJobGroup(group, QUERY_TAG, interruptOnCancel=True)
                context.addJobTag(QUERY_TAG)
                outcome.set_result(work())
            except Exception as error:
                outcome.set_exception(error)

        threading.Thread(target=run, daemon=True).start()
        try:
            if wait([outcome], timeout_s).done:
                return outcome.result()
            raise past_limit(timeout_s)
        finally:
            if not outcome.done():
                threading.Thread(
                    target=_cancel, args=(context, group, outcome), daemon=True
                ).start()
                wait([outcome], _CANCEL_SECONDS)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except LedgerbenchError:
            raise
        # pyspark raises its own errors, py4j's, the socket's and those of converting a value.
        except Exception as error:
            if not self._driver.is_running():
                raise UnreachableError("Spark has stopped, or ran out of memory.") from error
            reason = reason_of(error)
            if _OUTAGE.match(reason):
                raise UnreachableError(f"Spark cannot reach its tables: {reason}") from error
            if reason.startswith("[PARSE_"):
                reason = f"the SQL does not parse as a single SELECT: {reason}"
            raise QueryError(reason) from error

    def _lock_down(self, parameters: Mapping[str, str]) -> None:
        for name, value in {**parameters, **GUARD_SETTINGS}.items():
            if name in GUARD_SETTINGS or self._session.conf.isModifiable(name):
                self._session.conf.set(name, value)
        registry = self._session._jsparkSession.sessionState().functionRegistry()
        functions = registry.listFunction().iterator()
        while functions.hasNext():
            if (function := functions.next()).funcName() in _JAVA_CALLS:
                registry.dropFunction(function)

    def _use(self, schema: str) -> None:
        try:
            # Where every model has a custom schema, dbt never creates the target's own.
            if self._session.catalog.databaseExists(schema):
                self._session.catalog.setCurrentDatabase(schema)
        except Exception as error:
            raise UnreachableError(
                f"Spark cannot open its catalog: {reason_of(error)}. A local metastore_db serves "
                "one process at a time: if dbt or a Spark shell is using it, let that finish."
            ) from error


def _in_session_time(frame: Any) -> Any:
    """pyspark would give each timestamp in this machine's time zone."""
    is_instant = [data_type == "timestamp" for _, data_type in frame.dtypes]
    if not any(is_instant):
        return frame
    names = [f"c{place}" for place in range(len(is_instant))]
    return frame.toDF(*names).selectExpr(
        *(
            f"cast({name} as timestamp_ntz)" if cast else name
            for name, cast in zip(names, is_instant, strict=True)
        )
    )


def _cancel(context: Any, group: str, outcome: "Future[Any]") -> None:
    # Only jobs that have started are cancelled, and a query may start several.
    with suppress(Exception):
        while not outcome.done():
            context.cancelJobGroup(group)
            wait([outcome], 0.1)


class SparkDriver:
    """Joins the Spark that this process already runs, if any, and then leaves it running."""

    def __init__(self, parameters: Mapping[str, str], project_dir: Path) -> None:
        if "spark.remote" in parameters or os.environ.get("SPARK_REMOTE"):
            raise InputError(
                "Spark Connect (`spark.remote`, SPARK_REMOTE) is not supported. "
                "Use a target with `method: thrift`, `http` or `odbc`."
            )
        _quieten()
        from pyspark import SparkContext
        from pyspark.sql import SparkSession

        self._gateway: Any = None
        self._context: Any = None
        try:
            if SparkContext._gateway is None:
                self._launch(_DEFAULTS | dict(parameters), _dbt_folder(project_dir))
            self.session: Any = SparkSession.builder.enableHiveSupport().getOrCreate().newSession()
            """Its settings and functions are its own."""
        except BaseException:
            self.close()
            raise

    def is_running(self) -> bool:
        try:
            return not self.session.sparkContext._jsc.sc().isStopped()
        # A dead JVM shows as anything from a socket error to a missing attribute.
        except Exception:
            return False

    def close(self) -> None:
        from pyspark import SparkContext
        from pyspark.sql import SparkSession

        gateway, self._gateway = self._gateway, None
        if gateway is None:
            return
        if self._context:
            with suppress(Exception):
                self._context.stop()
        gateway.shutdown()
        _end(gateway.proc)
        # pyspark never expects its JVM to end, and would hand the dead one to the next caller.
        SparkContext._gateway = SparkContext._jvm = SparkContext._active_spark_context = None
        SparkSession._instantiatedSession = SparkSession._activeSession = None

    def _launch(self, parameters: Mapping[str, str], folder: Path) -> None:
        from pyspark import SparkConf, SparkContext
        from pyspark.errors import PySparkRuntimeError
        from pyspark.java_gateway import launch_gateway

        launch: Callable[..., Any] = launch_gateway
        conf = SparkConf().setAll(list(parameters.items()))
        with tempfile.TemporaryFile() as log:
            try:
                self._gateway = launch(conf, {"cwd": folder, "stdout": log, "stderr": log})
            except (PySparkRuntimeError, OSError) as error:
                log.seek(0)
                said = log.read().decode(errors="replace").splitlines()
                reason = [line for line in said if line[:1].strip()][-1:] or [str(error)]
                raise InputError(
                    f"Spark did not start: {reason[0]}. Check Java (JAVA_HOME) and the target's "
                    "`server_side_parameters` with `dbt debug`."
                ) from error
        on_interrupt = signal.getsignal(signal.SIGINT)
        try:
            self._context = SparkContext(conf=conf, gateway=self._gateway)
        except Exception as error:
            raise UnreachableError(f"Spark did not start: {reason_of(error)}") from error
        # pyspark takes Ctrl-C for itself, with a handler that outlives the JVM.
        if on_interrupt and threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGINT, on_interrupt)


def reason_of(error: BaseException) -> str:
    """Spark's message, without the plan and the Java stack that follow it."""
    text = str(error)
    if cause := getattr(error, "java_exception", None):
        with suppress(Exception):
            text = str(cause.getMessage() or text)
    return text.strip().partition("\n")[0].rstrip(";")


def _dbt_folder(project_dir: Path) -> Path:
    """Unless it is told otherwise, Spark keeps its catalog wherever dbt was started."""
    return Path.cwd() if Path("metastore_db").is_dir() else project_dir


def _quieten() -> None:
    # No pandas is used here.
    warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")
    from pyspark.logger import PySparkLogger

    for name in _NOISY_LOGGERS:
        PySparkLogger.getLogger(name).setLevel(logging.CRITICAL + 1)


def _end(process: "subprocess.Popen[bytes] | None") -> None:
    """The JVM exits when its input closes. There is none to end under spark-submit."""
    if process is None or process.stdin is None:
        return
    process.stdin.close()
    try:
        process.wait(_EXIT_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
