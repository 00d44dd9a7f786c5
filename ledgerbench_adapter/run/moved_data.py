"""Rows land while a run goes on, and that is never the agent's failure.

Gold is first taken before any question. `Retaker` takes it again beside an answer that does not
match, and step 4 holds the answer against what it found.
"""

import threading
from contextlib import suppress
from decimal import Decimal

from ledgerbench_adapter import limits
from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.formats.gold import Gold
from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.formats.trace import Execution, Trace
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.definitional import check_stated_value, definitional_status
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.run.execution import Executor
from ledgerbench_adapter.warehouse.base import Warehouse

_TRIES_FOR_STILL_DATA = 3


class Retaker:
    """Shared by every lane. It cannot wait for the asking to end, when more rows have landed."""

    def __init__(
        self,
        project: Project,
        gold: dict[str, Gold],
        warehouse: Warehouse,
        *,
        is_recorded: bool = False,
    ) -> None:
        """`is_recorded` says that every reply is older than the run."""
        self._project, self._gold, self._warehouse = project, gold, warehouse
        self._seen = {each.sql: {values_of(each.result): each.result} for each in gold.values()}
        self._is_recorded = is_recorded
        self._found_still: set[tuple[str, Execution | None]] = set()
        # Analyses share lazily built state.
        self._lock = threading.Lock()

    def beside_gold(self, item: Item, trace: Trace, *, is_stale: bool = False) -> Trace:
        """`trace`, with `moved_gold` and a fresh result if gold is no longer what it was.

        `is_stale` says that the trace is known to be older than the data.
        """
        gold, execution = self._gold.get(item.id), trace.execution
        if gold is None or not self._may_be_blamed(item, gold, trace):
            return trace
        # A recorded reply in its other book, with the result that was remembered, is no newer.
        if self._is_recorded and (gold.sql, execution) in self._found_still:
            return trace
        with suppress(QueryError):
            taken = [self._warehouse.query(gold.sql)]
            if not is_stale and values_of(taken[0]) == values_of(gold.result):
                self._found_still.add((gold.sql, execution))
                return trace
            for _ in range(_TRIES_FOR_STILL_DATA):
                if execution:
                    # A new executor, since the run's own remembers results.
                    executor = Executor(self._project, self._warehouse)
                    execution = executor.execute(execution.sql, limits.OWN_QUERY_SECONDS)
                taken.append(self._warehouse.query(gold.sql))
                if held_still(taken):
                    break
            with self._lock:
                seen = self._seen[gold.sql]
                moved = (*seen.values(), *taken)
                seen.update((values_of(each), each) for each in taken)
            return trace.model_copy(update={"execution": execution, "moved_gold": moved})
        return trace

    def _may_be_blamed(self, item: Item, gold: Gold, trace: Trace) -> bool:
        if trace.response is None or trace.response.action != "answer":
            return False
        if trace.execution and trace.execution.result is None:
            return False
        case = Case(self._project, item, trace.response, trace.execution, gold)
        # A reply that breaks a grader is reported when it is graded.
        with self._lock, suppress(Exception):
            if definitional_status(case) != "pass":
                return True
            claim = check_stated_value(case)
            return claim is not None and claim.status == "contradicted"
        return False


def held_still(taken: list[Table] | tuple[Table, ...]) -> bool:
    """Whether gold was the same before and after the last run of the agent's query."""
    return len({values_of(each) for each in taken[-2:]}) == 1


def values_of(table: Table) -> tuple[str, ...]:
    """Neither the order of rows nor the last digits of a float are the same each time."""
    rows = (
        repr(
            [
                f"{Decimal(cell):.8e}" if cell and kind == "float" else cell
                for cell, kind in zip(row, table.kinds, strict=True)
            ]
        )
        for row in table.rows
    )
    return tuple(sorted(rows))
