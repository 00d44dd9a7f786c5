"""The results of our own queries: each runs once, and those known ahead share a statement.

On a cloud warehouse a statement costs about a second, however little it reads.
"""

import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

from ledgerbench_adapter import limits
from ledgerbench_adapter.errors import InputError, QueryError
from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.warehouse.base import Warehouse

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")

# Engines cap the stages and subqueries of one statement.
_QUERIES_PER_STATEMENT = 12
_LANES = 8
# Postgres cuts a name at 63 bytes, and would cut off the number that we add.
_NAME_LENGTHS = range(1, 61)
_is_gathering = ContextVar("is_gathering", default=False)


@dataclass(frozen=True)
class Outline:
    """What a statement must know of a query to hold it."""

    columns: tuple[str, ...]
    """Names that need no quotes."""
    order: str = ""
    """Its ORDER BY, over those names."""


class _Needed(BaseException):
    """Sets a task aside until these queries have run. It is no error, so no task may catch it."""


class Results:
    """Safe to share between threads. An outage is not remembered."""

    def __init__(self, warehouse: Warehouse, outline_of: Callable[[str], Outline | None]) -> None:
        self._warehouse, self._outline_of = warehouse, outline_of
        self._known: dict[str, Table | str] = {}
        self._running: dict[str, threading.Lock] = {}

    def of(self, sql: str) -> Table:
        if sql not in self._known and _is_gathering.get():
            raise _Needed(sql)
        self._run_alone(sql)
        result = self._known[sql]
        if isinstance(result, str):
            raise QueryError(result)
        if result.truncated:
            raise QueryError(
                f"the result has over {limits.MAX_RESULT_ROWS:,} rows. Ask for fewer groups."
            )
        return result

    def together(self, tasks: Iterable[Callable[[], Outcome]]) -> list[Outcome | None]:
        """What each task returns, or None where it fails, with their queries run side by side.

        A task starts over after each result that it lacked, so it must change nothing.
        """
        waiting = dict(enumerate(tasks))
        outcomes: list[Outcome | None] = [None] * len(waiting)
        while waiting:
            needed: list[str] = []
            for place, task in list(waiting.items()):
                token = _is_gathering.set(True)
                try:
                    with suppress(InputError, QueryError):
                        outcomes[place] = task()
                    del waiting[place]
                except _Needed as lack:
                    needed += lack.args
                finally:
                    _is_gathering.reset(token)
            if needed and _is_gathering.get():
                raise _Needed(*needed)
            self._run_all(needed)
        return outcomes

    def _run_all(self, queries: Iterable[str]) -> None:
        outlines = {sql: self._outline_of(sql) for sql in queries}
        members = [
            (sql, outline)
            for sql, outline in outlines.items()
            if outline and max(map(len, outline.columns), default=0) in _NAME_LENGTHS
        ]
        size = _QUERIES_PER_STATEMENT
        batches = [members[start : start + size] for start in range(0, len(members), size)]
        overlapped(self._run_batch, [batch for batch in batches if len(batch) > 1])
        overlapped(self._run_alone, [sql for sql in outlines if sql not in self._known])

    def _run_batch(self, members: Sequence[tuple[str, Outline]]) -> None:
        """If it fails, nothing is learnt: each query then runs alone, for its own reason."""
        try:
            table = self._warehouse.query(_statement(members))
        except QueryError:
            return
        first = 0
        for sql, outline in () if table.truncated else members:
            last = first + len(outline.columns)
            self._known.setdefault(sql, _part(table, first, last))
            first = last + 1

    def _run_alone(self, sql: str) -> None:
        with self._running.setdefault(sql, threading.Lock()):
            if sql not in self._known:
                try:
                    self._known[sql] = self._warehouse.query(sql)
                except QueryError as error:
                    self._known[sql] = str(error)


def overlapped(work: Callable[[Job], Outcome], jobs: Sequence[Job]) -> list[Outcome]:
    """For work that waits on the warehouse: several jobs at once, with outcomes in order."""
    pool = ThreadPoolExecutor(_LANES)
    try:
        return list(pool.map(work, jobs))
    finally:
        pool.shutdown(cancel_futures=True)


def _statement(members: Sequence[tuple[str, Outline]]) -> str:
    """Each query has rows and columns of its own, and then a column that numbers its rows.

    A UNION would make them share types, and so change their values.
    """
    outputs, joins = [], []
    for number, (sql, outline) in enumerate(members):
        # A bare name such as `user` may be a function.
        name, listed = f"member_{number}", ", ".join(f"own_rows.{e}" for e in outline.columns)
        place = f"ROW_NUMBER() OVER (ORDER BY {outline.order})" if outline.order else "1"
        outputs += [f"{name}.{each} AS {each}_{number}" for each in (*outline.columns, "row_place")]
        joins.append(
            f"LEFT JOIN (SELECT {listed}, {place} AS row_place, {number} AS member_number"
            f" FROM (\n{sql}\n) AS own_rows) AS {name}"
            f" ON {name}.member_number = members.member_number"
        )
    numbers = " UNION ALL ".join(f"SELECT {each} AS member_number" for each in range(len(members)))
    return "\n".join([f"SELECT {', '.join(outputs)} FROM ({numbers}) AS members", *joins])


def _part(table: Table, first: int, last: int) -> Table:
    """One query's result, from the columns before `last`, which numbers its rows."""
    # Where a row is another's, ClickHouse gives 0 for NULL.
    own = (row for row in table.rows if row[last] not in (None, "0"))
    return Table(
        # As the engine spelt them, less the number.
        columns=tuple(name.rpartition("_")[0] for name in table.columns[first:last]),
        kinds=table.kinds[first:last],
        rows=tuple(row[first:last] for row in sorted(own, key=lambda row: int(row[last] or 0))),
    )
