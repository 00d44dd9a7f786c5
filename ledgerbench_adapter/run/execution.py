"""Run an agent's SQL through the gate."""

import threading
from collections import OrderedDict

from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.formats.trace import Execution
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.sql.clock import on_day
from ledgerbench_adapter.warehouse.base import Warehouse
from ledgerbench_adapter.warehouse.gate import admit
from ledgerbench_adapter.warehouse.overlap import once
from ledgerbench_adapter.warehouse.statements import outline_of, shared_query

# An agent that explores can fetch far more than its traces keep.
_CELLS_REMEMBERED = 1_000_000


class Executor:
    """Serves one run. A query whose result is still remembered is not paid for again."""

    def __init__(self, project: Project, warehouse: Warehouse) -> None:
        self._project = project
        self._warehouse = warehouse
        self._done: OrderedDict[str, Execution] = OrderedDict()
        self._fetch_once = once(self._fetch, remembers=False)
        self._cells = 0
        self._lock = threading.Lock()

    def execute(self, sql: str, timeout_s: float) -> Execution:
        with self._lock:
            if known := self._done.get(sql):
                self._done.move_to_end(sql)
                return known
        try:
            admitted = on_day(admit(sql, self._project), self._project.as_of, self._project.dialect)
            self._warehouse.check_functions(admitted, self._project)
            result = self._fetch_once(admitted, timeout_s)
        except QueryError as error:
            # Not remembered: with more time left, it may succeed.
            return Execution(sql=sql, error=str(error))
        execution = Execution(sql=sql, result=result)
        self._remember(execution)
        return execution

    def _fetch(self, sql: str, timeout_s: float) -> Table:
        return self._warehouse.query(sql, timeout_s=timeout_s)

    def _remember(self, execution: Execution) -> None:
        with self._lock:
            if self._done.setdefault(execution.sql, execution) is execution:
                self._cells += _cells(execution)
            while self._cells > _CELLS_REMEMBERED:
                self._cells -= _cells(self._done.popitem(last=False)[1])


class SharingExecutor(Executor):
    """For SQL that is made from gold. An agent's runs alone, within its own time."""

    def _fetch(self, sql: str, timeout_s: float) -> Table:
        return shared_query(self._warehouse, sql, outline_of(sql, self._project.dialect))


def _cells(execution: Execution) -> int:
    return len(execution.result.rows) * len(execution.result.columns) if execution.result else 0
