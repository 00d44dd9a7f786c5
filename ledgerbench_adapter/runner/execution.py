"""Run an agent's SQL through the gate."""

from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.formats.trace import Execution
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.warehouse.base import Warehouse
from ledgerbench_adapter.warehouse.gate import admit


class Executor:
    """Serves one run. A query that has already run is not paid for again."""

    def __init__(self, project: Project, warehouse: Warehouse) -> None:
        self._project = project
        self._warehouse = warehouse
        self._done: dict[str, Execution] = {}

    def execute(self, sql: str, timeout_s: float) -> Execution:
        if sql not in self._done:
            try:
                result = self._warehouse.query(admit(sql, self._project), timeout_s=timeout_s)
            except QueryError as error:
                # Not remembered: with more time left, it may succeed.
                return Execution(sql=sql, error=str(error))
            self._done[sql] = Execution(sql=sql, result=result)
        return self._done[sql]
