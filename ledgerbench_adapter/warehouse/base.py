"""What every warehouse offers."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Sequence

from ledgerbench_adapter import limits
from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.project.model import Project, Relation

# A column's name and type, as the warehouse spells them.
ColumnType = tuple[str, str]


class Warehouse(ABC):
    """A read-only connection that several threads may use at once."""

    adapter_type: str
    """dbt's name for the engine."""
    dialect: str
    """sqlglot's name for its SQL."""

    def __init__(self) -> None:
        self.query_count = 0
        self._count_lock = threading.Lock()

    def query(
        self,
        sql: str,
        *,
        timeout_s: float = limits.OWN_QUERY_SECONDS,
        max_rows: int = limits.MAX_RESULT_ROWS,
    ) -> Table:
        """Run trusted SQL, or an agent's SQL that the gate admitted.

        Raises `QueryError` where the query is at fault, and `UnreachableError` in an outage.
        """
        with self._count_lock:
            self.query_count += 1
        return self._run(sql, timeout_s, max_rows)

    def check_functions(self, sql: str, project: Project) -> None:  # noqa: B027
        """Raise `QueryError` where the catalogue shows that a call could read past the project."""

    @abstractmethod
    def columns(self, relations: Sequence[Relation]) -> dict[str, list[ColumnType]]:
        """The real columns of each relation that exists, by relation id."""

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _run(self, sql: str, timeout_s: float, max_rows: int) -> Table: ...
