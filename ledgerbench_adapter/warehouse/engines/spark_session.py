"""Spark in this process, as dbt-spark's `method: session` runs it."""

import re
import threading
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from ledgerbench_adapter.errors import LedgerbenchError, QueryError, UnreachableError
from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.project.model import Relation
from ledgerbench_adapter.warehouse.base import ColumnType, Warehouse
from ledgerbench_adapter.warehouse.cells import to_table
from ledgerbench_adapter.warehouse.dbt_adapter import QUERY_TAG
from ledgerbench_adapter.warehouse.engines.spark import (
    GUARD_SETTINGS,
    describe_tables,
    only_a_query,
)
from ledgerbench_adapter.warehouse.engines.spark_driver import SparkDriver, reason_of

_JAVA_CALLS = ("reflect", "try_reflect", "java_method")
_SCRIPT_IN_PLAN = re.compile(r"^[\s:+|'!-]*ScriptTransformation ", re.M)
# Matched at the start, since a query can put any text further on.
_OUTAGE = re.compile(
    r"\[FAILED_READ_FILE|org\.apache\.hadoop\.hive\.|org\.apache\.thrift\.|java\.net\."
    r"|Job aborted due to stage failure: (Master removed|[^:]*: [^:]*: ExecutorLostFailure)"
)
_CANCEL_SECONDS = 5.0
_Result = TypeVar("_Result")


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
            raise QueryError(f"the query ran past its limit of {timeout_s:.3g} s")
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
