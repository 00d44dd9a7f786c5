"""The few things that the generator asks the warehouse about its rows. Each is asked once."""

import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import date, timedelta
from functools import partial

from sqlglot import exp

from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.project.expressions import parse_expression, quoted_column
from ledgerbench_adapter.project.model import Column, Relation
from ledgerbench_adapter.project.roles import is_identifier
from ledgerbench_adapter.suite.periods import Span
from ledgerbench_adapter.suite.personal import is_personal
from ledgerbench_adapter.warehouse.base import Warehouse
from ledgerbench_adapter.warehouse.overlap import once, together
from ledgerbench_adapter.warehouse.statements import Outline, shared_query

Value = str | bool | int

_MOST_VALUES = 60
_MOST_LABELS = 500
_SAMPLED_ROWS = 50_000
_NOT_A_LABEL = re.compile(r"(^|_)(hash|url|token)$")


class Profiler:
    def __init__(self, warehouse: Warehouse, today: date) -> None:
        self._warehouse = warehouse
        self._today = today
        self.refusals: dict[str, str] = {}
        """By relation name, the warehouse's reason for not answering a query about it."""
        self._span, self._values = once(self._read_span), once(self._read_values)
        self._labels = once(self._read_labels)

    def span(self, relation: Relation, time_sql: str) -> Span | None:
        """The months in which `time_sql` has rows, up to today. None where there are none."""
        return self._span(relation, time_sql)

    def values(self, relation: Relation, value_sql: str) -> tuple[Value, ...]:
        """The values that `value_sql` takes, or none where they are too many to be categories."""
        return self._values(relation, value_sql)

    def all_labels(self, relations: Sequence[Relation]) -> list[tuple[Relation, list[str] | None]]:
        """The values of every low-cardinality text column. None where they cannot be read."""
        found = together(partial(self._labels, each) for each in relations)
        return list(zip(relations, found, strict=True))

    def _read_labels(self, relation: Relation) -> list[str] | None:
        columns = [column for column in relation.columns if holds_labels(relation, column)]
        if not columns:
            return []
        sample = exp.select(*map(quoted_column, columns)).from_(self._table(relation))
        branches = [_labels_of(position, column) for position, column in enumerate(columns)]
        query = exp.union(*branches, distinct=False, copy=False) if branches[1:] else branches[0]
        query = query.with_("sampled", sample.limit(_SAMPLED_ROWS), copy=False)
        table = self._run(relation, query, len(columns) * (_MOST_LABELS + 1))
        if table is None:
            return None
        by_column = defaultdict(list)
        for position, label in table.rows:
            by_column[position].append(label or "")
        return [
            each for found in by_column.values() if len(found) <= _MOST_LABELS for each in found
        ]

    def _read_span(self, relation: Relation, time_sql: str) -> Span | None:
        if (time := self._parse(time_sql)) is None:
            return None
        day: exp.Expr = exp.cast(time, "date")
        rows: exp.Expr = self._table(relation)
        if time.find(exp.Select):
            # Few warehouses can group by a subquery.
            rows = exp.select(day.as_("row_day")).from_(rows).subquery("dated")
            day = exp.column("row_day")
        parts = [
            exp.Extract(this=exp.var(part), expression=day.copy()) for part in ("YEAR", "MONTH")
        ]
        query = (
            exp.select(exp.Max(this=day.copy()).as_("last_day"))
            .from_(rows)
            .where(day <= exp.cast(exp.Literal.string(self._today.isoformat()), "date"))
            .group_by(*parts)
        )
        table = self._run(relation, query, 12 * 300)
        if table is None or not table.rows:
            return None
        last_days = [date.fromisoformat(str(row[0])[:10]) for row in table.rows]
        months = _without_strays({each.replace(day=1) for each in last_days})
        # A day's margin, since the last stored day may be the day before in local time.
        return Span(months, max(last_days) - timedelta(days=1))

    def _read_values(self, relation: Relation, value_sql: str) -> tuple[Value, ...]:
        if (value := self._parse(value_sql)) is None:
            return ()
        query = exp.select(value.as_("stored_value")).distinct().from_(self._table(relation))
        table = self._run(relation, query.limit(_MOST_VALUES + 2), _MOST_VALUES + 2)
        cells = sorted(row[0] for row in table.rows if row[0] is not None) if table else []
        if table is None or len(cells) > _MOST_VALUES:
            return ()
        if table.kinds[0] == "boolean":
            return tuple(cell == "true" for cell in cells)
        if table.kinds[0] == "integer":
            return tuple(map(int, cells))
        return tuple(cells) if table.kinds[0] == "text" else ()

    def _parse(self, sql: str) -> exp.Expr | None:
        return parse_expression(sql, self._warehouse.dialect)

    def _table(self, relation: Relation) -> exp.Table:
        return exp.to_table(relation.sql_name, dialect=self._warehouse.dialect)

    def _run(self, relation: Relation, query: exp.Query, max_rows: int) -> Table | None:
        outline = Outline(tuple(query.named_selects), max_rows=max_rows)
        try:
            return shared_query(self._warehouse, query.sql(self._warehouse.dialect), outline)
        except QueryError as error:
            # One unreadable column costs its own questions, not the suite.
            self.refusals.setdefault(relation.name, str(error))
            return None


def holds_labels(relation: Relation, column: Column) -> bool:
    """Whether a column is text that is neither a key nor about a person."""
    is_key = is_identifier(column.name) or _NOT_A_LABEL.search(column.name)
    return column.family == "text" and not is_key and not is_personal(relation, column.name)


def _labels_of(position: int, column: Column) -> exp.Select:
    label = exp.cast(quoted_column(column), "text").as_("label")
    distinct = exp.select(label).distinct().from_("sampled").limit(_MOST_LABELS + 1)
    numbered = exp.Literal.number(position).as_("column_number")
    return exp.select(numbered, "label").from_(distinct.subquery(f"labels_{position}"))


def _without_strays(months: set[date]) -> frozenset[date]:
    """Drop placeholder dates, such as 1970-01-01, that lie years before the rest."""
    ordered = sorted(months)
    while len(ordered) > 1 and (ordered[1] - ordered[0]).days > 2 * 366:
        del ordered[0]
    return frozenset(ordered)
